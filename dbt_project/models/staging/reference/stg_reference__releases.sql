{{ uploaded_rows('reference', 'releases') }}
