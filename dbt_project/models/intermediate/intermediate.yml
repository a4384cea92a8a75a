models:
  - name: int_model_names
    description: One row per model spelling in any source that maps to a known model.

  - name: int_mlperf__rows
    description: >-
      One row per result of each fetched commit, under canonical model and scenario names.

  - name: int_mlperf__logs
    description: One row per performance log of each result, with the result that it gives.

  - name: int_mlperf__power
    description: One row per result whose power can be recomputed from its samples.

  - name: int_mlperf__accuracy
    description: One row per result and accuracy target, with the value in its accuracy.txt.

  - name: int_mlperf__completed_rows
    description: >-
      One row per result of each fetched commit, with derived rows filled in from their logs.

  - name: int_mlperf__price_matches
    description: One row per result and price row that applies to its system.

  - name: int_saib__llm_sightings
    description: One row per SAIB LLM row in an upload, with the run that it shows.

  - name: int_gpu__rates
    description: >-
      One row per report, GPU and precision with a rate, with the setup that it compares within.

  - name: int_gpu__host_rates
    description: >-
      One row per setup, precision and server: the median of its latest run.

  - name: int_gpu__scores
    description: One row per GPU in a report, with its recomputed scores and steady telemetry.

  - name: int_gpu__judgements
    description: One row per report, GPU (null for the server) and rule that could be judged.

  - name: int_gpu__server_judgements
    description: >-
      One row per server, tool and server-wide rule: its latest judgement.

  - name: int_rule__behind_siblings
    description: Judges each GPU against the other GPUs of its model in the same report.

  - name: int_rule__behind_fleet
    description: Judges each GPU against other hosts' latest comparable runs.

  - name: int_rule__degraded
    description: Judges each GPU against its own first comparable run.

  - name: int_rule__thermal_limit
    description: Judges whether each GPU sat at its temperature limit with a low clock.

  - name: int_rule__hardware_slowdown
    description: Judges each GPU's hardware thermal and power-brake counters.

  - name: int_rule__uncorrected_ecc
    description: Judges each GPU's uncorrected memory errors.

  - name: int_rule__tool_failed
    description: Passes on the tool's own verdict on each GPU and server.

  - name: int_rule__configuration
    description: Judges each GPU's power limit and clock locks, and each server's VBIOS versions.

  - name: int_rule__score_mismatch
    description: Judges each checkable reported score against the recomputed one.

  - name: int_rule__slow_interconnect
    description: Judges each server's all-reduce bandwidth.

  - name: int_rule__host_identity
    description: Judges whether a host name still stands for the same machine.

  - name: int_rule__incomplete_ramp
    description: Judges whether the last step of each ramp has arrived.
