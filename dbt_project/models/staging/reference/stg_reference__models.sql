{{ uploaded_rows('reference', 'models') }}
