models:
  - name: accelerators
    description: >-
      One row per known chip, with dense datasheet peaks per GPU. Null is unsupported, not found or
      disputed.
    data_tests:
      - unique_key: {name: accelerators_key, arguments: {columns: [accelerator]}}
    columns:
      - name: source
        description: Where the figures come from.
      - name: notes
        description: Caveats on the figures.

  - name: accelerator_aliases
    description: One row per other spelling of a chip.

  - name: accelerator_names
    description: >-
      One row per accelerator spelling in any source, with the name that the marts use for it.
    data_tests:
      - unique_key: {name: accelerator_names_key, arguments: {columns: [name]}}

  - name: models
    description: One row per known benchmark model.
    data_tests:
      - unique_key: {name: models_key, arguments: {columns: [model]}}

  - name: model_aliases
    description: One row per other spelling of a model. `*` matches any text.

  - name: releases
    description: One row per official MLPerf Inference round.
    data_tests:
      - unique_key: {name: releases_key, arguments: {columns: [release]}}

  - name: benchmark_versions
    description: >-
      One row per round and benchmark. Rounds compare only where `unchanged_since` is equal.
    data_tests:
      - unique_key: {name: benchmark_versions_key, arguments: {columns: [release, model]}}

  - name: accuracy_targets
    description: One row per round, benchmark, scenario (`*` for all) and accuracy metric.
    columns:
      - name: release
        description: The MLPerf round.
      - name: source
        description: The commit of mlcommons/inference that gave the value.
      - name: required
        description: False for a metric that need not be reported.

  - name: latency_limits
    description: One row per round, benchmark, scenario and latency metric.
    columns:
      - name: release
        description: The MLPerf round.
      - name: source
        description: The commit of mlcommons/inference that gave the value.

  - name: interconnect_marks
    description: One row per chip and GPU count for which operators publish an all-reduce pass mark.
    columns:
      - name: source
        description: Who uses the mark.

  - name: prices
    description: One row per uploaded price or declared power, of a system or a chip.
    columns:
      - name: source
        description: Where the price or watts come from, as its uploader stated it.
