{{ uploaded_rows('reference', 'accelerator_aliases') }}
