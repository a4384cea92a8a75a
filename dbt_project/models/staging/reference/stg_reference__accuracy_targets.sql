{{ uploaded_rows('reference', 'accuracy_targets') }}
