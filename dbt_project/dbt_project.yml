name: benchledger
profile: benchledger

flags:
  send_anonymous_usage_stats: false

# Data flows from staging through reference and intermediate to marts, then through the rules to
# verdicts and table macros. Only the database `warehouse` is published. The UI sorts groups by name,
# so their numbers follow the flow. Only published tables are assets there.
seeds:
  +database: scratch

models:
  benchledger:
    +materialized: quick_table
    +meta: {dagster: {group: 8_custom}}
    staging:
      +database: scratch
      +materialized: quick_view
    reference:
      +meta: {dagster: {group: 5_reference}}
      +contract: {enforced: true}
    intermediate:
      +database: scratch
    marts:
      +contract: {enforced: true}
      +meta: {dagster: {group: 7_marts}}
      mlperf: {+meta: {dagster: {group: 7_mlperf}}}
      rankings: {+meta: {dagster: {group: 7_rankings}}}
      training: {+meta: {dagster: {group: 7_training}}}
      rentals: {+meta: {dagster: {group: 7_rentals}}}
      saib: {+meta: {dagster: {group: 7_saib}}}
      gpu: {+meta: {dagster: {group: 7_gpu}}}
      serving: {+meta: {dagster: {group: 7_own_benchmarks}}}
      loadgen: {+meta: {dagster: {group: 7_own_benchmarks}}}
      inputs: {+meta: {dagster: {group: 8_data_quality}}}
      custom:
        +materialized: table
        +contract: {enforced: false}
        +meta: {dagster: {group: 8_custom}}
    rules:
      +database: scratch
      +materialized: quick_view
    verdicts:
      +contract: {enforced: true}
      +meta: {dagster: {group: 7_gpu}}
      intermediate:
        +database: scratch
        +contract: {enforced: false}
    table_macros:
      +materialized: table_macro
