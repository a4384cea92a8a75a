{{ uploaded_rows('reference', 'benchmark_changes') }}
