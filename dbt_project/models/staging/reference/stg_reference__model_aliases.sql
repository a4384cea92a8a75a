{{ uploaded_rows('reference', 'model_aliases') }}
