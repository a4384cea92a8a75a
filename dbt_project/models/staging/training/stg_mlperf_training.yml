sources:
  - name: mlperf_training
    description: Every stored revision of the followed MLPerf Training rounds, parsed and validated.
    config:
      meta: {external_location: "staged/mlperf_training/{name}.parquet"}
    tables:
      - name: revisions
      - name: tree_files
      - name: run_logs
      - name: evaluations
      - name: power_logs
      - name: scalings
      - name: systems
      - name: rejections

models:
  - name: stg_mlperf_training__files
    description: >-
      One row per evidence file of each fetched commit, with what was read from it. The columns of
      other kinds of file are null.

  - name: stg_mlperf_training__evaluations
    description: One row per evaluation in a log.

  - name: stg_mlperf_training__rejections
    description: The files of each round's latest commit that could not be read.
