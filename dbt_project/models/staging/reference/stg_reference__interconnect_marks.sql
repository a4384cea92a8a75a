{{ uploaded_rows('reference', 'interconnect_marks') }}
