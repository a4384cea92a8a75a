models:
  - name: int_training__folders
    description: >-
      One row per commit and folder of logs, with its system, its benchmark's rules and its scaling.

  - name: int_training__runs
    description: >-
      One row per commit and log: its time, why it failed, whether it counts, and its energy.
