sources:
  - name: gpu_tests
    description: >-
      Uploaded burn-in reports, kernel logs, the output of NVIDIA's and AMD's test tools, and the
      `[gpu]` settings.
    config:
      meta: {external_location: "staged/gpu_tests/{name}.parquet"}
    tables:
      - name: arrivals
      - name: retractions
      - name: files
      - name: rejections
      - name: gpu_reports
      - name: gpu_devices
      - name: gpu_phases
      - name: gpu_mixed_results
      - name: gpu_allreduce_sizes
      - name: gpu_nodes
      - name: gpu_untied_results
      - name: gpu_inventory
      - name: gpu_dcgm_results
      - name: gpu_kernel_errors
      - name: gpu_nvlinks
      - name: gpu_ports
      - name: gpu_kit_steps
      - name: gpu_kit_outputs
      - name: gpu_bus_gpus
      - name: gpu_thresholds
      - name: unread_files
      - name: waivers
      - name: retirements
      - name: signoffs

models:
  - name: stg_gpu_tests__listed_gpus
    description: >-
      One row per file, run and GPU. A UUID or serial that is masked or repeated is left out.

  - name: stg_gpu_tests__sightings
    description: One row per arrival of a file and run in it, with the test that it shows.

  - name: stg_gpu_tests__runs
    description: One row per test that is not retracted, however often it was uploaded.

  - name: stg_gpu_tests__thresholds
    description: The `[gpu]` settings, as one row.

  - name: stg_gpu_tests__unread_files
    description: One row per upload that is not read in full, and host that it may be about.

  - name: stg_gpu_tests__retirements
    description: One row per time that a server was taken out of service.

  - name: stg_gpu_tests__waivers
    description: One row per waiver and finding that it covers.

  - name: stg_gpu_tests__devices
    description: One row per test and GPU, with what identifies it.
  - name: stg_gpu_tests__device_readings
    description: One row per test and GPU, with all else that was read of it.

  - name: stg_gpu_tests__phases
    description: One row per test and phase of a GPU.

  - name: stg_gpu_tests__mixed_results
    description: One row per test and kernel of a GPU's mixed phase.

  - name: stg_gpu_tests__allreduce_sizes
    description: One row per test and message size of an all-reduce.

  - name: stg_gpu_tests__nodes
    description: One row per test and server, where it ran over several.

  - name: stg_gpu_tests__untied_results
    description: One row per test and GPU whose card the log does not show.

  - name: stg_gpu_tests__inventory
    description: One row per test and GPU in an inventory.

  - name: stg_gpu_tests__dcgm_results
    description: One row per test and result of DCGM.

  - name: stg_gpu_tests__kernel_errors
    description: One row per kernel log, part and kind of error.

  - name: stg_gpu_tests__nvlinks
    description: One row per listing of NVLinks and GPU.

  - name: stg_gpu_tests__ports
    description: One row per listing of network ports and port.

  - name: stg_gpu_tests__kit_steps
    description: One row per manifest of the kit and command in it.

  - name: stg_gpu_tests__kit_outputs
    description: One row per file that a step of the kit wrote.

  - name: stg_gpu_tests__bus_gpus
    description: One row per GPU that a run of the kit saw on the PCI bus.

  - name: stg_gpu_tests__signoffs
    description: One row per signature and server, as it was then.
