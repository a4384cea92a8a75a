sources:
  - name: serving
    description: Uploaded runs of the serving benchmarks of vLLM, SGLang, GuideLLM and AIPerf.
    config:
      meta: {external_location: "staged/serving/{name}.parquet"}
    tables:
      - name: arrivals
      - name: retractions
      - name: files
      - name: rejections
      - name: serving_results
      - name: serving_companions

models:
  - name: stg_serving__uploads
    description: One row per upload of serving runs, read or not.

  - name: stg_serving__results
    description: One row per serving run in an upload. A latency that was not measured is null.
