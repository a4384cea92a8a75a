models:
  - name: accelerator_evidence
    description: "One row per accelerator: how much evidence each source has on it."
    data_tests:
      - unique_key:
          name: accelerator_evidence_key
          arguments: {columns: [accelerator]}
      - every_row:
          name: accelerator_evidence_adds_up
          description: No part of a chip's MLPerf results is more than all of them.
          arguments:
            conditions:
              - greatest(mlperf_runs, results_agreeing_with_logs, flagged_results) <= mlperf_results
    columns:
      - &accelerator
        name: accelerator
        data_type: varchar
        description: >-
          The chip under its canonical name; an unknown one keeps its spelling. Null for none or
          unstated.
      - name: vendor
        data_type: varchar
        description: Who makes the chip.
      - name: memory_gb
        data_type: double
        description: Memory per chip, in GB.
      - name: releases
        data_type: varchar[]
        description: The MLPerf releases with a result on this chip.
      - name: mlperf_results
        data_type: bigint
        description: MLPerf results at current revisions.
      - name: mlperf_runs
        data_type: bigint
        description: MLPerf results, with a run that is filed under both tiers counted once.
      - name: results_agreeing_with_logs
        data_type: bigint
        description: MLPerf results that their logs confirm.
      - name: flagged_results
        data_type: bigint
        description: How many of the results behind this row failed a check.
      - name: rows_with_measured_power
        data_type: bigint
        description: Results with measured power or energy.
      - name: saib_runs
        data_type: bigint
        description: SAIB LLM runs.
      - name: saib_vision_runs
        data_type: bigint
        description: SAIB vision runs.
      - name: tested_gpus
        data_type: bigint
        description: GPUs with a burn-in report or a gpu-burn log.
      - name: price_rows
        data_type: bigint
        description: Uploaded price rows that name this chip.
      - name: serving_runs
        data_type: bigint
        description: Your own serving runs.
      - name: loadgen_runs
        data_type: bigint
        description: Your own LoadGen runs.
      - name: training_results
        data_type: bigint
        description: Its MLPerf Training results.

  - name: uploads
    description: One row per distinct uploaded file.
    data_tests:
      - unique_key:
          name: uploads_key
          arguments: {columns: [upload_id]}
    columns:
      - &upload_id
        name: upload_id
        data_type: varchar
        description: "The uploaded file: the start of its SHA-256. `explain` and `retract` take it."
      - name: sha256
        data_type: varchar
        description: The SHA-256 of the original file, which is its address in the ledger.
      - &file_name
        name: file_name
        data_type: varchar
        description: The file's name or address when it arrived.
      - name: route
        data_type: varchar
        description: "How it arrived: `inbox`, `add`, `http` or `sample`."
      - &received_at
        name: received_at
        data_type: timestamp
        description: When it first arrived (UTC).
      - &ledger_position
        name: ledger_position
        data_type: bigint
        description: The line of the ledger's journal that recorded it, from 1.
      - name: last_ledger_position
        data_type: bigint
        description: The last line of the journal that names this upload.
      - name: host
        data_type: varchar
        description: The host name last given with `--host` or `?host=`.
      - name: host_ledger_position
        data_type: bigint
        description: The line of the journal that gave `host`.
      - name: kind
        data_type: varchar
        description: What the file was recognised as.
      - name: valid_rows
        data_type: bigint
        description: The rows that passed validation, over all tables read from the file.
      - name: warning
        data_type: varchar
        description: Something that did not stop the file from loading.
      - name: refusal
        data_type: varchar
        description: Why the file could not even be stored.
      - name: is_sample
        data_type: boolean
        description: True for the bundled sample.
      - &is_retracted
        name: is_retracted
        data_type: boolean
        description: True if withdrawn with `retract`.
      - name: hosts
        data_type: varchar[]
        description: Every host that was ever given with the file, or that it names.
      - name: is_attached
        data_type: boolean
        description: True if released by `--attach`, so that what is unread of it holds nothing back.

  - name: upload_contents
    description: >-
      One row per run or report in each upload, retracted or not. Every id that was ever published
      is here.
    data_tests:
      - unique_key:
          name: upload_contents_key
          arguments: {columns: [upload_id, source_row, evidence_id]}
    columns:
      - name: evidence_id
        data_type: varchar
        description: The id that this row has when seen by itself.
      - name: current_id
        data_type: varchar
        description: >-
          The id that the marts use for it; it differs once a table row is matched to a hashed run.
      - name: mart
        data_type: varchar
        description: The table that holds `current_id`.
      - *upload_id
      - &source_row
        name: source_row
        data_type: bigint
        description: >-
          The row in the source file: from 0 in MLPerf summaries, from 1 below the header in
          uploads.
      - *is_retracted

  - name: retractions
    description: One row per retraction, and per undoing of one.
    data_tests:
      - unique_key:
          name: retractions_key
          arguments: {columns: [ledger_position]}
    columns:
      - *ledger_position
      - name: target_id
        data_type: varchar
        description: The upload, report, run or waiver that is withdrawn or restored.
      - name: reason
        data_type: varchar
        description: Why the user withdrew it.
      - name: is_undo
        data_type: boolean
        description: True if this entry restores its target.
      - name: retracted_at
        data_type: timestamp
        description: When the entry was made (UTC).
      - name: is_in_force
        data_type: boolean
        description: True for a retraction that has not been undone or repeated.
      - name: host
        data_type: varchar
        description: The one host that an upload is withdrawn from. Null for all.

  - name: rejected_inputs
    description: >-
      One row per rejected file or row that has not been retracted, attached or replaced by a later
      revision.
    data_tests:
      - every_row:
          name: rejected_inputs_say_why
          description: Each rejection names its input and its cause.
          arguments:
            conditions:
              - input_id is not null
              - coalesce(reason, '') <> ''
    columns:
      - name: input_id
        data_type: varchar
        description: The upload's id, or `release@commit`.
      - name: source
        data_type: varchar
        description: The fetched source, such as `mlperf`, or the route by which the upload came.
      - *file_name
      - *source_row
      - name: column_name
        data_type: varchar
        description: The column at fault, as the file names it.
      - name: reason
        data_type: varchar
        description: Why it was rejected.
      - *received_at

  - name: unmapped_names
    description: >-
      One row per name that the reference tables do not know, or priced system that matches no
      result.
    data_tests:
      - unique_key:
          name: unmapped_names_key
          arguments: {columns: [kind, name]}
    columns:
      - name: kind
        data_type: varchar
        description: "`accelerator`, `model`, `release` or `priced system`."
      - &name
        name: name
        data_type: varchar
        description: The spelling in the source.

  - name: accelerator_names
    description: >-
      One row per accelerator spelling in any source, with the name that the marts use for it.
    data_tests:
      - unique_key:
          name: accelerator_names_key
          arguments: {columns: [name]}
    columns:
      - *name
      - *accelerator
      - name: accelerator_kind
        data_type: varchar
        description: "`single`, `mixed` (several kinds of chip), `none` (CPU only) or `unknown`."
      - name: is_mapped
        data_type: boolean
        description: False for a single chip that the reference tables do not know.
