name: benchledger
profile: benchledger

flags:
  send_anonymous_usage_stats: false

on-run-end:
  - "{{ create_table_macros() }}"

# Only the database `warehouse` is published. `scratch` lives in memory for the length of a build.
# The UI sorts groups by name, so their numbers keep them in the order of the flow.
seeds:
  +database: scratch
  +meta: &reference {dagster: {group: 5_reference}}

models:
  benchledger:
    +materialized: table
    +meta: {dagster: {group: 8_custom}}
    staging:
      +database: scratch
      +materialized: view
      +meta: &staging {dagster: {group: 4_dbt_staging}}
    reference: {+meta: *reference}
    intermediate:
      +database: scratch
      int_model_names: {+meta: *reference}
      mlperf: &mlperf {+meta: {dagster: {group: 6_mlperf}}}
      saib: &saib {+meta: {dagster: {group: 6_saib}}}
      gpu:
        +meta: &gpu {dagster: {group: 6_gpu}}
        rules: {+materialized: view}
    marts:
      mlperf: *mlperf
      saib: *saib
      gpu: {+meta: *gpu}
      rankings: {+meta: {dagster: {group: 7_rankings}}}
      inputs:
        +meta: {dagster: {group: 8_data_quality}}
        uploads: {+meta: *staging}
        retractions: {+meta: *staging}
