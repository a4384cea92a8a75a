models:
  - name: platform_rankings
    description: One row per result, ranked in its release and comparable group.
    data_tests:
      - unique_key: {name: platform_rankings_key, arguments: {columns: [result_id]}}

  - name: mlperf_scenario_ratios
    description: One row per closed Server or Interactive result whose system also ran Offline.
    data_tests:
      - unique_key: {name: mlperf_scenario_ratios_key, arguments: {columns: [result_id]}}

  - name: mlperf_scenario_retention
    description: >-
      One row per release, model, accelerator and scenario: the share of Offline throughput that
      survives.
    data_tests:
      - unique_key: {name: mlperf_scenario_retention_key, arguments: {columns: [release, model, accelerator, scenario]}}

  - name: mlperf_release_gains
    description: >-
      One row per closed result that follows one of the same system, or the best of the same
      hardware, in an earlier round.
    data_tests:
      - unique_key: {name: mlperf_release_gains_key, arguments: {columns: [result_id, basis]}}

  - name: mlperf_vendor_spread
    description: >-
      One row per release, comparable group, chip, count and node count that two or more vendors
      submitted, each at its best.
    data_tests:
      - unique_key: {name: mlperf_vendor_spread_key, arguments: {columns: [best_result_id]}}

  - name: mlperf_scaling
    description: >-
      One row per release, comparable group, chip and count: its best result against the best at the
      smallest count.
    data_tests:
      - unique_key: {name: mlperf_scaling_key, arguments: {columns: [result_id]}}

  - name: mlperf_energy
    description: One row per result with measured power.
    data_tests:
      - unique_key: {name: mlperf_energy_key, arguments: {columns: [result_id]}}

  - name: accelerator_evidence
    description: >-
      One row per accelerator: how much evidence each source has on it.
    data_tests:
      - unique_key: {name: accelerator_evidence_key, arguments: {columns: [accelerator]}}
    columns:
      - name: saib_runs
        description: SAIB LLM runs.
      - name: saib_vision_runs
        description: SAIB vision runs.
      - name: mlperf_results
        description: MLPerf results at current revisions.
      - name: releases
        description: The MLPerf releases with a result on this chip.
