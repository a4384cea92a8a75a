sources:
  - name: mlperf
    description: Every stored revision of the configured MLPerf releases, parsed and validated.
    config:
      meta: {external_location: "staged/mlperf/{name}.parquet"}
    tables:
      - name: revisions
      - name: summary_rows
      - name: tree_files
      - name: performance_logs
      - name: accuracy_values
      - name: power_samples
      - name: json_fields
      - name: files
      - name: rejections

  - name: uploads
    description: How each upload arrived, and what could not be read of it.
    config: &staged_uploads
      meta: {external_location: "staged/uploads/{name}.parquet"}
    tables:
      - name: arrivals
      - name: retractions
      - name: files
      - name: rejections

  - name: saib
    description: Uploaded SAIB results.
    config: *staged_uploads
    tables:
      - name: saib_llm_rows
      - name: saib_vision_rows

  - name: burnin
    description: Uploaded burn-in reports, gpu-burn logs and nccl-tests logs, and the `[gpu]` settings.
    config: *staged_uploads
    tables:
      - name: gpu_reports
      - name: gpu_devices
      - name: gpu_phases
      - name: gpu_mixed_results
      - name: gpu_allreduce_sizes
      - name: gpu_thresholds

  - name: reference
    description: Uploaded prices, and uploaded rows that extend the seeds.
    config: *staged_uploads
    tables:
      - name: prices
      - name: accelerators
      - name: accelerator_aliases
      - name: models
      - name: model_aliases
      - name: releases
      - name: benchmark_versions
      - name: accuracy_targets
      - name: latency_limits
      - name: interconnect_marks
