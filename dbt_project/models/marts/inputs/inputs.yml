models:
  - name: uploads
    description: One row per distinct uploaded file.
    data_tests:
      - unique_key: {name: uploads_key, arguments: {columns: [upload_id]}}

  - name: upload_contents
    description: >-
      One row per run or report in each upload, retracted or not. Every id that was ever published
      is here.

  - name: retractions
    description: One row per retraction, and per undoing of one.
    data_tests:
      - unique_key: {name: retractions_key, arguments: {columns: [ledger_position]}}
    columns:
      - name: reason
        description: Why the user withdrew it.

  - name: rejected_inputs
    description: >-
      One row per rejected file or row that has not been retracted or replaced by a later revision.
    columns:
      - name: source
        description: >-
          `mlperf`, or the route by which the upload came.
      - name: reason
        description: Why it was rejected.

  - name: unmapped_names
    description: >-
      One row per name that the reference tables do not know, or priced system that matches no
      result.
    columns:
      - name: kind
        description: >-
          `accelerator`, `model`, `release` or `priced system`.
