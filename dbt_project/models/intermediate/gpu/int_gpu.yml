models:
  - name: int_gpu__accelerator_names
    description: >-
      One row per accelerator spelling in GPU evidence, with the name that the marts use for it.

  - name: int_gpu__placements
    description: One row per report and server that took part in it.

  - name: int_gpu__listings
    description: One row per report, with the GPUs and chips that it lists.

  - name: int_gpu__machines
    description: One row per report and server, with what shows that it is from that machine.

  - name: int_gpu__timings
    description: One row per report and server, with when it can have run, and its place in the order.

  - name: int_gpu__timeline
    description: One row per report and server, in order, with whether it lists all of its GPUs.

  - name: int_gpu__copies
    description: One row per load test whose very serials or rates count for another server.

  - name: int_gpu__kit_steps
    description: One row per step of the kit, with what its manifest and its file say of it.

  - name: int_gpu__namesakes
    description: One row per report of the kit whose host name is also another machine's.

  - name: int_gpu__chips
    description: One row per report and GPU, and one for the report, with its chip.

  - name: int_gpu__bus_counts
    description: One row per run of the kit, with the GPUs on the PCI bus that no tool lists.

  - name: int_gpu__notes
    description: One row per server and thing that was not checked on it.

  - name: int_gpu__reports
    description: One row per GPU report in force.

  - name: int_gpu__devices
    description: One row per GPU in a report, with the card that it is across tools.

  - name: int_gpu__phases
    description: One row per GPU in a report and telemetry phase.

  - name: int_gpu__mixed_results
    description: One row per GPU in a report and kernel of the mixed phase.

  - name: int_gpu__scores
    description: One row per GPU in a report, with its recomputed scores.

  - name: int_gpu__rates
    description: >-
      One row per report, GPU and precision with a rate, with the setup that it compares within.

  - name: int_gpu__host_rates
    description: "One row per setup, precision and server: the median of its latest run."

  - name: int_gpu__compared_rates
    description: One row per GPU in a report and precision, with the rates that it is compared to.

  - name: int_gpu__roster
    description: "One row per card: where it is, and whether it is still installed."

  - name: int_gpu__hosts
    description: "One row per server with a report: its chip, and the GPUs that it has and has had."

  - name: int_gpu__readings
    description: One row per GPU in a report, with all that was read of it, whatever the tool.

  - name: int_gpu__loads
    description: One row per card, with how long it must work and its best test in its server.

  - name: int_gpu__allreduces
    description: One row per all-reduce, with what it covers and what it can be held to.

  - name: int_gpu__addresses
    description: One row per card, with the PCI address of its slot.

  - name: int_gpu__fabric_runs
    description: One row per all-reduce between nodes that stands, with its floor and its pace.

  - name: int_gpu__retirements
    description: One row per server that is out of service.

  - name: int_gpu__trends
    description: One row per installed card and setup, with how its speed and temperature have moved.
