models:
  - name: curve_points
    description: >-
      One row per measured point that a plan could be sized on: your own serving runs, and those of
      InferenceX (by SemiAnalysis, Apache-2.0), in one shape.
    data_tests:
      - unique_key:
          name: curve_points_key
          arguments: {columns: [point_id]}
    columns:
      - name: curve_id
        data_type: varchar
        description: Shared by the points of one model, pair of lengths and setup.
      - name: basis
        data_type: varchar
        description: "`own runs` or `inferencex`."
      - name: model
        data_type: varchar
        description: The model, as its source names it.
      - name: model_key
        data_type: varchar
        description: "What models are matched by: the name without its path, tuning and precision."
      - name: model_alias
        data_type: varchar
        description: InferenceX's key for the model.
      - name: accelerator
        data_type: varchar
        description: The chip.
      - name: accelerators
        data_type: integer
        description: The GPUs of one replica.
      - name: precision
        data_type: varchar
        description: Of the weights, if stated. `nvfp4` and `mxfp4` are `fp4`.
      - name: software
        data_type: varchar
        description: The server's software or, where a run does not name it, the client.
      - name: is_ordinary
        data_type: boolean
        description: Your own setup, or a public one within one server and without speculation.
      - name: input_tokens
        data_type: bigint
        description: The curve's mean prompt length.
      - name: output_tokens
        data_type: bigint
        description: The curve's mean output length.
      - name: point_id
        data_type: varchar
        description: The run's or the InferenceX point's id, which `explain` takes.
      - name: concurrency
        data_type: bigint
        description: Requests in flight. Under a fixed request rate it is derived from the latency.
      - name: tokens_per_s_per_user
        data_type: double
        description: 1000 / median_tpot_ms.
      - name: median_ttft_ms
        data_type: double
        description: The median time to the first token.
      - name: median_tpot_ms
        data_type: double
        description: The median time per output token.
      - name: output_tokens_per_s
        data_type: double
        description: Of one replica.
      - name: measured_on
        data_type: date
        description: Null if the run states no credible date.
      - name: caveats
        data_type: varchar[]
        description: What to know before relying on it.
      - name: left_out_as
        data_type: varchar
        description: Why no plan uses it. Null if it counts.
