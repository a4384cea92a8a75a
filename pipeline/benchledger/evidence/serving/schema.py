"""The staged table of serving runs. Only these figures leave a file: never a key or a text."""

from datetime import datetime

import pandera.polars as pa

from benchledger.reading.frames import RowFrame, measure, optional

_LARGEST = 10**13


class ServingResult(RowFrame):
    """One run as one file states it. `source_row` counts the file's runs from 1."""

    tool: str = pa.Field(isin=("vllm", "sglang"))
    form: str = pa.Field(isin=("json", "console"))
    backend: str = optional()
    file_model: str = optional()
    dataset: str = optional()
    local_time: datetime = optional()

    concurrency: int = measure(high=_LARGEST)
    request_rate_per_s: float = measure(high=_LARGEST)
    is_rate_unlimited: bool = optional()
    replays_trace: bool = optional()
    ramp_up: str = optional()
    burstiness: float = measure(high=_LARGEST)
    requests: int = measure(high=_LARGEST)
    completed: int = measure(high=_LARGEST, required=True)
    failed: int = measure(high=_LARGEST)

    duration_s: float = measure(high=_LARGEST, required=True)
    input_tokens: int = measure(high=_LARGEST, required=True)
    output_tokens: int = measure(high=_LARGEST, required=True)
    retokenized_tokens: int = measure(high=_LARGEST)
    output_tokens_per_second: float = measure(high=_LARGEST)

    # Both tools write 0, or less, for a latency that they did not measure.
    mean_ttft_ms: float = measure(-_LARGEST, _LARGEST)
    median_ttft_ms: float = measure(-_LARGEST, _LARGEST)
    p99_ttft_ms: float = measure(-_LARGEST, _LARGEST)
    mean_tpot_ms: float = measure(-_LARGEST, _LARGEST)
    median_tpot_ms: float = measure(-_LARGEST, _LARGEST)
    p99_tpot_ms: float = measure(-_LARGEST, _LARGEST)
    median_itl_ms: float = measure(-_LARGEST, _LARGEST)
    median_e2e_ms: float = measure(-_LARGEST, _LARGEST)

    server_version: str = optional()
    server_accelerators: int = measure(high=_LARGEST)
    server_quantization: str = optional()
    parallelism: str = optional()
    accept_length: float = measure(high=_LARGEST)

    class Config:
        name = "serving_results"
