models:
  - name: mlperf_revisions
    description: One row each time a release's ref moved to a readable commit.
    data_tests:
      - unique_key: {name: mlperf_revisions_key, arguments: {columns: [release, revision_number]}}

  - name: mlperf_result_history
    description: One row per result and stored revision.
    data_tests:
      - unique_key: {name: mlperf_result_history_key, arguments: {columns: [result_id, revision]}}

  - name: mlperf_results
    description: >-
      One row per result, at its release's current revision, with corrected values beside published
      ones.
    data_tests:
      - unique_key: {name: mlperf_results_key, arguments: {columns: [result_id]}}

  - name: mlperf_changes
    description: One row per result that a revision added or removed, or per field that it changed.
    data_tests:
      - unique_key: {name: mlperf_changes_key, arguments: {columns: [result_id, revision_number, field]}}

  - name: mlperf_source_files
    description: One row per stored file of each revision.
    data_tests:
      - unique_key: {name: mlperf_source_files_key, arguments: {columns: [release, revision, path]}}

  - name: mlperf_checks
    description: >-
      One row per result, with the outcome of each check. Missing evidence is never a pass.
    data_tests:
      - unique_key: {name: mlperf_checks_key, arguments: {columns: [result_id]}}

  - name: mlperf_log_checks
    description: >-
      One row per result and performance log: the log's value against the summary's.
    data_tests:
      - unique_key: {name: mlperf_log_checks_key, arguments: {columns: [result_id, role]}}
    columns:
      - name: status
        description: >-
          `agrees`, `differs`, `invalid`, or `missing` where the log lacks the figure.

  - name: mlperf_accuracy_checks
    description: One row per result and accuracy metric that has a target.
    data_tests:
      - unique_key: {name: mlperf_accuracy_checks_key, arguments: {columns: [result_id, metric]}}
    columns:
      - name: log_value
        description: The value in accuracy.txt.

  - name: mlperf_latency_checks
    description: One row per result and 99th-percentile latency that has a limit.
    data_tests:
      - unique_key: {name: mlperf_latency_checks_key, arguments: {columns: [result_id, metric]}}

  - name: mlperf_power_checks
    description: One row per result with measured power, recomputed from the meter's samples.
    data_tests:
      - unique_key: {name: mlperf_power_checks_key, arguments: {columns: [result_id]}}
    columns:
      - name: status
        description: >-
          `agrees` within 1e-6, `differs`, or `missing` without samples or a detail log.

  - name: mlperf_pair_status
    description: >-
      One row per result: its pair, or the reason that it has none.
    data_tests:
      - unique_key: {name: mlperf_pair_status_key, arguments: {columns: [result_id]}}
    columns:
      - name: reason
        description: Why the result is in no pair; null if it is in one.

  - name: mlperf_pairs
    description: One row per Server/Offline pair. Ratios are not verified by MLCommons.
    data_tests:
      - unique_key: {name: mlperf_pairs_key, arguments: {columns: [pair_id]}}

  - name: mlperf_pair_coverage
    description: >-
      One row per release: how many of its results pair.
    data_tests:
      - unique_key: {name: mlperf_pair_coverage_key, arguments: {columns: [release]}}

unit_tests:
  - name: two_candidates_are_reported_and_never_guessed
    model: mlperf_pair_status
    given:
      - input: ref('mlperf_results')
        format: sql
        rows: |
          select *, 'v1' as release, 0 as source_row, '' as result_path, 'closed' as division,
              'available' as availability, 'datacenter,edge' as system_type,
              'Tokens/s' as published_unit,
              json_object('Platform', platform, 'notes', null, 'Result', result_id) as published
          from (values
              ('a', 'one', 'Offline'), ('b', 'one', 'Server'),
              ('c', 'two', 'Offline'), ('d', 'two', 'Server'), ('e', 'two', 'Server')
          ) as rows (result_id, platform, scenario)
    expect:
      rows:
        - {result_id: a, pair_id: b, reason: null}
        - {result_id: b, pair_id: b, reason: null}
        - {result_id: c, pair_id: null, reason: "ambiguous: 1 Offline and 2 Server rows match"}
        - {result_id: d, pair_id: null, reason: "ambiguous: 1 Offline and 2 Server rows match"}
        - {result_id: e, pair_id: null, reason: "ambiguous: 1 Offline and 2 Server rows match"}

  - name: a_text_log_may_round_and_a_detail_log_may_not
    model: mlperf_log_checks
    given:
      - input: ref('mlperf_result_history')
        rows:
          - {release: v1, revision: r, result_path: p, result_value: 106949, is_current: true}
      - input: ref('int_mlperf__logs')
        rows:
          - {release: v1, revision: r, result_path: p, role: text_log, log_value: 106949.36}
          - {release: v1, revision: r, result_path: p, role: detail_log, log_value: 106949.36}
    expect:
      rows:
        - {role: text_log, status: agrees}
        - {role: detail_log, status: differs}

  - name: only_whole_query_latency_may_equal_its_limit
    model: mlperf_latency_checks
    given:
      - input: ref('mlperf_result_history')
        rows:
          - {result_id: a, round: v1, model: m, scenario: Server, is_current: true}
      - input: ref('latency_limits')
        rows:
          - {release: v1, model: m, scenario: Server, metric: ttft, limit_ns: 100}
          - {release: v1, model: m, scenario: Server, metric: tpot, limit_ns: 100}
          - {release: v1, model: m, scenario: Server, metric: latency, limit_ns: 100}
      - input: ref('mlperf_log_checks')
        rows:
          - {result_id: a, p99_ttft_ns: 100, p99_latency_ns: 100}
    expect:
      rows:
        - {metric: ttft, status: misses}
        - {metric: tpot, status: unknown}
        - {metric: latency, status: meets}

  - name: accuracy_bounds_are_inclusive_and_hold_on_both_sides
    model: mlperf_accuracy_checks
    given:
      - input: ref('mlperf_result_history')
        rows:
          - {release: v1, revision: r, result_path: p, accuracy: "C: 9", is_current: true}
      - input: ref('int_mlperf__accuracy')
        format: csv
        rows: |
          release,revision,result_path,metric,lower_bound,upper_bound,is_required,log_value
          v1,r,p,A,5,,true,5
          v1,r,p,B,5,8,true,9
          v1,r,p,C,5,,true,
          v1,r,p,D,,8,false,
      - {input: ref('models'), rows: []}
    expect:
      rows:
        - {metric: A, status: meets, margin: 0}
        - {metric: B, status: misses, margin: -1}
        - {metric: C, status: unknown, margin: 4}
        - {metric: D, status: not_required, margin: null}
