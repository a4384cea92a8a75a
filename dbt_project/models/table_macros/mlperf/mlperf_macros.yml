models:
  - name: leaders
    description: >-
      Official, closed, available results for one model and scenario, best first in each comparable
      group.

  - name: result_files
    description: The stored files behind one MLPerf result.

  - name: ranked_results
    description: >-
      The ranking behind `rank`, `leaders`, `plan` and the report. By default: official, closed,
      available results that no later round supersedes, ranked in each comparable group. A null
      argument filters nothing.

  - name: best_per_chip
    description: >-
      Each chip's best result for one model and scenario: per accelerator, or the lowest latency.

  - name: plan_options
    description: >-
      One row per model, scenario, chip and system size: the median and range of its newest round,
      with the price and power of one system. Results that fail a check are left out
      (`flagged_results`), as are doubted ones where there are others (`doubted_left_out`). With
      `curve_needs`, as `curve_rates` takes them, one row per curve and server size instead.

  - name: plan
    description: >-
      How many systems of each chip and size give a throughput, if replicas add up, and what owning,
      leasing and renting them cost. For several workloads, give `needs := [(model, scenario,
      throughput), ...]` in place of the first three arguments. Lengths such as `8192/1024` in place
      of a scenario size on measured curves. Within the power limit, the cheapest known way comes
      first. Not verified by MLCommons.

  - name: chips_without_results
    description: The chips with MLPerf results or a price that a plan cannot size, and why.

  - name: scenario_limits
    description: The 99th-percentile latency limits that define a scenario, in each release.

  - name: round_leaders
    description: >-
      One release's best closed results for each model and scenario, in total and per accelerator.

  - name: round_gains
    description: >-
      One release's gains on the same hardware, largest first. A run has a row in each accuracy tier
      that it stands in; leave out `is_repeat` to count it once.
