models:
  - name: serving_curves
    description: >-
      The measured points of each comparable group and hardware: serving_runs with meets_limits,
      is_best (the most throughput within the limits, which bound the median unless p99),
      is_on_frontier (no other point is as fast both per user and in all), the rank of the best
      points by throughput per accelerator, and group_title. A burst is best, or on the frontier,
      only if its hardware has no steady run, and ranks last. A server narrows it to that one's runs.
      Hardware without an hourly price of your own has the market's rent.
