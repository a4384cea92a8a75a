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

unit_tests:
  - name: the_lowest_latency_leads_and_ties_share_a_place
    model: platform_rankings
    given:
      - input: ref('mlperf_results')
        format: csv
        rows: |
          result_id,group_id,result_value,is_lower_better,is_official,division
          a,latency,2,true,true,closed
          b,latency,8,true,true,closed
          c,rate,5,false,true,open
          d,rate,5,false,true,open
          e,own,1,false,false,closed
      - {input: ref('int_mlperf__price_matches'), rows: []}
      - {input: ref('releases'), rows: []}
    expect:
      format: csv
      rows: |
        result_id,rank,rank_score,confidence
        a,1,1,A
        b,2,0.25,A
        c,1,1,B
        d,1,1,B
        e,1,1,C

  - name: a_gain_compares_bests_within_one_group
    model: mlperf_release_gains
    given:
      - input: ref('mlperf_results')
        format: csv
        rows: |
          result_id,system_id,group_id,round_order,result_value,division,accelerator,accelerator_kind,total_accelerators
          a,s,g,600,100,closed,X,single,8
          b,t,g,600,120,closed,X,single,8
          c,s,g,601,150,closed,X,single,8
          d,t,changed,601,999,closed,X,single,8
    expect:
      rows:
        - {basis: same system, result_id: c, from_result_id: a, gain_pct: 50, from_results: 1}
        - {basis: same hardware, result_id: c, from_result_id: b, gain_pct: 25, from_results: 2}

  - name: each_vendor_counts_once_at_its_best
    model: mlperf_vendor_spread
    given:
      - input: ref('platform_rankings')
        format: csv
        rows: |
          result_id,organization,perf,merit,division,accelerator_kind,total_accelerators
          a,One,100,100,closed,single,8
          b,One,10,10,closed,single,8
          c,Two,75,75,closed,single,8
    expect:
      rows:
        - {vendors: 2, spread_pct: 25, best_organization: One, worst_result_id: c}
