models:
  - name: training_ranking
    description: >-
      Training results, fastest first, ranked within one benchmark and accelerator count. By default:
      official, closed and available, of every followed round. A null argument filters nothing.
