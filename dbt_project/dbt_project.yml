name: benchledger
profile: benchledger

flags:
  send_anonymous_usage_stats: false

# Data flows from staging through reference and intermediate to marts, then through the rules to
# verdicts and table macros. Only the database `warehouse` is published. The UI shows its tables, and
# the models with `is_step`. It sorts groups by name, so their numbers follow the flow.
# A model that has no rows without some sources, or tables of them, says so with `empty_without`. Until
# one of them holds something, new GPU tests do not rebuild it.
seeds:
  +database: scratch

models:
  benchledger:
    +materialized: quick_table
    +meta: {dagster: {group: 8_your_own}}
    staging:
      +database: scratch
      +materialized: quick_view
    reference:
      +meta: {dagster: {group: 4_reference}}
      +contract: {enforced: true}
    intermediate:
      +database: scratch
      +meta: {dagster: {group: 5_steps}}
      gpu:
        +meta: {dagster: {group: 5_gpu_steps}}
        int_gpu__timeline: &step {+meta: {is_step: true}}
        int_gpu__roster: *step
        int_gpu__readings: *step
        int_gpu__compared_rates: *step
        int_gpu__allreduces: *step
        int_gpu__loads: *step
        int_gpu__retirements: {+meta: {empty_without: [gpu_tests.retirements]}}
      loadgen: {int_loadgen__runs: *step}
      mlperf: {int_mlperf__rows: *step, int_mlperf__logs: *step}
      orders: {int_orders__lines: {+meta: {is_step: true, empty_without: [orders]}}}
      saib: {int_saib__llm_sightings: *step}
      serving: {int_serving__runs: *step}
      training: {int_training__runs: *step}
    marts:
      +contract: {enforced: true}
      +meta: {dagster: {group: 6_marts}}
      mlperf: {+meta: {dagster: {group: 6_mlperf}}}
      rankings: {+meta: {dagster: {group: 6_rankings}}}
      training: {+meta: {dagster: {group: 6_training}}}
      rentals: {+meta: {dagster: {group: 6_rentals}}}
      inferencex: {+meta: {dagster: {group: 6_inferencex}}}
      saib: {+meta: {dagster: {group: 6_saib}}}
      gpu:
        +meta: {dagster: {group: 6_gpu}}
        gpu_dcgm_results: {+meta: {empty_without: [gpu_tests.gpu_dcgm_results]}}
        gpu_mixed_results: {+meta: {empty_without: [gpu_tests.gpu_mixed_results]}}
      serving: {+meta: {dagster: {group: 6_own_benchmarks}, empty_without: [serving]}}
      loadgen: {+meta: {dagster: {group: 6_own_benchmarks}, empty_without: [loadgen, orders]}}
      curves: {+meta: {dagster: {group: 6_rankings}}}
      inputs:
        +meta: {dagster: {group: 8_data_quality}}
        retractions: &of_retractions {+meta: {empty_without: [uploads.retractions]}}
      custom:
        +materialized: table
        +contract: {enforced: false}
        +meta: {dagster: {group: 8_your_own}}
    rules:
      +database: scratch
      +meta: {is_step: true, dagster: {group: 7_gpu_rules}}
      +materialized: quick_view
    verdicts:
      +contract: {enforced: true}
      +meta: {dagster: {group: 8_verdicts}}
      order_checks: &of_orders {+meta: {empty_without: [orders]}}
      order_progress: *of_orders
      order_servers: *of_orders
      gpu_retractions: *of_retractions
      signoffs: {+meta: {empty_without: [gpu_tests.signoffs]}}
      intermediate:
        +database: scratch
        +contract: {enforced: false}
        int_gpu__judgements: *step
        int_gpu__test_findings: *step
        int_gpu__findings: *step
    table_macros:
      +materialized: table_macro
