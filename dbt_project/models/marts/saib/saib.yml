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

unit_tests:
  - name: the_median_ranks_and_an_unknown_accelerator_does_not
    model: saib_leaderboard
    given:
      - input: ref('saib_runs')
        format: csv
        rows: |
          group_id,accelerator,generated_tokens_per_second
          g,A,10
          g,A,11
          g,A,90
          g,B,20
          g,,99
    expect:
      rows:
        - {accelerator: B, runs: 1, median_tokens_per_second: 20, rank: 1}
        - {accelerator: A, runs: 3, median_tokens_per_second: 11, rank: 2}
        - {accelerator: null, runs: 1, median_tokens_per_second: 99, rank: null}
