models:
  - name: stg_mlperf__commits
    description: One row per release and commit that was fetched, readable or not.
    data_tests:
      - unique_key: {name: stg_mlperf__commits_key, arguments: {columns: [release, revision]}}

  - name: stg_mlperf__files
    description: One row per evidence file of each fetched commit.

  - name: stg_mlperf__summary_rows
    description: >-
      One row per result in the summary of each fetched commit, with its power row merged in.

  - name: stg_mlperf__tree_rows
    description: One row per result folder of each commit that has no summary.

  - name: stg_saib__llm_rows
    description: One row per SAIB LLM row in an upload, with its comparable group.

  - name: stg_saib__vision_rows
    description: One row per SAIB vision row in an upload, with its comparable group and run.

  - name: stg_burnin__reports
    description: One row per uploaded GPU report or log, retracted or not.
