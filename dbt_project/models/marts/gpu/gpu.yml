models:
  - name: gpu_reports
    description: One row per burn-in report, gpu-burn log or nccl-tests log.
    data_tests:
      - unique_key: {name: gpu_reports_key, arguments: {columns: [report_id]}}

  - name: gpu_devices
    description: >-
      One row per GPU in a report: identity, limits, counters and reported scores.
    data_tests:
      - unique_key: {name: gpu_devices_key, arguments: {columns: [report_id, gpu_uuid]}}

  - name: gpu_phases
    description: One row per GPU in a report and telemetry phase. A phase without samples is null.

  - name: gpu_mixed_results
    description: >-
      One row per GPU in a report and kernel of the phase in which all precisions share the GPU.
    columns:
      - name: notes
        description: The tool's remark on the kernel.

  - name: gpu_allreduce_sizes
    description: One row per message size in an nccl-tests log.

  - name: gpu_rates
    description: >-
      One row per GPU in a report and precision: its rate beside its siblings', the fleet's, its
      first and the peak.
    data_tests:
      - unique_key: {name: gpu_rates_key, arguments: {columns: [report_id, gpu_uuid, precision]}}

  - name: gpu_fleet_baselines
    description: One row per comparable setup and precision, over each server's latest run.
    data_tests:
      - unique_key: {name: gpu_fleet_baselines_key, arguments: {columns: [setup_id, precision]}}

  - name: gpu_scores
    description: One row per GPU in a report, with recomputed scores and its verdict.
    data_tests:
      - unique_key: {name: gpu_scores_key, arguments: {columns: [report_id, gpu_uuid]}}

  - name: gpu_findings
    description: >-
      One row per rule that a GPU tripped in a report or, with no `gpu_uuid`, that a server did.
    data_tests:
      - unique_key: {name: gpu_findings_key, arguments: {columns: [report_id, gpu_uuid, rule]}}

  - name: gpu_history
    description: One row per counted run of each GPU and tool.
    data_tests:
      - unique_key: {name: gpu_history_key, arguments: {columns: [gpu_uuid, tool, run_number]}}

  - name: gpu_states
    description: >-
      One row per GPU: the worst of each tool's latest run.
    data_tests:
      - unique_key: {name: gpu_states_key, arguments: {columns: [gpu_uuid]}}

  - name: gpu_servers
    description: >-
      One row per server: the verdict on the GPUs installed now and on the server as a whole.
    data_tests:
      - unique_key: {name: gpu_servers_key, arguments: {columns: [server_name]}}
