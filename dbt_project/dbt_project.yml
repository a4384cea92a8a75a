name: benchledger
profile: benchledger

flags:
  send_anonymous_usage_stats: false

on-run-end:
  - "{{ create_table_macros() }}"

# Only the database `warehouse` is published. `scratch` lives in memory for the length of a build.
seeds:
  +database: scratch

models:
  benchledger:
    +materialized: table
    staging:
      +database: scratch
      +materialized: view
    intermediate:
      +database: scratch
      gpu_rules:
        +materialized: view
