"""Reads a response of `/api/v1/benchmarks`: a JSON array with one row for each measured point."""

import datetime
from typing import Annotated, Any

import msgspec

from benchledger.core.errors import RejectedError
from benchledger.core.limits import MAX_ROWS, MAX_TEXT_CHARACTERS, check_count
from benchledger.reading.frames import Parsed, Row, RowFrame, optional, required
from benchledger.reading.text import decode_json, looks_like_json

# These bounds leave pandera no row to reject, so that `parse_rows` knows how many stand.
_Text = Annotated[str, msgspec.Meta(max_length=MAX_TEXT_CHARACTERS)]
_Name = Annotated[_Text, msgspec.Meta(pattern=r"\S")]
_Count = Annotated[int, msgspec.Meta(ge=0, le=10**8)]
_Size = Annotated[int, msgspec.Meta(ge=1, le=10**8)]
_Figure = Annotated[float, msgspec.Meta(ge=0, le=1e12)]


class Point(RowFrame):
    model: str = required("The model's key, in lower case.")
    hardware: str = required("The chip's key, in lower case.")
    framework: str = required("The serving software, in lower case.")
    precision: str = required("In lower case.")
    spec_method: str = optional("`none`, or the method of speculative decoding.")
    benchmark_type: str = optional("The kind of load. Older responses state none.")
    offload_mode: str = optional("Whether the KV cache is offloaded. Older responses state none.")
    disagg: bool = optional("Prompts and generation run on separate GPUs.")
    is_multinode: bool = optional("The deployment spans servers.")
    prefill_tp: int = optional("The tensor parallelism of a worker for prompts.")
    prefill_ep: int = optional("The expert parallelism of a worker for prompts.")
    prefill_dp_attention: bool = optional("Attention over prompts is data-parallel.")
    prefill_num_workers: int = optional("The number of workers for prompts.")
    decode_tp: int = optional("The tensor parallelism of a worker for generation.")
    decode_ep: int = optional("The expert parallelism of a worker for generation.")
    decode_dp_attention: bool = optional("Attention in generation is data-parallel.")
    decode_num_workers: int = optional("The number of workers for generation.")
    num_prefill_gpu: int = optional("The GPUs for prompts, as stated, which may be wrong.")
    num_decode_gpu: int = optional("The GPUs for generation, as stated, which may be wrong.")
    isl: int = optional("The longest prompt, in tokens.")
    osl: int = optional("The longest output, in tokens.")
    conc: int = required("Concurrent requests, over the whole deployment.")
    image: str = optional("The container image.")
    date: datetime.date = required("The day on which it was measured.")
    run_url: str = optional("The address of the run.")
    tput_per_gpu: float = optional("Input plus output tokens a second, for each GPU.")
    median_ttft: float = optional("The median time to the first token, in seconds.")
    p99_ttft: float = optional("The 99th percentile of the time to the first token, in seconds.")
    median_tpot: float = optional("The median time per output token, in seconds.")
    p99_tpot: float = optional("The 99th percentile of the time per output token, in seconds.")
    mean_e2el: float = optional("The mean time of a whole request, in seconds.")
    p90_itl: float = optional("The 90th percentile of the time between chunks, in seconds.")
    p90_full_response_itl: float = optional("The same for each token of a whole response.")
    has_full_response_itl: bool = required("It states any statistic of that latter time.")

    class Config:
        name = "points"


class _Metrics(msgspec.Struct):
    tput_per_gpu: _Figure | None = None
    median_ttft: _Figure | None = None
    p99_ttft: _Figure | None = None
    median_tpot: _Figure | None = None
    p99_tpot: _Figure | None = None
    mean_e2el: _Figure | None = None
    p90_itl: _Figure | None = None
    p90_full_response_itl: _Figure | None = None


class _Row(msgspec.Struct):
    """A key without a default must be there, if only as null, or the format has changed."""

    model: _Name
    hardware: _Name
    framework: _Name
    precision: _Name
    spec_method: _Text | None
    disagg: bool | None
    is_multinode: bool | None
    decode_tp: _Count | None
    num_prefill_gpu: _Count | None
    num_decode_gpu: _Count | None
    isl: _Size | None
    osl: _Size | None
    conc: _Size
    date: datetime.date
    metrics: _Metrics
    benchmark_type: _Text | None = None
    offload_mode: _Text | None = None
    prefill_tp: _Count | None = None
    prefill_ep: _Count | None = None
    prefill_dp_attention: bool | None = None
    prefill_num_workers: _Count | None = None
    decode_ep: _Count | None = None
    decode_dp_attention: bool | None = None
    decode_num_workers: _Count | None = None
    image: _Text | None = None
    run_url: _Text | None = None


_KEYS = ("model", "hardware", "framework", "precision", "spec_method", "offload_mode")
_NEEDED_WITH_LENGTHS = ("osl", "tput_per_gpu", "median_tpot")


def parse_response(data: bytes) -> Parsed:
    if not looks_like_json(data):
        raise RejectedError("it is not JSON; it may be a proxy's HTML page")
    return parse_rows(decode_json(data))


def parse_rows(stated: Any) -> Parsed:
    if not isinstance(stated, list) or not stated:
        raise RejectedError("it has no rows" if stated == [] else "it is not an array of rows")
    check_count(len(stated), MAX_ROWS, "rows")
    rows: list[Row] = []
    parsed = Parsed("InferenceX response", {Point: rows})
    for number, each in enumerate(stated, start=1):
        try:
            rows.append({"source_row": number, **_row(each)})
        except ValueError as error:
            parsed.reject(number, None, str(error))
    # What is left of a broken response must not pass for all points, even among sound agentic rows.
    with_lengths = sum(isinstance(each, dict) and bool(each.get("isl")) for each in stated)
    if 2 * len(rows) < len(stated) or 2 * sum(bool(row["isl"]) for row in rows) < with_lengths:
        first = parsed.rejections[0]
        raise RejectedError(
            f"only {len(rows):,} of its {len(stated):,} rows can be read;"
            f" row {first['source_row']}: {first['reason']}"
        )
    return parsed


def _row(stated: Any) -> Row:
    row = msgspec.structs.asdict(msgspec.convert(stated, _Row, strict=False))
    row |= msgspec.structs.asdict(row.pop("metrics"))
    row |= {key: row[key].strip().lower() or None for key in _KEYS if row[key] is not None}
    row["has_full_response_itl"] = any(
        key.endswith("_full_response_itl") for key in stated["metrics"]
    )
    if row["isl"] is None and row["benchmark_type"] is None:
        raise ValueError("it has neither `isl` nor a `benchmark_type`")
    if row["isl"] and (lacking := [name for name in _NEEDED_WITH_LENGTHS if not row[name]]):
        raise ValueError(f"{lacking[0]}: the value is missing or 0")
    # No row states its units, and no benchmark waits three seconds for each token.
    if row["isl"] and row["median_tpot"] >= 3:
        raise ValueError("median_tpot: the value cannot be in seconds")
    return row
