models:
  - name: saib_runs
    description: One row per SAIB LLM run, however often and in whatever form it was uploaded.
    data_tests:
      - unique_key: {name: saib_runs_key, arguments: {columns: [run_id]}}

  - name: saib_leaderboard
    description: One row per comparable group of SAIB LLM runs and accelerator.
    data_tests:
      - unique_key: {name: saib_leaderboard_key, arguments: {columns: [group_id, accelerator]}}

  - name: saib_vision_runs
    description: One row per SAIB vision run.
    data_tests:
      - unique_key: {name: saib_vision_runs_key, arguments: {columns: [run_id]}}

  - name: saib_vision_leaderboard
    description: One row per comparable group of SAIB vision runs and accelerator.
    data_tests:
      - unique_key: {name: saib_vision_leaderboard_key, arguments: {columns: [group_id, accelerator]}}
