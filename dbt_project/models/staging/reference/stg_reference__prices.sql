{{ uploaded_rows('reference', 'prices') }}
