# mlperf/ and rankings/, in one file so that a column that both have is described once.
models:
  - name: mlperf_revisions
    description: One row each time a release's ref moved to a readable commit.
    data_tests:
      - unique_key:
          name: mlperf_revisions_key
          arguments: {columns: [release, revision_number]}
    columns:
      - &release
        name: release
        data_type: varchar
        description: The release's name in the settings.
      - &revision_number
        name: revision_number
        data_type: bigint
        description: The order in which the release's revisions were current, from 1.
      - &revision
        name: revision
        data_type: varchar
        description: The commit of the results repository.
      - name: previous_revision
        data_type: varchar
        description: The commit that was current before this one.
      - &is_current
        name: is_current
        data_type: boolean
        description: True for the present state, false for history.
      - name: fetched_at
        data_type: timestamp
        description: When the ref was found at this commit (UTC).
      - &results
        name: results
        data_type: bigint
        description: The number of results behind this row.
      - &round
        name: round
        data_type: varchar
        description: The MLPerf round whose rules apply, such as `v6.1`.
      - name: repo
        data_type: varchar
        description: The repository, without credentials.
      - name: tree_url
        data_type: varchar
        description: What goes before a path to link to it at this commit.
      - &is_official
        name: is_official
        data_type: boolean
        description: True for MLCommons' published results. Others are ranked apart.
      - &is_excerpt
        name: is_excerpt
        data_type: boolean
        description: True for the bundled sample, which holds only the paired rows of its release.
      - name: summary_name
        data_type: varchar
        description: The summary's file name; null where rows are derived.
      - name: summary_sha256
        data_type: varchar
        description: The SHA-256 of the summary.
      - name: has_logs
        data_type: boolean
        description: True once the commit's evidence files have been looked for and fetched.

  - name: mlperf_result_history
    description: One row per result and stored revision.
    data_tests:
      - unique_key:
          name: mlperf_result_history_key
          arguments: {columns: [result_id, revision]}
    columns:
      - &result_id
        name: result_id
        data_type: varchar
        description: >-
          The result. It comes from its release and path, so it survives revisions and rebuilds.
      - *release
      - *revision
      - *is_current
      - &source_row
        name: source_row
        data_type: bigint
        description: >-
          The row in the source file: from 0 in MLPerf summaries, from 1 below the header in
          uploads.
      - &result_path
        name: result_path
        data_type: varchar
        description: The scenario folder in the repository.
      - &submission_id
        name: submission_id
        data_type: varchar
        description: MLCommons' public id, where the summary gives one. Many results share it.
      - *round
      - &round_order
        name: round_order
        data_type: integer
        description: "The round as a sortable number: 601 for v6.1."
      - *is_official
      - *is_excerpt
      - &is_derived
        name: is_derived
        data_type: boolean
        description: True if the row was derived from logs, as the commit has no summary.
      - &division
        name: division
        data_type: varchar
        description: "`closed`, `open` or `network`."
      - &availability
        name: availability
        data_type: varchar
        description: "`available`, `preview` or `rdi`."
      - &system_type
        name: system_type
        data_type: varchar
        description: "`datacenter`, `edge`, or both joined by a comma."
      - &organization
        name: organization
        data_type: varchar
        description: The submitter, under one name in all rounds.
      - &platform
        name: platform
        data_type: varchar
        description: The submitter's id for the system. Other submitters may use it too.
      - &system_name
        name: system_name
        data_type: varchar
        description: The system's display name.
      - &model
        name: model
        data_type: varchar
        description: The benchmark model. For MLPerf it is canonical and includes the accuracy tier.
      - &submitted_model
        name: submitted_model
        data_type: varchar
        description: >-
          The submitter's folder name for the model. In the open division it may be another network.
      - &task
        name: task
        data_type: varchar
        description: What the model does.
      - &size_class
        name: size_class
        data_type: varchar
        description: The kind and size of the model, such as `LLM >40B`.
      - &scenario
        name: scenario
        data_type: varchar
        description: "`Offline`, `Server`, `Interactive`, `SingleStream` or `MultiStream`."
      - &result_value
        name: result_value
        data_type: double
        description: The result, in `unit`. Null where only power was published.
      - &unit
        name: unit
        data_type: varchar
        description: The true unit of the result.
      - &published_unit
        name: published_unit
        data_type: varchar
        description: The unit as published, which is wrong for whisper and some Interactive rows.
      - &accuracy
        name: accuracy
        data_type: varchar
        description: The accuracy as published.
      - &is_inferred
        name: is_inferred
        data_type: boolean
        description: >-
          True if the result was computed from another scenario's run; null if that cannot be told.
      - &published_inferred
        name: published_inferred
        data_type: bigint
        description: The summary's `inferred` flag, which is unreliable from v6.0.
      - &accelerator
        name: accelerator
        data_type: varchar
        description: >-
          The chip under its canonical name; an unknown one keeps its spelling. Null for none or
          unstated.
      - &published_accelerator
        name: published_accelerator
        data_type: varchar
        description: The accelerator as the source spells it.
      - &accelerator_kind
        name: accelerator_kind
        data_type: varchar
        description: "`single`, `mixed` (several kinds of chip), `none` (CPU only) or `unknown`."
      - &nodes
        name: nodes
        data_type: bigint
        description: The number of machines in the system or test.
      - &accelerators_per_node
        name: accelerators_per_node
        data_type: double
        description: Accelerators in each node, as published.
      - &total_accelerators
        name: total_accelerators
        data_type: integer
        description: >-
          Accelerators over all nodes, corrected where the system states fewer. 0 for CPU only.
      - &published_total_accelerators
        name: published_total_accelerators
        data_type: integer
        description: The published total, or nodes times accelerators per node.
      - &host_processor
        name: host_processor
        data_type: varchar
        description: The host processor, as published.
      - &framework
        name: framework
        data_type: varchar
        description: The software stack, as the source states it.
      - &operating_system
        name: operating_system
        data_type: varchar
        description: The operating system, as the source states it.
      - &weight_data_types
        name: weight_data_types
        data_type: varchar
        description: The number formats of the weights, as free text.
      - &notes
        name: notes
        data_type: varchar
        description: The submitter's free-text notes.
      - &power_w
        name: power_w
        data_type: double
        description: Measured mean power of the whole system, in watts.
      - &energy_per_query_mj
        name: energy_per_query_mj
        data_type: double
        description: Measured energy per query, in millijoules.
      - &design_power_w
        name: design_power_w
        data_type: double
        description: The system's declared supply rating, in watts. Not a measurement.
      - name: log_sha256
        data_type: varchar
        description: The SHA-256 of the performance log.
      - &retrieved_at
        name: retrieved_at
        data_type: timestamp
        description: When this commit was first fetched (UTC).
      - &source_url
        name: source_url
        data_type: varchar
        description: The result's folder at its commit.
      - &system_path
        name: system_path
        data_type: varchar
        description: The system's description in the repository, without `.json`.
      - &platform_url
        name: platform_url
        data_type: varchar
        description: The system's description at the result's commit.
      - &published
        name: published
        data_type: json
        description: The whole row as published, under the names of the checker's CSV.
      - &published_organization
        name: published_organization
        data_type: varchar
        description: The submitter as the source spells it.
      - &is_endpoints_run
        name: is_endpoints_run
        data_type: boolean
        description: True if the endpoints harness ran it, and not LoadGen.
      - &renames
        name: renames
        data_type: varchar[]
        description: >-
          The names that an uploaded reference row has changed in the results behind this row, such as
          `chip renamed from NVIDIA B300`; empty if none.

  - name: mlperf_results
    description: >-
      One row per result, at its release's current revision, with corrected values beside published
      ones.
    data_tests:
      - unique_key:
          name: mlperf_results_key
          arguments: {columns: [result_id]}
      - every_row:
          name: mlperf_results_are_coherent
          description: A result is positive, and a miss is among the failed checks.
          arguments:
            conditions:
              - result_value > 0
              - (accuracy_status = 'misses') = ('accuracy misses' in failed_checks)
              - (latency_status = 'misses') = ('latency misses' in failed_checks)
    columns:
      - *result_id
      - *release
      - *revision
      - *source_row
      - *result_path
      - *submission_id
      - *round
      - *round_order
      - *is_official
      - *is_excerpt
      - *is_derived
      - *division
      - *availability
      - *system_type
      - *organization
      - *platform
      - *system_name
      - *model
      - *submitted_model
      - *task
      - *size_class
      - *scenario
      - *result_value
      - *unit
      - *published_unit
      - *accuracy
      - *is_inferred
      - *published_inferred
      - *accelerator
      - *published_accelerator
      - *accelerator_kind
      - *nodes
      - *accelerators_per_node
      - *total_accelerators
      - *published_total_accelerators
      - *host_processor
      - *framework
      - *operating_system
      - *weight_data_types
      - *notes
      - *power_w
      - *energy_per_query_mj
      - *design_power_w
      - *retrieved_at
      - *source_url
      - *system_path
      - *platform_url
      - *published
      - &log_status
        name: log_status
        data_type: varchar
        description: >-
          `agrees`, `differs`, `invalid` or `missing`: the worst that the result's logs give.
      - &accuracy_status
        name: accuracy_status
        data_type: varchar
        description: "`meets`, `misses`, `not_required` or `unknown`."
      - &latency_status
        name: latency_status
        data_type: varchar
        description: "`meets`, `misses`, `not_required` or `unknown`."
      - &failed_checks
        name: failed_checks
        data_type: varchar[]
        description: The checks failed by the results behind this row; empty if none.
      - &p99_ttft_ms
        name: p99_ttft_ms
        data_type: double
        description: Measured 99th-percentile time to first token, in milliseconds.
      - &p99_tpot_ms
        name: p99_tpot_ms
        data_type: double
        description: Measured 99th-percentile time per output token, in milliseconds.
      - name: run_result_id
        data_type: varchar
        description: >-
          The result that stands for this run: the stricter tier's, where one run is filed under
          both.
      - name: is_filed_under_both_tiers
        data_type: boolean
        description: >-
          True if another accuracy tier has the same log or, without logs, the same value and
          accuracy.
      - &system_id
        name: system_id
        data_type: varchar
        description: The same organization, platform, accelerator and count, in any release.
      - &benchmark_version
        name: benchmark_version
        data_type: varchar
        description: The round since which the benchmark's targets and limits are unchanged.
      - &group_id
        name: group_id
        data_type: varchar
        description: The comparable group. Only rows that share it may be ranked together.
      - &is_lower_better
        name: is_lower_better
        data_type: boolean
        description: True for latencies.
      - *published_organization
      - *is_endpoints_run
      - *renames

  - name: mlperf_changes
    description: One row per result that a revision added or removed, or per field that it changed.
    data_tests:
      - unique_key:
          name: mlperf_changes_key
          arguments: {columns: [result_id, revision_number, field]}
    columns:
      - *release
      - *revision_number
      - name: from_revision
        data_type: varchar
        description: The earlier commit.
      - name: to_revision
        data_type: varchar
        description: The later commit.
      - *result_id
      - *result_path
      - name: change
        data_type: varchar
        description: "`added`, `removed` or `changed`."
      - name: field
        data_type: varchar
        description: The field that changed, under its name in the checker's CSV.
      - name: old_value
        data_type: varchar
        description: The field's value before, as text.
      - name: new_value
        data_type: varchar
        description: The field's value after, as text.

  - name: mlperf_source_files
    description: One row per stored file of each revision.
    data_tests:
      - unique_key:
          name: mlperf_source_files_key
          arguments: {columns: [release, revision, path]}
    columns:
      - *release
      - *revision
      - name: path
        data_type: varchar
        description: The file's path in the repository.
      - &role
        name: role
        data_type: varchar
        description: >-
          `summary`, `detail_log`, `text_log`, `accuracy`, `endpoints_log`, `endpoints_accuracy`,
          `power_samples`, `system`, `model_mapping` or `measurements`.
      - name: owner_path
        data_type: varchar
        description: The result folder, system or organization that the file describes.
      - &sha256
        name: sha256
        data_type: varchar
        description: The SHA-256 of the original file, which is its address in the ledger.

  - name: mlperf_checks
    description: >-
      One row per result, with the outcome of each check. Missing evidence is never a pass.
    data_tests:
      - unique_key:
          name: mlperf_checks_key
          arguments: {columns: [result_id]}
      - every_row:
          name: mlperf_checks_pass_only_on_a_log
          description: No result agrees without a log, and one that does not agree says why.
          arguments:
            conditions:
              - log_status <> 'agrees' or log_role is not null
              - log_status = 'agrees' or log_reason is not null
    columns:
      - *result_id
      - *release
      - *result_path
      - *log_status
      - name: log_role
        data_type: varchar
        description: The log that decided `log_status`.
      - name: log_reason
        data_type: varchar
        description: Why the log check came out as it did, unless it simply agrees.
      - *accuracy_status
      - *latency_status
      - &power_status
        name: power_status
        data_type: varchar
        description: "`agrees`, `differs` or `missing`; null without measured power."
      - *failed_checks

  - name: mlperf_log_checks
    description: "One row per result and performance log: the log's value against the summary's."
    data_tests:
      - unique_key:
          name: mlperf_log_checks_key
          arguments: {columns: [result_id, role]}
    columns:
      - *result_id
      - *role
      - *sha256
      - name: validity
        data_type: varchar
        description: >-
          LoadGen's verdict on the run. An endpoints run is `VALID`, `INCOMPLETE` or `FAILED
          SAMPLES`.
      - name: log_scenario
        data_type: varchar
        description: The scenario that the log says was run.
      - name: log_value
        data_type: double
        description: The result according to the log.
      - &summary_value
        name: summary_value
        data_type: double
        description: The value in the summary.
      - name: status
        data_type: varchar
        description: "`agrees`, `differs`, `invalid`, or `missing` where the log lacks the figure."
      - name: p99_ttft_ns
        data_type: double
        description: 99th-percentile time to first token, in nanoseconds.
      - name: p99_tpot_ns
        data_type: double
        description: 99th-percentile time per output token, in nanoseconds.
      - name: p99_latency_ns
        data_type: double
        description: 99th-percentile latency of a whole query, in nanoseconds.

  - name: mlperf_accuracy_checks
    description: One row per result and accuracy metric that has a target.
    data_tests:
      - unique_key:
          name: mlperf_accuracy_checks_key
          arguments: {columns: [result_id, metric]}
      - every_row:
          name: mlperf_accuracy_checks_pass_only_on_a_file
          description: A metric meets its target only with a value from a file, within its bounds.
          arguments:
            conditions:
              - status <> 'meets' or (log_value is not null and margin >= 0)
    columns:
      - *result_id
      - &metric
        name: metric
        data_type: varchar
        description: >-
          What is measured: an accuracy metric, or `ttft`, `tpot` or `latency` (the whole query).
      - name: log_value
        data_type: double
        description: The value in the accuracy file, on the scale of the bounds.
      - *summary_value
      - name: lower_bound
        data_type: double
        description: The least value allowed, inclusive; null for none.
      - name: upper_bound
        data_type: double
        description: The greatest value allowed, inclusive; null for none.
      - name: margin
        data_type: double
        description: The distance to the nearer bound, on the metric's scale; negative if outside.
      - &status
        name: status
        data_type: varchar
        description: "`meets`, `misses`, `not_required` or `unknown`."
      - *is_endpoints_run

  - name: mlperf_latency_checks
    description: One row per result and 99th-percentile latency that has a limit.
    data_tests:
      - unique_key:
          name: mlperf_latency_checks_key
          arguments: {columns: [result_id, metric]}
      - every_row:
          name: mlperf_latency_checks_pass_only_on_a_log
          description: A latency meets its limit only if it was measured, and is not above it.
          arguments:
            conditions:
              - status <> 'meets' or coalesce(measured_ns <= limit_ns, false)
    columns:
      - *result_id
      - *metric
      - name: measured_ns
        data_type: double
        description: The measured 99th percentile, in nanoseconds.
      - name: limit_ns
        data_type: bigint
        description: The limit, in nanoseconds.
      - name: margin_ns
        data_type: double
        description: The limit less the measured value, in nanoseconds.
      - *status

  - name: mlperf_power_checks
    description: One row per result with measured power, recomputed from the meter's samples.
    data_tests:
      - unique_key:
          name: mlperf_power_checks_key
          arguments: {columns: [result_id]}
    columns:
      - *result_id
      - name: power_unit
        data_type: varchar
        description: "`Watts`, or `millijoules` per query."
      - *summary_value
      - name: recomputed_value
        data_type: double
        description: The power or energy recomputed from the meter's samples.
      - &power_samples
        name: power_samples
        data_type: bigint
        description: The meter readings inside the run's window.
      - name: window_s
        data_type: double
        description: The length of the measured window, in seconds.
      - name: status
        data_type: varchar
        description: >-
          `agrees` within 1e-6, `differs`, or `missing` without samples or a detail log.

  - name: mlperf_pair_status
    description: "One row per result: its pair, or the reason that it has none."
    data_tests:
      - unique_key:
          name: mlperf_pair_status_key
          arguments: {columns: [result_id]}
    columns:
      - *result_id
      - *release
      - *source_row
      - *result_path
      - *division
      - *scenario
      - name: is_eligible
        data_type: boolean
        description: >-
          True for closed, available, datacenter Offline or Server rows published in Tokens/s.
      - name: reason
        data_type: varchar
        description: Why the result is in no pair; null if it is in one.
      - name: is_paired
        data_type: boolean
        description: True if the result is in a pair.
      - &pair_id
        name: pair_id
        data_type: varchar
        description: The pair, named by its Server result.
      - &metadata
        name: metadata
        data_type: json
        description: The fields on which two rows must agree to pair, as published.

  - name: mlperf_pairs
    description: One row per Server/Offline pair. Ratios are not verified by MLCommons.
    data_tests:
      - unique_key:
          name: mlperf_pairs_key
          arguments: {columns: [pair_id]}
    columns:
      - *pair_id
      - *release
      - *revision
      - *organization
      - *platform
      - *system_name
      - *model
      - *accelerator
      - *total_accelerators
      - *nodes
      - name: offline_row
        data_type: bigint
        description: The Offline result's row in the summary, from 0.
      - name: server_row
        data_type: bigint
        description: The Server result's row in the summary, from 0.
      - name: offline_tokens_per_second
        data_type: double
        description: Offline throughput.
      - name: server_tokens_per_second
        data_type: double
        description: Server throughput.
      - name: server_over_offline
        data_type: double
        description: Server throughput over Offline. Not verified by MLCommons.
      - &offline_result_id
        name: offline_result_id
        data_type: varchar
        description: The Offline result.
      - name: server_result_id
        data_type: varchar
        description: The Server result.
      - name: offline_log_status
        data_type: varchar
        description: The Offline result's `log_status`.
      - name: server_log_status
        data_type: varchar
        description: The Server result's `log_status`.
      - *failed_checks
      - *metadata
      - *renames

  - name: mlperf_pair_coverage
    description: "One row per release: how many of its results pair."
    data_tests:
      - unique_key:
          name: mlperf_pair_coverage_key
          arguments: {columns: [release]}
      - every_row:
          name: mlperf_pair_coverage_adds_up
          description: Each eligible row is in one pair, or unmatched.
          arguments:
            conditions:
              - eligible_rows = 2 * complete_pairs + unmatched_rows
              - server_above_offline <= complete_pairs
    columns:
      - *release
      - *revision
      - *is_excerpt
      - name: source_rows
        data_type: bigint
        description: The release's results. A power row counts with its result.
      - name: closed_rows
        data_type: bigint
        description: Results in the closed division.
      - name: eligible_rows
        data_type: bigint
        description: Results that may pair.
      - name: complete_pairs
        data_type: bigint
        description: Pairs found.
      - name: unmatched_rows
        data_type: bigint
        description: Eligible results in no pair.
      - name: server_above_offline
        data_type: bigint
        description: Pairs whose Server throughput exceeds Offline.
      - name: rows_with_measured_power
        data_type: bigint
        description: Results with measured power or energy.
      - name: excluded_match_fields
        data_type: varchar[]
        description: The fields that this release fills, and in which a pair's rows may differ.

  - name: mlperf_unlisted_runs
    description: >-
      One row per run with a valid log for which its release's summary has no readable row. It is in
      no ranking.
    data_tests:
      - unique_key:
          name: mlperf_unlisted_runs_key
          arguments: {columns: [release, result_path]}
    columns:
      - *release
      - *result_path
      - *revision
      - *division
      - *organization
      - *platform
      - *submitted_model
      - name: scenario
        data_type: varchar
        description: The scenario's folder name.
      - *source_url
      - *renames

  - name: mlperf_round_changes
    description: >-
      One row per release and chip, submitter or benchmark that it has and the loaded official round
      before it lacks, or the reverse. A round does not lack a benchmark whose stricter tier it has.
    data_tests:
      - unique_key:
          name: mlperf_round_changes_key
          arguments: {columns: [release, kind, name]}
    columns:
      - *release
      - name: previous_release
        data_type: varchar
        description: The latest earlier official release that is loaded.
      - name: kind
        data_type: varchar
        description: "`chip`, `submitter` or `benchmark`."
      - name: name
        data_type: varchar
        description: Its one name in the marts.
      - name: change
        data_type: varchar
        description: >-
          `new` (in no earlier loaded round), `back` (in one before the previous) or `missing`.
      - name: results
        data_type: bigint
        description: Its results in this release or, if it is missing, in the previous one.
      - name: renamed_results
        data_type: bigint
        description: How many of them have this name from an uploaded reference row.

  - name: platform_rankings
    description: >-
      One row per result, ranked in its release and its comparable group. The macro
      `ranked_results` ranks across releases and accuracy tiers.
    data_tests:
      - unique_key:
          name: platform_rankings_key
          arguments: {columns: [result_id]}
      - every_row:
          name: platform_rankings_derive_only_from_evidence
          description: >-
            A place lies within its group, and a figure per watt, dollar or chip has what it divides
            by.
          arguments:
            conditions:
              - rank between 1 and results_in_group
              - perf_per_w is null or power_basis = 'measured'
              - (price_usd is null) = (price_basis = 'unknown')
              - perf_per_accelerator is null or accelerator_kind = 'single'
    columns:
      - *result_id
      - *release
      - *group_id
      - *model
      - *submitted_model
      - *scenario
      - *division
      - *benchmark_version
      - *is_official
      - *task
      - *size_class
      - *system_id
      - &platform_rankings_organization
        name: organization
        data_type: varchar
        description: The submitter.
      - *platform
      - *system_name
      - *system_type
      - *availability
      - *accelerator
      - *accelerator_kind
      - *total_accelerators
      - *nodes
      - &perf
        name: perf
        data_type: double
        description: The result, in `unit`.
      - *unit
      - *is_lower_better
      - name: merit
        data_type: double
        description: "`perf`, inverted for latencies, so that higher is always better."
      - name: rank
        data_type: bigint
        description: The place in the comparable group; 1 is best, and ties share a place.
      - name: rank_score
        data_type: double
        description: 1 for the group's best in this release, and the ratio to it for the rest.
      - name: results_in_group
        data_type: bigint
        description: Results in this release and comparable group.
      - &perf_per_accelerator
        name: perf_per_accelerator
        data_type: double
        description: >-
          Throughput per accelerator; null for latencies, mixed chips and CPUs. Not verified by
          MLCommons.
      - name: perf_per_w
        data_type: double
        description: Throughput per measured watt. Not verified by MLCommons.
      - name: perf_per_usd
        data_type: double
        description: >-
          Throughput per dollar of `price_usd`; an upper bound where that is of chips only. Not
          verified by MLCommons.
      - name: confidence
        data_type: varchar
        description: A official MLPerf closed, B official MLPerf open, C community or unofficial.
      - *log_status
      - *failed_checks
      - *p99_ttft_ms
      - *p99_tpot_ms
      - name: stated_power_w
        data_type: double
        description: >-
          The best statement of the system's power, in watts; `power_basis` says what kind.
      - *power_w
      - name: power_basis
        data_type: varchar
        description: "`measured`, `declared`, `design rating`, `declared, chips only` or `unknown`."
      - name: power_source
        data_type: varchar
        description: Where `stated_power_w` comes from.
      - name: price_usd
        data_type: double
        description: The price in US dollars; in rankings, of the whole system.
      - name: price_basis
        data_type: varchar
        description: >-
          `system`, a `share` of several servers' price, `chips only` (a lower bound) or `unknown`.
      - &price_date
        name: price_date
        data_type: date
        description: The day the price held.
      - name: price_source
        data_type: varchar
        description: Where the price comes from.
      - name: price_grade
        data_type: varchar
        description: The uploader's confidence in the price, from A to E.
      - name: price_upload_id
        data_type: varchar
        description: The upload that gave the price.
      - name: launch_price_usd
        data_type: double
        description: The price at launch in US dollars; in rankings, of the whole system.
      - name: published_on
        data_type: date
        description: The day MLCommons published the round; null for unofficial or unknown releases.
      - name: is_superseded
        data_type: boolean
        description: True if a later round has the same system in the same comparable group.
      - *weight_data_types
      - *framework
      - *submission_id
      - *is_excerpt
      - *source_url
      - *platform_url
      - *round_order
      - &price_usd_per_hour
        name: price_usd_per_hour
        data_type: double
        description: What an hour of the whole system costs, in US dollars.
      - name: hourly_price_basis
        data_type: varchar
        description: >-
          `system`, a `share` of several servers' price, `chips only` (a lower bound) or `unknown`.
      - name: hourly_price_source
        data_type: varchar
        description: Where the hourly price comes from.
      - name: hourly_price_date
        data_type: date
        description: The day that the hourly price held.
      - name: hourly_price_grade
        data_type: varchar
        description: The uploader's confidence in the hourly price's source, from A to E.
      - name: doubts
        data_type: varchar[]
        description: The kinds of doubt in `mlperf_anomalies`; empty if none.
      - name: declared_power_w
        data_type: double
        description: The best statement of the system's power that is no measurement, in watts.
      - name: declared_power_basis
        data_type: varchar
        description: "`declared`, `design rating`, `declared, chips only` or `unknown`."
      - name: declared_power_source
        data_type: varchar
        description: Where `declared_power_w` comes from.
      - *renames
      - name: ttft_bound_ms
        data_type: double
        description: '`p99_ttft_ms`, else the limit that an official closed result had to keep.'
      - name: tpot_bound_ms
        data_type: double
        description: The same for `p99_tpot_ms`.

  - name: mlperf_scenario_ratios
    description: One row per closed Server or Interactive result whose system also ran Offline.
    data_tests:
      - unique_key:
          name: mlperf_scenario_ratios_key
          arguments: {columns: [result_id]}
    columns:
      - *result_id
      - *offline_result_id
      - *release
      - *platform_rankings_organization
      - *platform
      - *model
      - *scenario
      - *accelerator
      - *total_accelerators
      - name: offline_perf
        data_type: double
        description: The same system's Offline throughput.
      - *perf
      - *unit
      - name: share_of_offline
        data_type: double
        description: This throughput over Offline's. Not verified by MLCommons.
      - *failed_checks
      - *source_url
      - *renames

  - name: mlperf_scenario_retention
    description: >-
      One row per release, model, accelerator and scenario: the share of Offline throughput that
      survives.
    data_tests:
      - unique_key:
          name: mlperf_scenario_retention_key
          arguments: {columns: [release, model, accelerator, scenario]}
    columns:
      - *release
      - *model
      - *accelerator
      - *scenario
      - name: systems
        data_type: bigint
        description: "The sample size: systems that ran both scenarios."
      - name: median_share_of_offline
        data_type: double
        description: The median share of Offline throughput. Not verified by MLCommons.
      - name: min_share_of_offline
        data_type: double
        description: The smallest share of Offline throughput.
      - name: max_share_of_offline
        data_type: double
        description: The largest share of Offline throughput.
      - name: systems_above_offline
        data_type: bigint
        description: Systems that beat their own Offline throughput.
      - &flagged_results
        name: flagged_results
        data_type: bigint
        description: How many of the results behind this row failed a check.
      - &renamed_results
        name: renamed_results
        data_type: bigint
        description: How many of the results behind this row an uploaded reference row has renamed.

  - name: mlperf_release_gains
    description: >-
      One row per closed result that follows one of the same system, or the best of the same
      hardware, in an earlier round.
    data_tests:
      - unique_key:
          name: mlperf_release_gains_key
          arguments: {columns: [result_id, group_id, basis]}
      - every_row:
          name: mlperf_release_gains_follow_the_unit
          description: A gain is a higher throughput, or a lower latency.
          arguments:
            conditions:
              - gain_pct <= 0 or (to_perf < from_perf) = (unit like 'Latency%')
    columns:
      - name: basis
        data_type: varchar
        description: >-
          `same system`, or `same hardware`: the best on the same chip and count, from any
          submitter.
      - *result_id
      - name: from_result_id
        data_type: varchar
        description: The earlier result.
      - *group_id
      - *model
      - *scenario
      - *unit
      - *accelerator
      - *total_accelerators
      - *platform_rankings_organization
      - *platform
      - name: from_release
        data_type: varchar
        description: The earlier release.
      - name: to_release
        data_type: varchar
        description: The later release.
      - name: from_perf
        data_type: double
        description: The earlier result, in `unit`.
      - name: to_perf
        data_type: double
        description: The later result, in `unit`.
      - name: gain_pct
        data_type: double
        description: >-
          The improvement in percent, positive also where a latency fell. Not verified by MLCommons.
      - name: from_results
        data_type: bigint
        description: >-
          The sample size in the earlier round: the results that its best was chosen from.
      - name: to_results
        data_type: bigint
        description: The sample size in the later round.
      - *failed_checks
      - name: from_source_url
        data_type: varchar
        description: The earlier result's folder at its commit.
      - *source_url
      - &is_stricter_tier
        name: is_stricter_tier
        data_type: boolean
        description: True if the result was filed under a stricter accuracy tier than `model`.
      - name: from_is_stricter_tier
        data_type: boolean
        description: The same of the earlier result.
      - name: caveat
        data_type: varchar
        description: >-
          How the harness or the rules changed between the two results; null if they did not.
      - name: is_like_for_like
        data_type: boolean
        description: False where there is a `caveat`.
      - *renames

  - name: mlperf_vendor_spread
    description: >-
      One row per release, comparable group, chip, count and node count that two or more vendors
      submitted, each at its best.
    data_tests:
      - unique_key:
          name: mlperf_vendor_spread_key
          arguments: {columns: [best_result_id]}
      - every_row:
          name: mlperf_vendor_spread_is_a_share
          description: The spread is a share of the best, among two vendors or more.
          arguments:
            conditions:
              - spread_pct between 0 and 100
              - vendors > 1
    columns:
      - *release
      - *group_id
      - *model
      - *scenario
      - *unit
      - *accelerator
      - *total_accelerators
      - *nodes
      - name: vendors
        data_type: bigint
        description: "The sample size: submitters, each at its best."
      - name: best_perf
        data_type: double
        description: The best submitter's result.
      - name: median_perf
        data_type: double
        description: The median submitter's result.
      - name: worst_perf
        data_type: double
        description: The worst submitter's result.
      - name: spread_pct
        data_type: double
        description: How far the worst is behind the best, in percent. Not verified by MLCommons.
      - name: best_organization
        data_type: varchar
        description: The best submitter.
      - name: best_result_id
        data_type: varchar
        description: The best submitter's result.
      - name: worst_result_id
        data_type: varchar
        description: The worst submitter's result.
      - *flagged_results
      - *renamed_results

  - name: mlperf_scaling
    description: >-
      One row per release, comparable group, chip and count: its best result against the best at the
      smallest count that is a sound baseline.
    data_tests:
      - unique_key:
          name: mlperf_scaling_key
          arguments: {columns: [result_id]}
      - every_row:
          name: mlperf_scaling_is_believable
          description: The baseline is the smaller system, and no efficiency is far above 100%.
          arguments:
            conditions:
              - baseline_accelerators < total_accelerators
              - efficiency_pct < 121
              - (efficiency_pct is null) = (caveat is not null)
    columns:
      - *result_id
      - *release
      - *group_id
      - *model
      - *scenario
      - *unit
      - *accelerator
      - *total_accelerators
      - *nodes
      - *perf
      - *perf_per_accelerator
      - *results
      - name: baseline_result_id
        data_type: varchar
        description: >-
          The best result at the smallest count that no larger system beats by a fifth per chip or,
          without one, at the smallest count.
      - name: baseline_accelerators
        data_type: integer
        description: The baseline's count.
      - name: baseline_results
        data_type: bigint
        description: The sample size at the baseline's count.
      - name: efficiency_pct
        data_type: double
        description: >-
          Throughput per accelerator, in percent of the baseline's; null with a `caveat`. Not
          verified by MLCommons.
      - *failed_checks
      - name: caveat
        data_type: varchar
        description: "Why no efficiency is given: the baseline is too weak. Otherwise null."
      - *renames

  - name: mlperf_energy
    description: One row per result with measured power.
    data_tests:
      - unique_key:
          name: mlperf_energy_key
          arguments: {columns: [result_id]}
    columns:
      - *result_id
      - *release
      - *group_id
      - *division
      - *platform_rankings_organization
      - *platform
      - *model
      - *scenario
      - *accelerator
      - *total_accelerators
      - *perf
      - *unit
      - *power_w
      - *energy_per_query_mj
      - name: tokens_per_joule
        data_type: double
        description: Tokens per second over measured watts. Not verified by MLCommons.
      - *power_status
      - *power_samples
      - name: measured_in_group
        data_type: bigint
        description: >-
          The sample size: results with measured power in this release and comparable group.
      - *failed_checks
      - *renames

  - name: mlperf_price_matches
    description: >-
      One row per result and price row that holds for its system, with only the figures for which
      that row beats those that name the system as closely.
    data_tests:
      - unique_key:
          name: mlperf_price_matches_key
          arguments: {columns: [result_id, preference]}
      - every_row:
          name: mlperf_price_matches_guess_nothing
          description: An ambiguous row gives no figure.
          arguments:
            conditions:
              - ambiguity is null or coalesce(price_usd, price_usd_per_hour, declared_power_w) is null
    columns:
      - *result_id
      - name: upload_id
        data_type: varchar
        description: "The uploaded file: the start of its SHA-256. `explain` and `retract` take it."
      - *source_row
      - name: priced_thing
        data_type: varchar
        description: "`system` or `chip`."
      - name: price_usd
        data_type: double
        description: The price for the whole system, in US dollars.
      - name: launch_price_usd
        data_type: double
        description: The launch price for the whole system, in US dollars.
      - *price_usd_per_hour
      - name: declared_power_w
        data_type: double
        description: The declared power of the whole system, in watts.
      - *price_date
      - name: source
        data_type: varchar
        description: Where the price or watts come from, as its uploader stated it.
      - &source_grade
        name: source_grade
        data_type: varchar
        description: The uploader's confidence in the source, from A to E.
      - name: preference
        data_type: bigint
        description: >-
          1 for the row that applies first: a named system, any system of that size, then a chip; one
          submitter before all.
      - name: ambiguity
        data_type: varchar
        description: >-
          The different systems that the row's name fits, until a later row settles it. Such a row
          gives no figures.
      - name: price_basis
        data_type: varchar
        description: As in `platform_rankings`.

  - name: unused_prices
    description: >-
      One row per uploaded price that prices no MLPerf result, or whose watts are ignored, with the reason.
    data_tests:
      - unique_key:
          name: unused_prices_key
          arguments: {columns: [price_id]}
    columns:
      - name: price_id
        data_type: varchar
        description: The row of `prices`, for `explain` and `retract`.
      - &source
        name: source
        data_type: varchar
        description: Who gave the price.
      - name: is_power_too_low
        data_type: boolean
        description: True if only its watts are ignored.
      - name: is_latest
        data_type: boolean
        description: False if its source has a later row for the same thing.
      - name: reason
        data_type: varchar
        description: Why, and what to do.
      - name: fits_curves
        data_type: boolean
        description: True if a plan on curves can use it in full all the same.

  - name: hardware_quotes
    description: >-
      One row per chip and system size, and current price row that fits it. The sizes are MLPerf
      Inference's, the chip's usual server, and any quoted one. A plan uses the first.
    data_tests:
      - unique_key:
          name: hardware_quotes_key
          arguments: {columns: [accelerator, total_accelerators, price_id]}
    columns:
      - name: accelerator
        data_type: varchar
        description: The chip.
      - name: total_accelerators
        data_type: integer
        description: The chips in one system.
      - name: price_usd
        data_type: double
        description: The price of one system, in US dollars. Null unless the row's is current.
      - name: price_place
        data_type: bigint
        description: 1 for the purchase price that holds.
      - *price_usd_per_hour
      - name: hourly_place
        data_type: bigint
        description: 1 for the hourly price that holds.
      - name: declared_power_w
        data_type: double
        description: The watts of one system that the row declares, unless they were replaced.
      - name: price_basis
        data_type: varchar
        description: "`system`, a `share` of a quote for more, or `chips only` (a lower bound)."
      - name: organization
        data_type: varchar
        description: The submitter that the row names, if any.
      - name: platform
        data_type: varchar
        description: The system that the row names, if any.
      - *price_date
      - *source
      - *source_grade
      - name: price_id
        data_type: varchar
        description: The row of `prices`, which `explain` takes.
      - name: upload_id
        data_type: varchar
        description: The upload that holds it.
      - name: source_row
        data_type: bigint
        description: Its row in that upload.
      - name: lease_place
        data_type: bigint
        description: 1 for each lease that a plan chooses from.
      - name: price_usd_per_month
        data_type: double
        description: What a month of a lease or commitment costs, in US dollars.
      - name: down_payment_usd
        data_type: double
        description: What is paid at the start of each term, in US dollars.
      - name: term_months
        data_type: bigint
        description: The term of a lease or commitment.
      - name: includes_power
        data_type: boolean
        description: For a lease, false if its electricity is on top.
      - name: currency
        data_type: varchar
        description: The currency that the row is in.
      - name: usd_per_unit
        data_type: double
        description: Its rate in the settings. Without one, the row has no figure in dollars.
      - name: lot_accelerators
        data_type: bigint
        description: The chips of the rack that must be bought whole for this price.
      - name: power_place
        data_type: bigint
        description: 1 for the watts that hold where nothing else gives any.

  - name: mlperf_standings
    description: >-
      One row per result and comparable group that it stands in: its own, and that of a looser
      accuracy tier which its system did not file.
    data_tests:
      - unique_key:
          name: mlperf_standings_key
          arguments: {columns: [result_id, group_id]}
    columns:
      - *result_id
      - *model
      - *benchmark_version
      - *group_id
      - *is_stricter_tier
      - name: rule_changes
        data_type: varchar[]
        description: >-
          The changes of harness or rules that the result was run under. Results are like for like
          where these are equal.

  - name: mlperf_anomalies
    description: >-
      One row per closed result and kind of doubt. A doubted result is unusual, but may be right. It
      stays in the rankings; a plan uses it only where there is no other.
    data_tests:
      - unique_key:
          name: mlperf_anomalies_key
          arguments: {columns: [result_id, kind]}
      - every_row:
          name: mlperf_anomalies_have_reasons
          description: Each doubt has a reason, and its kind agrees with its ratio.
          arguments:
            conditions:
              - message like '%_:__%'
              - (kind in ('drop', 'below_peers')) = (ratio < 1)
    columns:
      - *result_id
      - name: kind
        data_type: varchar
        description: >-
          `jump` or `drop` since an earlier round, `above_peers`, `below_peers`, `same_figure` or
          `above_offline`.
      - name: message
        data_type: varchar
        description: The reason, in figures.
      - *release
      - *platform_rankings_organization
      - *platform
      - *model
      - *scenario
      - *accelerator
      - *total_accelerators
      - name: ratio
        data_type: double
        description: The result's speed over that which it was compared with.
      - name: compared_result_id
        data_type: varchar
        description: The result that it was compared with; null for a median of peers.
      - *renames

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
    expect:
      rows:
        - {metric: A, status: meets, margin: 0}
        - {metric: B, status: misses, margin: -1}
        - {metric: C, status: unknown, margin: 4}
        - {metric: D, status: not_required, margin: null}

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
      - {input: ref('mlperf_price_matches'), rows: []}
      - {input: ref('mlperf_latency_checks'), rows: []}
      - {input: ref('mlperf_anomalies'), rows: []}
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
          result_id,system_id,round_order,result_value,division,accelerator,accelerator_kind,total_accelerators
          a,s,600,100,closed,X,single,8
          b,t,600,120,closed,X,single,8
          c,s,601,150,closed,X,single,8
          d,t,601,999,closed,X,single,8
      - input: ref('mlperf_standings')
        format: csv
        rows: |
          result_id,group_id,is_stricter_tier
          a,g,false
          b,g,false
          c,g,true
          d,changed,false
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
