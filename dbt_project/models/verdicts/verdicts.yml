models:
  - name: gpu_scores
    description: One row per GPU in a report, with recomputed scores and its verdict.
    data_tests:
      - unique_key:
          name: gpu_scores_key
          arguments: {columns: [report_id, gpu_uuid]}
    columns:
      - &report_id
        name: report_id
        data_type: varchar
        description: One run of a tool. The same bytes can be several runs, each with an id.
      - &hostname
        name: hostname
        data_type: varchar
        description: >-
          The host name: the one given on upload, else the report's, else that of its GPUs in
          another report.
      - &server_name
        name: server_name
        data_type: varchar
        description: >-
          The host name in lower case, with its domain if any report gives one, or `unnamed-...`
          where none is known. It identifies the server. Null for a run over several nodes.
      - &gpu_index
        name: gpu_index
        data_type: bigint
        description: The GPU's index in its server.
      - &gpu_uuid
        name: gpu_uuid
        data_type: varchar
        description: >-
          The GPU's UUID. Without one, its placeholder or its host and position: `gpu_id` tells such
          cards apart.
      - &accelerator
        name: accelerator
        data_type: varchar
        description: >-
          The chip under its canonical name; an unknown one keeps its spelling. Null for none or
          unstated.
      - &tool
        name: tool
        data_type: varchar
        description: "`burnin`, `gpu-burn`, `nccl-tests`, `nvidia-smi` or `dcgm`."
      - &tested_at
        name: tested_at
        data_type: timestamp
        description: When the test ran (UTC) or, if its date is absent or doubtful, when it arrived.
      - name: report_number
        data_type: bigint
        description: The report's place among all reports, oldest first.
      - name: is_counted
        data_type: boolean
        description: >-
          False for an early step of a ramp, whose failures count but which proves nothing.
      - name: synthetic_score
        data_type: double
        description: "Recomputed: the weighted sum of each precision's own rate."
      - name: mixed_score
        data_type: double
        description: "Recomputed: the weighted sum of the rates with all precisions at once."
      - name: compute_score
        data_type: double
        description: "Recomputed: synthetic plus 0.3 times mixed."
      - name: stability_score
        data_type: double
        description: >-
          Recomputed: 100 less 4 times clock and 2 times power variation, averaged over precisions.
      - name: thermal_sustain_score
        data_type: double
        description: "Recomputed: the percentage of the steady phase without thermal slowdown."
      - &composite_score
        name: composite_score
        data_type: double
        description: >-
          Recomputed: compute, discounted by thermal sustain and stability. Null for other tools.
      - name: reported_composite_score
        data_type: double
        description: The report's own composite score.
      - name: score_check
        data_type: varchar
        description: "`agrees`, `differs`, or why the reported scores cannot be checked."
      - &steady_temp_c
        name: steady_temp_c
        data_type: double
        description: Mean temperature under steady load, in °C.
      - name: steady_power_w
        data_type: double
        description: Mean power under steady load, in watts.
      - &power_limit_w
        name: power_limit_w
        data_type: double
        description: The power limit during the test, in watts.
      - &steady_clock_mhz
        name: steady_clock_mhz
        data_type: double
        description: Mean graphics clock under steady load, in MHz.
      - &min_share_of_peak_pct
        name: min_share_of_peak_pct
        data_type: double
        description: The lowest share of the datasheet peak over the GPU's precisions.
      - &verdict
        name: verdict
        data_type: varchar
        description: >-
          `pass`, `warn` or `fail`: the worst finding. What is untested is `warn`, never `pass`.
      - &rules_tripped
        name: rules_tripped
        data_type: varchar[]
        description: The rules that warn, fail or lack evidence.
      - &rules_judged
        name: rules_judged
        data_type: bigint
        description: How many rules had the evidence that they need.
      - &rules_not_judged
        name: rules_not_judged
        data_type: varchar[]
        description: The rules whose evidence is missing.
      - &gpu_id
        name: gpu_id
        data_type: varchar
        description: >-
          The card across reports and tools: its UUID if any tool gave one, else its server and
          position.
      - name: is_tested
        data_type: boolean
        description: True if the report is of a load test on this very card.
      - &judged_rules
        name: judged_rules
        data_type: varchar[]
        description: The rules that had the evidence that they need.

  - name: gpu_findings
    description: >-
      One row per rule that a GPU tripped or, with no `gpu_uuid`, that a server did, with the
      evidence and a remedy.
    data_tests:
      - unique_key:
          name: gpu_findings_key
          description: No finding is listed twice.
          arguments:
            columns: [server_name, report_id, gpu_id, rule, order_name, observed, expected]
    columns:
      - name: report_id
        data_type: varchar
        description: "The evidence, for `explain`: a report, a benchmark run or an upload."
      - *gpu_uuid
      - &rule
        name: rule
        data_type: varchar
        description: The rule, as in `gpu_rules`.
      - name: severity
        data_type: varchar
        description: "`warn` or `fail`."
      - &observed
        name: observed
        data_type: varchar
        description: What was measured, with its unit.
      - &expected
        name: expected
        data_type: varchar
        description: What the rule expects, and on what basis.
      - &message
        name: message
        data_type: varchar
        description: What it means, and the likely cause.
      - *hostname
      - *gpu_index
      - *tool
      - *tested_at
      - name: is_current
        data_type: boolean
        description: True for the present state, waived or not; false for history.
      - *server_name
      - &remedy
        name: remedy
        data_type: varchar
        description: >-
          `re-test`, `reset`, `reconfigure`, `reseat`, `fix the cooling`, `fix the power supply` or
          `replace`.
      - *gpu_id
      - &bus_id
        name: bus_id
        data_type: varchar
        description: The GPU's PCI address.
      - &vbios
        name: vbios
        data_type: varchar
        description: The GPU's firmware version.
      - &serial
        name: serial
        data_type: varchar
        description: The board's serial number, which two GPUs can share.
      - &order_name
        name: order_name
        data_type: varchar
        description: The order whose promise this is.
      - name: is_untested
        data_type: boolean
        description: True if evidence is missing, rather than bad.
      - &waived_by
        name: waived_by
        data_type: varchar
        description: "`allow_warn` or `expect_gpus`, if that option of `gpus --check` can waive it."
      - &dated_by
        name: dated_by
        data_type: varchar
        description: >-
          Where `tested_at` comes from: the `tool`; its `local_time`, in an unknown zone; the
          `user`; the `upload`; or the upload because the stated date is `doubtful`.
      - name: outcome
        data_type: varchar
        description: >-
          For a finding that has ended: the re-test that passed, or the GPU's replacement or
          removal. One that follows its GPU to another server has ended in the first.
      - name: outcome_report_id
        data_type: varchar
        description: The report that shows the outcome.
      - &topic
        name: topic
        data_type: varchar
        description: >-
          What the rule is about. A GPU's findings on one topic are one fault, with one remedy.
      - name: ended_by
        data_type: varchar
        description: The smallest test that can end it.
      - name: waiver_id
        data_type: varchar
        description: The waiver that covers it. `retract` takes it.
      - &waiver
        name: waiver
        data_type: varchar
        description: Who waived it, when and why.
      - name: term
        data_type: varchar
        description: What an order or a setting demands, if the rule judges that. Raising it ends a waiver.

  - name: gpu_checks
    description: >-
      The checklist: one row per server, GPU (or none) and rule. A server is accepted exactly when
      all of its rows are `pass` or `waived`.
    data_tests:
      - unique_key:
          name: gpu_checks_key
          arguments: {columns: [server_name, gpu_id, rule]}
      - every_row:
          name: gpu_checks_follow_the_rules
          description: Each row has a known outcome, and a rule that is in `gpu_rules`.
          arguments:
            conditions:
              - "outcome in ('pass', 'warn', 'fail', 'missing', 'waived')"
              - "topic is not null"
    columns: &check_columns
      - *server_name
      - *gpu_index
      - *rule
      - name: outcome
        data_type: varchar
        description: >-
          `pass`, `warn`, `fail`, `missing` or `waived`. Where several tests stand, the worst.
      - *observed
      - *expected
      - name: evidence_id
        data_type: varchar
        description: The report, benchmark run or upload, for `explain`.
      - *topic
      - *gpu_id
      - *order_name
      - *message
      - *remedy
      - *waived_by
      - *waiver

  - name: order_checks
    description: >-
      One row per order, server, GPU (or none) and rule that judges a promise. `gpu_checks` has the
      worst of a server's orders.
    data_tests:
      - unique_key:
          name: order_checks_key
          arguments: {columns: [order_name, server_name, gpu_id, rule]}
    columns: *check_columns

  - name: gpu_rules
    description: One row per rule of the checklist.
    data_tests:
      - unique_key:
          name: gpu_rules_key
          arguments: {columns: [rule]}
    columns:
      - name: rule
        data_type: varchar
        description: The rule's name.
      - name: description
        data_type: varchar
        description: When it passes, with the default settings.
      - name: remedy
        data_type: varchar
        description: The usual remedy. A finding's cause can call for another.
      - name: advice
        data_type: varchar
        description: What a finding says, unless it knows more.
      - *topic
      - name: scope
        data_type: varchar
        description: "`gpu` or `server`: what it is mostly judged for."
      - name: is_required
        data_type: boolean
        description: True if a server or GPU that it has not judged is `missing`.
      - name: is_lasting
        data_type: boolean
        description: True if a clean re-test turns a failure into `earlier_failure`.
      - name: may_allow_warn
        data_type: boolean
        description: True if `--allow-warn` lets its warnings pass.
      - name: is_headline
        data_type: boolean
        description: True if a sheet that is cut to fit a terminal keeps it, even when it passes.
      - name: position
        data_type: bigint
        description: Its place in the checklist.
      - name: is_high_bad
        data_type: boolean
        description: True if, of several GPUs, the one with the highest figure is the worst.

  - name: gpu_retractions
    description: One row per retraction that is in force, and server whose evidence it withdrew.
    config: {meta: {dagster: {group: 8_data_quality}}}
    data_tests:
      - unique_key:
          name: gpu_retractions_key
          arguments: {columns: [server_name, target_id, retracted_at]}
    columns:
      - *server_name
      - name: target_id
        data_type: varchar
        description: The upload, report or run that was withdrawn.
      - name: file_name
        data_type: varchar
        description: The file that holds it.
      - name: reason
        data_type: varchar
        description: Why it was withdrawn.
      - name: retracted_at
        data_type: timestamp
        description: When it was withdrawn (UTC).

  - name: gpu_history
    description: One row per counted run of each GPU and tool.
    data_tests:
      - unique_key:
          name: gpu_history_key
          description: No two rows share gpu_id, tool, run_number.
          arguments: {columns: [gpu_id, tool, run_number]}
    columns:
      - *gpu_uuid
      - *tool
      - name: run_number
        data_type: bigint
        description: The run's place among this GPU's runs of this tool, from 1.
      - name: is_latest
        data_type: boolean
        description: True for this GPU's latest run of this tool.
      - *report_id
      - *tested_at
      - *server_name
      - *gpu_index
      - *verdict
      - *composite_score
      - *steady_temp_c
      - name: change_since_first_pct
        data_type: double
        description: >-
          The change of the precision that has fared worst since the first comparable run.
      - *gpu_id

  - name: gpu_states
    description: One row per GPU, with its open findings and its latest load test.
    data_tests:
      - unique_key:
          name: gpu_states_key
          arguments: {columns: [gpu_id]}
    columns:
      - *gpu_uuid
      - *server_name
      - *hostname
      - *gpu_index
      - *accelerator
      - name: is_installed
        data_type: boolean
        description: >-
          False once a later report of the whole server lacks it, or a new card has its slot.
      - *verdict
      - *rules_tripped
      - *rules_not_judged
      - *rules_judged
      - *composite_score
      - *steady_temp_c
      - *steady_clock_mhz
      - *min_share_of_peak_pct
      - &tools
        name: tools
        data_type: varchar[]
        description: The tools that have tested it.
      - name: report_ids
        data_type: varchar[]
        description: The latest report of each tool.
      - *tested_at
      - *gpu_id
      - *bus_id
      - *vbios
      - *serial
      - name: steady_power_w
        data_type: double
        description: Mean power under steady load, in watts.
      - *power_limit_w
      - name: proof_report_id
        data_type: varchar
        description: Its latest load test in this server that is long enough. Null if there is none.
      - name: proven_at
        data_type: timestamp
        description: When it last worked there, by a date that is not doubtful (UTC).
      - *judged_rules
      - &rules_waived
        name: rules_waived
        data_type: varchar[]
        description: The rules that a person has waived.

  - name: gpu_servers
    description: >-
      One row per server that was tested, ordered or named by an unread file, with the verdict
      that its checks give.
    data_tests:
      - unique_key:
          name: gpu_servers_key
          arguments: {columns: [server_name]}
      - every_row:
          name: gpu_servers_pass_on_proof
          description: >-
            A server passes only with GPUs that are all proven, unless a person waived that.
          arguments:
            conditions:
              - "(verdict = 'pass') = (status = 'accepted') or status = 'retired'"
              - "verdict <> 'pass' or rules_waived <> [] or (gpus > 0 and untested_gpus = 0)"
              - "verdict = 'fail' or failing_gpus = 0"
    columns:
      - *server_name
      - *hostname
      - name: server_model
        data_type: varchar
        description: The server's model, as the report states it.
      - *accelerator
      - name: gpus_in_latest_report
        data_type: bigint
        description: The GPUs in the server's latest burn-in report or gpu-burn log.
      - name: busbw_gb_per_s
        data_type: double
        description: >-
          All-reduce bus bandwidth in GB/s. For a report: its maximum, or a log's largest message.
      - *tools
      - name: reports
        data_type: bigint
        description: The server's counted reports.
      - *tested_at
      - *verdict
      - name: gpus
        data_type: bigint
        description: The number of GPUs; for a server, those installed now.
      - name: failing_gpus
        data_type: bigint
        description: Installed GPUs whose verdict is `fail`.
      - name: warning_gpus
        data_type: bigint
        description: Installed GPUs whose verdict is `warn`.
      - *rules_tripped
      - *rules_not_judged
      - *rules_judged
      - name: oldest_gpu_test_at
        data_type: timestamp
        description: >-
          The latest load test of the installed GPU that has gone longest without one (UTC). Null if
          a GPU has none, or only one with a doubtful date.
      - name: status
        data_type: varchar
        description: >-
          `accepted`; `refused`; `untested`, if nothing is wrong but missing evidence; or `retired`.
          It knows no expiry: see `expires_at`.
      - name: objections
        data_type: struct(rule varchar, reason varchar, waived_by varchar, order_name varchar)[]
        description: >-
          Why it is not accepted, by rule, with the option of `gpus --check` that can waive each.
      - name: caveats
        data_type: varchar[]
        description: Each waiver that is in force, with who gave it and why.
      - name: order_names
        data_type: varchar[]
        description: The orders that name it.
      - name: gpus_expected
        data_type: bigint
        description: >-
          The GPUs that it should have: as ordered, else the most that any report showed.
      - name: untested_gpus
        data_type: bigint
        description: Installed GPUs without complete evidence of work.
      - *dated_by
      - name: driver_version
        data_type: varchar
        description: The driver's version, where a report states it.
      - name: kernel_version
        data_type: varchar
        description: The kernel's release, where the kit recorded it.
      - name: machine_id
        data_type: varchar
        description: The firmware's id of the machine, else the installation's, as the kit saw it.
      - name: notes
        data_type: varchar[]
        description: What was not checked, such as a step of the kit that was unavailable.
      - *rules_waived
      - name: former_names
        data_type: varchar[]
        description: The names under which its cards were tested before it was renamed.
      - name: retired_at
        data_type: timestamp
        description: When it was taken out of service (UTC). Null while it is in service.
      - name: expires_at
        data_type: timestamp
        description: >-
          When its tests become too old (UTC), if `gpu.retest_after_days` is set. The macro `gate`
          compares it with `as_of`.
      - name: to_watch
        data_type: varchar[]
        description: Steady drifts in its GPUs' speed or temperature. They hold nothing back.
