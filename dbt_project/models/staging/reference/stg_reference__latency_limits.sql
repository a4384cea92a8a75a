{{ uploaded_rows('reference', 'latency_limits') }}
