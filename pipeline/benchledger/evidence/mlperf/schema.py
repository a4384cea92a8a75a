"""The staged MLPerf tables."""

from datetime import datetime

import pandera.polars as pa

from benchledger.reading.frames import FileFrame, RowFrame, measure, optional, positive

DIVISIONS = ("closed", "open", "network")
RESULT_PATH = r"^[^/]+/[^/]+/results/[^/]+/[^/]+/[^/]+$"


class SummaryRow(RowFrame):
    """One row of a summary, as published. A CSV gives measured power as a row of its own."""

    result_path: str = pa.Field(str_matches=RESULT_PATH)
    location: str
    submission_id: str = optional()
    organization: str
    availability: str
    division: str = pa.Field(isin=DIVISIONS)
    system_type: str
    system_name: str = optional()
    platform: str
    submitted_model: str
    benchmark: str
    scenario: str
    result_value: float = positive(required=True)
    unit: str
    is_power_row: bool
    power_value: float = positive()
    power_unit: str = optional()
    accuracy: str = optional()
    nodes: int = positive()
    host_processor: str = optional()
    host_processors_per_node: str = optional()
    host_processor_cores: str = optional()
    accelerator: str = optional()
    accelerators_per_node: float = measure()
    total_accelerators: float = measure()
    framework: str = optional()
    operating_system: str = optional()
    notes: str = optional()
    compliance: str = optional()
    errors: int = optional()
    version: str = optional()
    inferred: int = optional()
    has_power: bool = optional()
    weight_data_types: str = optional()
    design_power_w: float = measure()
    private_id: str = optional()

    class Config:
        name = "summary_rows"
        unique = ["sha256", "result_path", "is_power_row"]


class PerformanceLog(FileFrame):
    """The figures of one LoadGen log, detail or text."""

    scenario: str = optional()
    validity: str = optional()
    samples_per_s: float = measure()
    tokens_per_s: float = measure()
    inferred_tokens_per_s: float = measure()
    completed_samples_per_s: float = measure()
    scheduled_samples_per_s: float = measure()
    completed_tokens_per_s: float = measure()
    inferred_completed_tokens_per_s: float = measure()
    qps_without_overhead: float = measure()
    single_stream_latency_ns: float = measure()
    multi_stream_latency_ns: float = measure()
    mean_query_latency_ns: float = measure()
    p90_latency_ns: float = measure()
    p99_latency_ns: float = measure()
    p99_ttft_ns: float = measure()
    p99_tpot_ns: float = measure()
    samples_per_query: float = measure()
    query_count: float = measure()
    power_begin: datetime = optional()
    power_end: datetime = optional()

    class Config:
        name = "performance_logs"


class EndpointsLog(FileFrame):
    """The figures of one `result_summary.json`."""

    is_complete: bool
    failed_samples: float = measure()
    samples_per_s: float = measure()
    tokens_per_s: float = measure()
    mean_query_latency_ns: float = measure()
    p99_latency_ns: float = measure()
    p99_ttft_ns: float = measure()
    p99_tpot_ns: float = measure()

    class Config:
        name = "endpoints_logs"


class AccuracyValue(FileFrame):
    """One metric found in an `accuracy.txt` or an `accuracy_results.json`."""

    metric: str
    value: float = measure(required=True)

    class Config:
        name = "accuracy_values"


class PowerSample(FileFrame):
    """One reading of the power meter."""

    sampled_at: datetime
    power_w: float = measure(low=-1e9, required=True)

    class Config:
        name = "power_samples"


class JsonField(FileFrame):
    """One member of a system description, a model mapping or a measurements file."""

    name: str
    value: str = optional()

    class Config:
        name = "json_fields"


FILE_MODELS = (
    SummaryRow,
    PerformanceLog,
    EndpointsLog,
    AccuracyValue,
    PowerSample,
    JsonField,
)
