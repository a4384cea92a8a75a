models:
  - name: serving_curves
    description: >-
      The measured points of each comparable group and hardware: serving_runs with meets_limits,
      is_best (the most throughput within the limits, which bound the median unless p99),
      is_on_frontier (no other point is as fast both per user and in all), the rank of the best
      points by throughput per accelerator, and group_title. A burst is best, or on the frontier,
      only if its hardware has no steady run, and ranks last. A server narrows it to that one's runs.
      Hardware without an hourly price of your own has the market's rent.

  - name: curve_rates
    description: >-
      For each of `[(model, 'IN/OUT', max_tpot_ms), ...]`, every curve of that model, with the `rate`
      of one replica within the limits and the one or two `points` that it lies on or between. The
      rate is null if the curve has other lengths, or no point that meets the limits.

  - name: curve_advice
    description: >-
      For the same needs, what stands in the way of a good answer, and the `loads` to measure.

  - name: public_curves
    description: >-
      Each chip's and precision's frontier among the points of InferenceX (by SemiAnalysis,
      Apache-2.0) that a plan uses by default, with their cost, is_best within the limits, and the
      group_ids of your own runs of that model and those lengths.

  - name: curve_models
    description: The names in curve_points of the model that a name stands for.
