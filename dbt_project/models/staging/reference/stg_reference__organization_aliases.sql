{{ uploaded_rows('reference', 'organization_aliases') }}
