models:
  - name: int_gpu__accelerator_names
    description: >-
      One row per accelerator spelling in GPU evidence, with the name that the marts use for it.

  - name: int_gpu__placements
    description: One row per report and server that took part in it.

  - name: int_gpu__timeline
    description: >-
      One row per report and server: when it can have run, whether it shows that server's chip, and
      whether it lists all of its GPUs.

  - name: int_gpu__reports
    description: One row per GPU report in force.

  - name: int_gpu__devices
    description: One row per GPU in a report, with the card that it is across tools.

  - name: int_gpu__phases
    description: One row per GPU in a report and telemetry phase.

  - name: int_gpu__mixed_results
    description: One row per GPU in a report and kernel of the mixed phase.

  - name: int_gpu__scores
    description: One row per GPU in a report, with its recomputed scores and steady telemetry.

  - name: int_gpu__rates
    description: >-
      One row per report, GPU and precision with a rate, with the setup that it compares within.

  - name: int_gpu__host_rates
    description: >-
      One row per setup, precision and server: the median of its latest run.

  - name: int_gpu__compared_rates
    description: One row per GPU in a report and precision, with the rates that it is compared to.

  - name: int_gpu__roster
    description: >-
      One row per card: where it is, whether it is still installed, and its proof of work.

  - name: int_gpu__hosts
    description: >-
      One row per server with a report: its chip, and the GPUs that it has and has had.

  - name: int_gpu__judgements
    description: One row per report, GPU (null for the server) and rule that could be judged.

  - name: int_gpu__report_findings
    description: One row per finding of a report and server, with whether it still stands.

  - name: int_gpu__findings
    description: One row per finding from any source, and per promise of an order that is met.

  - name: int_rule__work
    description: Judges whether each GPU in a load test did work, and was measured in full.

  - name: int_rule__speed
    description: >-
      Judges each GPU's rates against its siblings, the fleet, its first run and the peak.

  - name: int_rule__gpu_health
    description: Judges each GPU's status, memory errors, slowdowns, heat and settings.

  - name: int_rule__score_mismatch
    description: Judges each checkable reported score against the recomputed one.

  - name: int_rule__server
    description: Judges what a report says of its server as a whole.

  - name: int_rule__interconnect
    description: Judges each all-reduce against the pass marks and the fleet.

  - name: int_rule__proof
    description: >-
      Finds what a server's record lacks: a GPU, a test, a clean history or a readable upload.

  - name: int_rule__order
    description: Judges each server against what was ordered.
