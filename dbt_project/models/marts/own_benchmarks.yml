# serving/ and loadgen/, in one file so that a column that both have is described once.
models:
  - name: serving_runs
    description: >-
      One row per serving run of vLLM, SGLang, GuideLLM or AIPerf, in whatever forms it arrived.
      Figures cover its successful requests. Never ranked with MLPerf or SAIB.
    config: {contract: {enforced: true}}
    data_tests:
      - unique_key:
          name: serving_runs_key
          arguments: {columns: [run_id]}
      - every_row:
          name: serving_runs_hold
          description: >-
            A broken run is in no group, a ranked one is, and no latency is zero or negative.
          arguments:
            conditions:
              - is_valid or group_id is null
              - not is_ranked or group_id is not null
              - not is_valid or coalesce(output_tokens_per_second > 0 and mean_output_tokens > 0, false)
              - least(median_ttft_ms, p99_ttft_ms, median_tpot_ms, p99_tpot_ms) > 0
    columns:
      - name: run_id
        data_type: varchar
        description: >-
          The run, from its content. A console block takes the id of its JSON once that arrives.
      - name: group_id
        data_type: varchar
        description: >-
          The comparable group: one model and precision, and mean lengths within 10% of each other.
          It can change as runs arrive. Null if the run is broken, or its chip, count or model is
          unknown.
      - &hostname
        name: hostname
        data_type: varchar
        description: The host that it was added with. Null if none was given.
      - &server_name
        name: server_name
        data_type: varchar
        description: The server that the host names, as in gpu_servers.
      - &accelerator
        name: accelerator
        data_type: varchar
        description: The chip, from `--chip` or a known host. Null if neither says.
      - name: total_accelerators
        data_type: bigint
        description: How many chips served it, from `--accelerators`.
      - name: model
        data_type: varchar
        description: From `--model`, or else the file's own name for it, without a local path.
      - name: precision
        data_type: varchar
        description: The weights' precision, from `--precision`, in lower case.
      - name: concurrency
        data_type: bigint
        description: >-
          The cap on requests in flight. Null if there was none, or the file does not say.
      - name: request_rate_per_s
        data_type: double
        description: Requests sent per second. Null if unlimited, unstated or set by a trace.
      - name: is_rate_unlimited
        data_type: boolean
        description: Requests were sent as fast as the cap allowed. Null if unstated.
      - name: burstiness
        data_type: double
        description: The shape of arrivals in vLLM or AIPerf; 1 is a Poisson process.
      - name: mean_input_tokens
        data_type: double
        description: Real input tokens per completed request, whatever length was asked for.
      - name: mean_output_tokens
        data_type: double
        description: Real output tokens per completed request.
      - name: output_tokens_per_second
        data_type: double
        description: Output tokens of the whole endpoint over the whole run.
      - name: output_tokens_per_second_per_accelerator
        data_type: double
        description: That throughput over total_accelerators.
      - name: tokens_per_second_per_user
        data_type: double
        description: The speed that one user sees, 1000 / median_tpot_ms.
      - name: median_ttft_ms
        data_type: double
        description: Median time to first token, the queue included. Null if not measured.
      - name: mean_ttft_ms
        data_type: double
        description: Mean time to first token. Null if not measured.
      - name: p99_ttft_ms
        data_type: double
        description: 99th percentile of the time to first token. Null if not measured.
      - name: median_tpot_ms
        data_type: double
        description: >-
          Median time per output token after the first, which GuideLLM and AIPerf call inter-token
          latency. Null if not measured.
      - name: mean_tpot_ms
        data_type: double
        description: Mean time per output token. Null if not measured.
      - name: p99_tpot_ms
        data_type: double
        description: 99th percentile of the time per output token. Null if not measured.
      - name: median_itl_ms
        data_type: double
        description: Median gap between streamed chunks, which never stands in for TPOT.
      - name: median_e2e_ms
        data_type: double
        description: Median time of a whole request. Null if not measured.
      - name: completed_requests
        data_type: bigint
        description: Requests that succeeded.
      - name: failed_requests
        data_type: bigint
        description: Requests that did not. Null if the file does not say how many were sent.
      - name: duration_s
        data_type: double
        description: The length of the whole run.
      - name: is_valid
        data_type: boolean
        description: >-
          It ran to its end and measured a throughput, and at most 5% of its requests are known to
          have failed.
      - &problem
        name: problem
        data_type: varchar
        description: Why it is not valid.
      - name: missing_labels
        data_type: varchar[]
        description: The flags of `add` that it still needs to be ranked.
      - name: is_ranked
        data_type: boolean
        description: It is valid, and its chip, count, model and precision are known.
      - name: is_burst
        data_type: boolean
        description: >-
          It took under 10 s, or sent no more requests than its cap, so it shows no steady state.
      - name: caveats
        data_type: varchar[]
        description: What to know before relying on it.
      - name: price_usd_per_hour
        data_type: double
        description: >-
          Your own current hourly price of that many of the chip. Where it is null, `serving_curves`
          takes the market's rent.
      - name: price_basis
        data_type: varchar
        description: >-
          What is priced: a `system`, its `share` of one, the `chips only` (a lower bound), or
          `unknown`.
      - name: price_source
        data_type: varchar
        description: The source that the price row names.
      - name: price_upload_id
        data_type: varchar
        description: The upload that holds the price.
      - name: usd_per_million_tokens
        data_type: double
        description: The cost of a million output tokens at this load, all hours used.
      - name: tool
        data_type: varchar
        description: >-
          The client that measured it: `vllm`, `sglang`, `guidellm` or `aiperf`. The server may be
          another.
      - name: backend
        data_type: varchar
        description: The protocol that the client spoke, which does not name the server.
      - name: file_model
        data_type: varchar
        description: The model as the file names it, often a local path.
      - name: dataset
        data_type: varchar
        description: The client's source of prompts, where the file says.
      - name: server_version
        data_type: varchar
        description: The version that an SGLang server reported.
      - name: server_accelerators
        data_type: bigint
        description: The chips that an SGLang server reported. It may be one of several replicas.
      - name: parallelism
        data_type: varchar
        description: An SGLang server's tensor, data and pipeline parallel sizes.
      - name: accept_length
        data_type: double
        description: Tokens accepted per step under speculative decoding.
      - &tested_at
        name: tested_at
        data_type: timestamp
        description: When it ran or, if its file has no credible date, when it was uploaded.
      - name: dated_by
        data_type: varchar
        description: >-
          Where tested_at is from: `tool` (UTC), `local_time` or else `upload`, or `doubtful` if the
          file's date cannot be.
      - &run_order
        name: run_order
        data_type: bigint
        description: Its place in time among all runs. The order of upload breaks ties.
      - &batch
        name: batch
        data_type: bigint
        description: The `add`, collection or request that brought it. Its undated files have no order.
      - name: forms
        data_type: varchar[]
        description: "The forms that it arrived in: `json`, `console` or both."
      - &upload_id
        name: upload_id
        data_type: varchar
        description: The upload that its figures are from.
      - &source_row
        name: source_row
        data_type: bigint
        description: Its number among that file's runs, from 1.
      - &file_name
        name: file_name
        data_type: varchar
        description: That file's name when it first arrived.
      - &route
        name: route
        data_type: varchar
        description: "How that file arrived: `add`, `inbox` or `http`."
      - name: is_ramped
        data_type: boolean
        description: Its load changed during the run, so it judges no server.
      - name: server_quantization
        data_type: varchar
        description: The quantization that an SGLang server was started with.
      - name: price_date
        data_type: date
        description: The date of the price.
      - name: replays_trace
        data_type: boolean
        description: Its requests came at the times of a recorded trace, so it judges no server.
      - name: price_id
        data_type: varchar
        description: The row of `prices`, which `explain` takes.

  - name: serving_judgements
    description: >-
      One row per server and rule: its worst latest serving run against other servers, or against
      its own best earlier run, on the same setup and load. Those that do not pass are in
      gpu_findings.
    config: {contract: {enforced: true}}
    data_tests:
      - unique_key:
          name: serving_judgements_key
          arguments: {columns: [server_name, rule]}
      - every_row:
          name: serving_judgements_hold
          description: Every judgement says why, and only a server that is behind gets a finding.
          arguments:
            conditions:
              - message is not null and isfinite(shortfall_pct)
              - severity = 'pass' or shortfall_pct > 0
    columns:
      - &serving_judgements_server_name
        name: server_name
        data_type: varchar
        description: The server that is judged.
      - name: rule
        data_type: varchar
        description: Either `serving_behind_fleet` or `serving_degraded`.
      - &severity
        name: severity
        data_type: varchar
        description: One of `pass`, `warn` and `fail`.
      - &observed
        name: observed
        data_type: varchar
        description: What was measured.
      - &expected
        name: expected
        data_type: varchar
        description: What it is compared with, with its source.
      - &message
        name: message
        data_type: varchar
        description: The outcome in words.
      - &remedy
        name: remedy
        data_type: varchar
        description: What to do unless it passes.
      - name: evidence_id
        data_type: varchar
        description: The run, for `explain`.
      - &tool
        name: tool
        data_type: varchar
        description: The tool that measured it.
      - &serving_judgements_tested_at
        name: tested_at
        data_type: timestamp
        description: When that run was made.
      - name: order_name
        data_type: varchar
        description: Always null, as no order is involved.
      - &is_untested
        name: is_untested
        data_type: boolean
        description: A promise has no proof either way.
      - name: dated_by
        data_type: varchar
        description: Where tested_at is from, as in serving_runs.
      - name: shortfall_pct
        data_type: double
        description: How far it is behind; negative if ahead.

  - name: loadgen_runs
    description: >-
      One row per LoadGen run of one's own, from its summary, its detail log or both. Not verified
      by MLCommons, and in none of MLPerf's rankings.
    config: {contract: {enforced: true}}
    data_tests:
      - unique_key:
          name: loadgen_runs_key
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
      - *hostname
      - *server_name
      - *accelerator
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
        description: "Always false: MLCommons has not reviewed it, and its accuracy is not checked."
      - name: is_valid
        data_type: boolean
        description: >-
          LoadGen calls it VALID, it has a figure, and it was not set to run under 10 minutes or to
          repeat one sample.
      - *problem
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
      - *tested_at
      - name: dated_by
        data_type: varchar
        description: >-
          Where tested_at is from: `local_time` (the server's clock, in an unknown zone) or else
          `upload`, or `doubtful` if the log's date cannot be.
      - *run_order
      - *batch
      - name: forms
        data_type: varchar[]
        description: "The forms that it arrived in: `summary`, `detail` or both."
      - *upload_id
      - *source_row
      - *file_name
      - *route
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
          arguments: {columns: [server_name, order_name]}
      - every_row:
          name: loadgen_judgements_hold
          description: A promise passes only on a measured figure.
          arguments:
            conditions:
              - is_untested = (share_of_sold_pct is null)
              - not (is_untested and severity = 'pass')
    columns:
      - *serving_judgements_server_name
      - name: rule
        data_type: varchar
        description: Always `sold_performance`.
      - *severity
      - *observed
      - *expected
      - *message
      - *remedy
      - name: evidence_id
        data_type: varchar
        description: The run, for `explain`; without one, the order's upload.
      - *tool
      - *serving_judgements_tested_at
      - name: order_name
        data_type: varchar
        description: The order that holds the promise.
      - *is_untested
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
