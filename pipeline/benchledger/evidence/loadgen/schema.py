"""The staged table of users' own LoadGen runs."""

from datetime import datetime

import pandera.polars as pa

from benchledger.evidence.mlperf.schema import PerformanceLog
from benchledger.reading.frames import measure, optional


class OwnLog(PerformanceLog):
    """One run in a summary or detail log, with how it was set up."""

    source_row: int
    form: str = pa.Field(isin=("summary", "detail"))
    text_sha256: str
    """Of the run's words alone, so that line ends and encodings make no second run."""
    scenario: str = pa.Field(isin=("Offline", "Server", "SingleStream", "MultiStream"))
    validity: str = pa.Field(isin=("VALID", "INVALID"))
    started_at: datetime = optional()
    has_errors: bool
    repeats_one_sample: bool = optional()
    min_duration_ms: float = measure()
    target_latency_ns: float = measure()
    target_ttft_ns: float = measure()
    target_tpot_ns: float = measure()

    class Config:
        name = "loadgen_logs"
