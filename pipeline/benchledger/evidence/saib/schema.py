"""The staged SAIB tables."""

from datetime import datetime

import pandera.polars as pa

from benchledger.reading.frames import RowFrame, measure, optional, positive

SHA256 = r"^[0-9a-fA-F]{64}$"
MAX_NAME_LENGTH = 1000  # each model name is matched against every alias


class _Run(RowFrame):
    payload_hash: str = optional(str_matches=SHA256)
    profile_id: str = optional()
    profile_hash: str = optional()
    spec_version: str = optional()
    saib_version: str = optional()
    benchmarked_at: datetime
    accelerator: str = optional()
    cpu: str = optional()
    model: str = pa.Field(str_length={"max_value": MAX_NAME_LENGTH})
    model_params: int = measure()
    precision: str = optional()
    framework: str = optional()
    framework_version: str = optional()
    python_version: str = optional()
    operating_system: str = optional()
    duration_s: float = measure()
    finished: bool = optional()


class LlmRow(_Run):
    """One sighting of an LLM run: a row of a table, a result file or a published body."""

    generated_tokens_per_second: float = positive(required=True)
    total_tokens_per_second: float = measure()
    ttft_s: float = measure()
    backend: str = pa.Field(str_length={"max_value": MAX_NAME_LENGTH})
    engine: str = optional()
    quantization: str = optional()
    context_length: int = measure(required=True)
    prompt_tokens: int = measure(required=True)
    generated_tokens: int = positive(required=True)
    concurrency: int = positive(required=True)
    requests: int = positive()
    status: str = optional()

    class Config:
        name = "saib_llm_rows"


class VisionRow(_Run):
    """One sighting of a vision run."""

    iterations_per_second: float = positive(required=True)
    workload: str = pa.Field(str_matches=r"(?i).*(training|inference)$")
    batch_size: int = positive(required=True)
    input_shape: str = optional()
    classes: int = measure()

    class Config:
        name = "saib_vision_rows"


class ProfileRow(RowFrame):
    """A registered profile. It names no workload parameters, so no model reads it."""

    profile_hash: str = pa.Field(str_matches=SHA256)
    profile_id: str = optional()

    class Config:
        name = "saib_profiles"


FILE_MODELS = (LlmRow, VisionRow, ProfileRow)
