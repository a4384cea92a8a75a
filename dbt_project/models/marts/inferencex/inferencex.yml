models:
  - name: inferencex_points
    description: >-
      One row per point of the current response of each model: one serving setup at one load. Measured
      by InferenceX, by SemiAnalysis (https://inferencex.semianalysis.com), under Apache-2.0.
    data_tests:
      - unique_key:
          name: inferencex_points_key
          arguments: {columns: [point_id]}
    columns:
      - &point_id
        name: point_id
        data_type: varchar
        description: >-
          The id that `explain` takes: one curve at one concurrency, in any response.
      - &model
        name: model
        data_type: varchar
        description: InferenceX's key for the model, such as `dsr1`.
      - &model_name
        name: model_name
        data_type: varchar
        description: The model as a hub names it. An unknown one keeps its key.
      - &accelerator
        name: accelerator
        data_type: varchar
        description: The chip under its canonical name. An unknown one keeps InferenceX's.
      - &accelerators
        name: accelerators
        data_type: bigint
        description: All GPUs of the deployment, corrected where the stated counts are wrong.
      - &precision
        name: precision
        data_type: varchar
        description: Of the weights, such as `fp8`.
      - &framework
        name: framework
        data_type: varchar
        description: The serving software, such as `sglang`.
      - &image
        name: image
        data_type: varchar
        description: Its container image.
      - &spec_method
        name: spec_method
        data_type: varchar
        description: The method of speculative decoding, or `none`.
      - &is_speculative
        name: is_speculative
        data_type: boolean
        description: It decodes speculatively. Null if the row does not say.
      - &is_disaggregated
        name: is_disaggregated
        data_type: boolean
        description: Prompts and generation run on separate GPUs.
      - &is_multinode
        name: is_multinode
        data_type: boolean
        description: The deployment spans servers, by its own word or by having over 8 GPUs.
      - &layout
        name: layout
        data_type: varchar
        description: >-
          Tensor (`tp`) and expert (`ep`) parallelism, data-parallel attention (`dpa`) and the number of
          workers (`x`). If disaggregated, the GPUs of each side too.
      - &curve_id
        name: curve_id
        data_type: varchar
        description: >-
          Shared by the points of one model, chip, framework, precision, speculation, layout, kind of
          load and pair of lengths.
      - &input_tokens
        name: input_tokens
        data_type: bigint
        description: The mean prompt, which is 90% of the stated one. Null without fixed lengths.
      - &output_tokens
        name: output_tokens
        data_type: bigint
        description: The mean output, likewise.
      - &stated_input_tokens
        name: stated_input_tokens
        data_type: bigint
        description: The longest prompt, by which InferenceX names the load.
      - &stated_output_tokens
        name: stated_output_tokens
        data_type: bigint
        description: The longest output.
      - &concurrency
        name: concurrency
        data_type: bigint
        description: Requests at once, over the whole deployment.
      - &tokens_per_s_per_user
        name: tokens_per_s_per_user
        data_type: double
        description: One over the median time per output token. It leaves out the wait for the first.
      - &median_ttft_ms
        name: median_ttft_ms
        data_type: double
        description: The median time to the first token, in milliseconds.
      - &p99_ttft_ms
        name: p99_ttft_ms
        data_type: double
        description: Its 99th percentile, in milliseconds.
      - &median_tpot_ms
        name: median_tpot_ms
        data_type: double
        description: The median time per output token, in milliseconds.
      - &p99_tpot_ms
        name: p99_tpot_ms
        data_type: double
        description: Its 99th percentile, in milliseconds.
      - &output_tokens_per_s_per_gpu
        name: output_tokens_per_s_per_gpu
        data_type: double
        description: Over all GPUs of the deployment. Null without fixed lengths.
      - &total_tokens_per_s_per_gpu
        name: total_tokens_per_s_per_gpu
        data_type: double
        description: Input plus output tokens, over all GPUs.
      - &agentic_tokens_per_s_per_user
        name: agentic_tokens_per_s_per_user
        data_type: double
        description: >-
          For an agentic point, the speed by which InferenceX rates it: one over the 90th percentile of
          the time between tokens.
      - &measured_on
        name: measured_on
        data_type: date
        description: The day of the run. It differs between the curves of one response.
      - &run_url
        name: run_url
        data_type: varchar
        description: The address of the run.
      - &doubt
        name: doubt
        data_type: varchar
        description: Why no plan should rest on the point. Null if nothing speaks against it.
      - &is_agentic
        name: is_agentic
        data_type: boolean
        description: Its load replays coding sessions, and compares with no fixed lengths.
      - &has_fixed_lengths
        name: has_fixed_lengths
        data_type: boolean
        description: Its load is of known lengths, so plans may use it if it has no doubt.
      - &origin
        name: origin
        data_type: varchar
        description: The address that the response was fetched from, or the saved file's name.
      - &upload_id
        name: upload_id
        data_type: varchar
        description: The id that `retract` takes, if the response was added as a file.
      - &received_at
        name: received_at
        data_type: timestamp
        description: When the response was recorded, in UTC.
      - &sha256
        name: sha256
        data_type: varchar
        description: The SHA-256 of the response, which is also a fetched one's revision.
      - &source_row
        name: source_row
        data_type: bigint
        description: The row's place in the response, from 1.

  - name: inferencex_point_history
    description: >-
      One row per measurement of a point in any response in force, with the current or else the last
      response that has it. Measured by InferenceX, by SemiAnalysis
      (https://inferencex.semianalysis.com), under Apache-2.0.
    data_tests:
      - unique_key:
          name: inferencex_point_history_key
          arguments: {columns: [point_id, sha256, source_row]}
    columns:
      - *point_id
      - *model
      - *model_name
      - *accelerator
      - *accelerators
      - *precision
      - *framework
      - *image
      - *spec_method
      - *is_speculative
      - *is_disaggregated
      - *is_multinode
      - *layout
      - *curve_id
      - *input_tokens
      - *output_tokens
      - *stated_input_tokens
      - *stated_output_tokens
      - *concurrency
      - *tokens_per_s_per_user
      - *median_ttft_ms
      - *p99_ttft_ms
      - *median_tpot_ms
      - *p99_tpot_ms
      - *output_tokens_per_s_per_gpu
      - *total_tokens_per_s_per_gpu
      - *agentic_tokens_per_s_per_user
      - *measured_on
      - *run_url
      - *doubt
      - *is_agentic
      - *has_fixed_lengths
      - *origin
      - *upload_id
      - *received_at
      - *sha256
      - *source_row
      - name: is_current
        data_type: boolean
        description: It is the row of its point in `inferencex_points`.

  - name: inferencex_responses
    description: >-
      One row per model in each response that was fetched anew, or saved and not retracted. Measured by
      InferenceX, by SemiAnalysis (https://inferencex.semianalysis.com), under Apache-2.0.
    data_tests:
      - unique_key:
          name: inferencex_responses_key
          arguments: {columns: [model, response_number]}
    columns:
      - *model
      - name: response_number
        data_type: bigint
        description: Its place among the model's responses in the order of their arrival, from 1.
      - name: is_current
        data_type: boolean
        description: >-
          The model's points are this response's. A fetched one takes over from all before it, and a
          saved one only if it has a later measurement than they.
      - name: points
        data_type: bigint
        description: Its valid rows of the model.
      - name: last_measured_on
        data_type: date
        description: The day of the newest of them.
      - name: release
        data_type: varchar
        description: The name in `inferencex.models` under which it was fetched.
      - name: is_last_fetched
        data_type: boolean
        description: It is the last usable response under that name.
      - *origin
      - *upload_id
      - *received_at
      - *sha256
