{{ uploaded_rows('reference', 'accelerators') }}
