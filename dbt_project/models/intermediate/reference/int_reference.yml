models:
  - name: int_reference__contents
    description: The ids that each upload of prices holds.
