models:
  - name: mlperf_revisions
    description: One row each time a release's ref moved to a readable commit.
    data_tests:
      - unique_key: {name: mlperf_revisions_key, arguments: {columns: [release, revision_number]}}

  - name: mlperf_result_history
    description: One row per result and stored revision.
    data_tests:
      - unique_key: {name: mlperf_result_history_key, arguments: {columns: [result_id, revision]}}

  - name: mlperf_results
    description: >-
      One row per result, at its release's current revision, with corrected values beside published
      ones.
    data_tests:
      - unique_key: {name: mlperf_results_key, arguments: {columns: [result_id]}}

  - name: mlperf_changes
    description: One row per result that a revision added or removed, or per field that it changed.
    data_tests:
      - unique_key: {name: mlperf_changes_key, arguments: {columns: [result_id, revision_number, field]}}

  - name: mlperf_source_files
    description: One row per stored file of each revision.
    data_tests:
      - unique_key: {name: mlperf_source_files_key, arguments: {columns: [release, revision, path]}}

  - name: mlperf_checks
    description: >-
      One row per result, with the outcome of each check. Missing evidence is never a pass.
    data_tests:
      - unique_key: {name: mlperf_checks_key, arguments: {columns: [result_id]}}

  - name: mlperf_log_checks
    description: >-
      One row per result and performance log: the log's value against the summary's.
    data_tests:
      - unique_key: {name: mlperf_log_checks_key, arguments: {columns: [result_id, role]}}
    columns:
      - name: status
        description: >-
          `agrees`, `differs`, `invalid`, or `missing` where the log lacks the figure.

  - name: mlperf_accuracy_checks
    description: One row per result and accuracy metric that has a target.
    data_tests:
      - unique_key: {name: mlperf_accuracy_checks_key, arguments: {columns: [result_id, metric]}}
    columns:
      - name: log_value
        description: The value in accuracy.txt.

  - name: mlperf_latency_checks
    description: One row per result and 99th-percentile latency that has a limit.
    data_tests:
      - unique_key: {name: mlperf_latency_checks_key, arguments: {columns: [result_id, metric]}}

  - name: mlperf_power_checks
    description: One row per result with measured power, recomputed from the meter's samples.
    data_tests:
      - unique_key: {name: mlperf_power_checks_key, arguments: {columns: [result_id]}}
    columns:
      - name: status
        description: >-
          `agrees` within 1e-6, `differs`, or `missing` without samples or a detail log.

  - name: mlperf_pair_status
    description: >-
      One row per result: its pair, or the reason that it has none.
    data_tests:
      - unique_key: {name: mlperf_pair_status_key, arguments: {columns: [result_id]}}
    columns:
      - name: reason
        description: Why the result is in no pair; null if it is in one.

  - name: mlperf_pairs
    description: One row per Server/Offline pair. Ratios are not verified by MLCommons.
    data_tests:
      - unique_key: {name: mlperf_pairs_key, arguments: {columns: [pair_id]}}

  - name: mlperf_pair_coverage
    description: >-
      One row per release: how many of its results pair.
    data_tests:
      - unique_key: {name: mlperf_pair_coverage_key, arguments: {columns: [release]}}
