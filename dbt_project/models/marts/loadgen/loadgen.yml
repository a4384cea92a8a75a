models:
  - name: loadgen_runs
    description: >-
      One row per LoadGen run of one's own, from its summary, its detail log or both. Not verified
      by MLCommons, and in none of MLPerf's rankings.
    config: {contract: {enforced: true}}
    data_tests:
      - unique_key:
          name: loadgen_runs_key
          description: No two rows share run_id.
          arguments: {columns: [run_id]}
      - every_row:
          name: loadgen_runs_hold
          description: A valid run has a figure.
          arguments:
            conditions:
              - not is_valid or coalesce(result_value > 0, false)
    columns:
      - name: run_id
        data_type: varchar
        description: >-
          The run, from its content. A summary takes the id of its detail log once that arrives.
      - name: hostname
        data_type: varchar
        description: The host that it was added with. Null if none was given.
      - name: server_name
        data_type: varchar
        description: The server that the host names, as in gpu_servers.
      - name: accelerator
        data_type: varchar
        description: The chip, from `--chip` or a known host. Null if neither says.
      - name: total_accelerators
        data_type: bigint
        description: From `--accelerators`, or else all the GPUs of a known host.
      - name: model
        data_type: varchar
        description: From `--model`, under MLPerf's name if it has one. Without a tier, the lowest.
      - name: is_tier_stated
        data_type: boolean
        description: False if `--model` left open which of several accuracy tiers it is.
      - name: precision
        data_type: varchar
        description: From `--precision`.
      - name: scenario
        data_type: varchar
        description: >-
          The scenario. A Server log that was set up with Interactive's limits is Interactive.
      - name: result_value
        data_type: double
        description: The figure that MLPerf would publish for this log.
      - name: unit
        data_type: varchar
        description: The unit of that figure.
      - name: is_verified
        data_type: boolean
        description: >-
          Always false: MLCommons has not reviewed it, and its accuracy is not checked.
      - name: is_valid
        data_type: boolean
        description: >-
          LoadGen calls it VALID, it has a figure, and it was not set to run under 10 minutes or to
          repeat one sample.
      - name: problem
        data_type: varchar
        description: Why it is not valid.
      - name: meets_limits
        data_type: boolean
        description: >-
          Its log shows latencies within the newest limits of its model and scenario. Null if there
          are none.
      - name: p99_ttft_ns
        data_type: double
        description: 99th percentile of the time to first token.
      - name: p99_tpot_ns
        data_type: double
        description: 99th percentile of the time per output token.
      - name: p99_latency_ns
        data_type: double
        description: 99th percentile of a whole query's latency.
      - name: scheduled_samples_per_s
        data_type: double
        description: The load that a Server run offered.
      - name: copied_result_id
        data_type: varchar
        description: A published result whose log is this very file.
      - name: tested_at
        data_type: timestamp
        description: When it ran or, if its file has no credible date, when it was uploaded.
      - name: dated_by
        data_type: varchar
        description: >-
          Where tested_at is from: `local_time` (the server's clock, in an unknown zone) or else
          `upload`, or `doubtful` if the log's date cannot be.
      - name: run_order
        data_type: bigint
        description: Its place in time among all runs. The order of upload breaks ties.
      - name: batch
        data_type: bigint
        description: The `add`, collection or request that brought it. Its undated files have no order.
      - name: forms
        data_type: varchar[]
        description: >-
          The forms that it arrived in: `summary`, `detail` or both.
      - name: upload_id
        data_type: varchar
        description: The upload that its figures are from.
      - name: source_row
        data_type: bigint
        description: Its number among that file's runs, from 1.
      - name: file_name
        data_type: varchar
        description: That file's name when it first arrived.
      - name: route
        data_type: varchar
        description: >-
          How that file arrived: `add`, `inbox` or `http`.
      - name: is_length_stated
        data_type: boolean
        description: True if its log says how long it was to run.
      - name: caveats
        data_type: varchar[]
        description: What casts doubt on it without making it invalid.

  - name: loadgen_judgements
    description: >-
      One row per order and server that was sold on an MLPerf result: its latest LoadGen run that
      counts, against that result. Those that do not pass are in gpu_findings.
    config: {contract: {enforced: true}}
    data_tests:
      - unique_key:
          name: loadgen_judgements_key
          description: No two rows share server_name and order_name.
          arguments: {columns: [server_name, order_name]}
      - every_row:
          name: loadgen_judgements_hold
          description: A promise passes only on a measured figure.
          arguments:
            conditions:
              - is_untested = (share_of_sold_pct is null)
              - not (is_untested and severity = 'pass')
    columns:
      - name: server_name
        data_type: varchar
        description: The server that is judged.
      - name: rule
        data_type: varchar
        description: Always `sold_performance`.
      - name: severity
        data_type: varchar
        description: One of `pass`, `warn` and `fail`.
      - name: observed
        data_type: varchar
        description: What was measured.
      - name: expected
        data_type: varchar
        description: What it is compared with, with its source.
      - name: message
        data_type: varchar
        description: The outcome in words.
      - name: remedy
        data_type: varchar
        description: What to do unless it passes.
      - name: evidence_id
        data_type: varchar
        description: The run, for `explain`; without one, the order's upload.
      - name: tool
        data_type: varchar
        description: The tool that measured it.
      - name: tested_at
        data_type: timestamp
        description: When that run was made.
      - name: order_name
        data_type: varchar
        description: The order that holds the promise.
      - name: is_untested
        data_type: boolean
        description: A promise has no proof either way.
      - name: dated_by
        data_type: varchar
        description: Where tested_at is from, as in loadgen_runs.
      - name: sold_result_id
        data_type: varchar
        description: The result that it was sold on. Null if the order's id names none, or several.
      - name: sold_value
        data_type: double
        description: That result's published figure.
      - name: measured_value
        data_type: double
        description: The figure of the run that counts. Null if the promise is untested.
      - name: unit
        data_type: varchar
        description: The unit of both figures.
      - name: share_of_sold_pct
        data_type: double
        description: The run's speed as a share of the sold one. Not verified by MLCommons.
      - name: caveats
        data_type: varchar[]
        description: What the comparison leaves open. Also in gpu_servers.caveats.
