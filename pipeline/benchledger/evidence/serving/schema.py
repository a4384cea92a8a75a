"""The staged tables of serving runs. Only these figures leave a file: never a key or a text."""

from datetime import datetime
from typing import Any

from benchledger.reading.frames import FileFrame, RowFrame, measure, optional, required

TOOLS = {"vllm": "vLLM", "sglang": "SGLang", "guidellm": "GuideLLM", "aiperf": "AIPerf"}
_LARGEST = 10**13


def _figure(about: str, *, required: bool = False) -> Any:
    return measure(about, high=_LARGEST, required=required)


def _latency(what: str) -> Any:
    return measure(f"{what}, in ms. 0 or less if it was not measured.", -_LARGEST, _LARGEST)


class ServingResult(RowFrame):
    """One run as one file states it. `source_row` counts the file's runs from 1."""

    tool: str = required("The client, told by its output.", isin=tuple(TOOLS))
    form: str = required("A result file, or a printed log.", isin=("json", "console"))
    backend: str = optional("The protocol that the client spoke.")
    file_model: str = optional("The model as the file names it, which can be a path.")
    dataset: str = optional("The client's name for the dataset.")
    local_time: datetime = optional("Its date, if in the client's own time zone.")
    utc_time: datetime = optional("Its date, if the time zone is known.")
    shared_id: str = optional("AIPerf's id of a run of several phases, which each one's file has.")

    concurrency: int = _figure("The cap on requests in flight, if one is stated.")
    request_rate_per_s: float = _figure("Requests sent per second as set. Null if unlimited.")
    is_rate_unlimited: bool = optional("No request rate was set. Null if that is not known.")
    replays_trace: bool = optional("Requests were sent at the times of a trace.")
    ramp_up: str = optional("The strategy by which the rate was raised, if any.")
    burstiness: float = _figure("The burstiness that was set; 1 is a Poisson process.")
    pacing: str = optional("GuideLLM's or AIPerf's word for how requests were timed.")
    time_limit_s: float = _figure("How long it was set to last, if that ended it.")
    requests: int = _figure("The requests sent, by the settings, details or progress bar.")
    completed: int = _figure("The requests that succeeded.", required=True)
    failed: int = _figure("The requests that failed, where the file states it.")
    cut_off: int = _figure("The requests that GuideLLM still had in flight at the end.")
    stopped_by: str = optional(
        "What ended it early, if anything.", isin=("user", "fault", "errors", "saturation")
    )

    duration_s: float = _figure("The length of the run, in seconds.", required=True)
    input_tokens: int = _figure("Input tokens in all.", required=True)
    output_tokens: int = _figure("Generated tokens in all.", required=True)
    retokenized_tokens: int = _figure("Generated tokens, as SGLang recounts them from the text.")
    output_tokens_per_second: float = _figure("Generated tokens per second, as stated.")

    mean_ttft_ms: float = _latency("Mean time to first token")
    median_ttft_ms: float = _latency("Median time to first token")
    p99_ttft_ms: float = _latency("99th percentile of the time to first token")
    mean_tpot_ms: float = _latency("Mean time per output token")
    median_tpot_ms: float = _latency("Median time per output token")
    p99_tpot_ms: float = _latency("99th percentile of the time per output token")
    median_itl_ms: float = _latency("Median time between tokens")
    median_e2e_ms: float = _latency("Median time of a whole request")

    server_version: str = optional("The version of SGLang's server.")
    server_accelerators: int = _figure("The GPUs that SGLang's parallel sizes amount to.")
    server_quantization: str = optional("The quantization set on SGLang's server.")
    parallelism: str = optional("SGLang's parallel sizes, such as `tp8 dp1 pp1`.")
    accept_length: float = _figure("Tokens accepted per step of speculative decoding.")

    class Config:
        name = "serving_results"


class ServingCompanion(FileFrame):
    """A file that a client writes beside its result, and that adds nothing to it."""

    tool: str = required("The client.", isin=tuple(TOOLS))

    class Config:
        name = "serving_companions"
