sources:
  - name: inferencex
    description: The responses fetched from InferenceX, by SemiAnalysis.
    config:
      meta: {external_location: "staged/inferencex/{name}.parquet"}
    tables:
      - name: revisions
      - name: points
      - name: rejections

  - name: inferencex_saved
    description: The responses of InferenceX that users have saved and added.
    config:
      meta: {external_location: "staged/inferencex_saved/{name}.parquet"}
    tables:
      - name: arrivals
      - name: retractions
      - name: files
      - name: rejections
      - name: points

models:
  - name: stg_inferencex__arrivals
    description: One row each time a response was fetched anew, and one for each saved one in force.

  - name: stg_inferencex__points
    description: One row per valid row of each response, by whichever route it came.

  - name: stg_inferencex__rejections
    description: The rows of each model's last fetched response that could not be read.
