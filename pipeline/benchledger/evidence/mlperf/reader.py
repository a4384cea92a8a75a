"""Which files of a results repository are evidence, and what reads each."""

from typing import NoReturn

from benchledger.core.errors import RejectedError
from benchledger.evidence.mlperf import endpoints, logs
from benchledger.evidence.mlperf.schema import DIVISIONS, FILE_MODELS
from benchledger.evidence.mlperf.summary import LAYOUTS, SUMMARY_NAMES, parse_summary
from benchledger.reading.reader import Reader
from benchledger.reading.tables import Table
from benchledger.reading.tree import Paths, Tree

_ORGANIZATION = rf"(?:{'|'.join(DIVISIONS)})/[^/]+"
_RESULT = rf"({_ORGANIZATION}/results/[^/]+/[^/]+/[^/]+)"
# Logs with the same names under accuracy/, ranging/ and TEST*/ belong to other runs.
_RUN = rf"{_RESULT}/performance/run_1"

_PATHS = (
    Paths("detail_log", rf"{_RUN}/mlperf_log_detail\.txt", logs.parse_detail_log),
    Paths("text_log", rf"{_RUN}/mlperf_log_summary\.txt", logs.parse_text_log),
    Paths("power_samples", rf"{_RUN}/spl\.txt", logs.parse_power_samples),
    Paths("accuracy", rf"{_RESULT}/accuracy/accuracy\.txt", logs.parse_accuracy),
    Paths(
        "endpoints_log",
        rf"{_RESULT}/performance/result_summary\.json",
        endpoints.parse_result_summary,
    ),
    Paths(
        "endpoints_accuracy",
        rf"{_RESULT}/accuracy/accuracy_results\.json",
        endpoints.parse_accuracy_results,
    ),
    Paths("system", rf"({_ORGANIZATION}/systems/[^/]+)\.json", logs.parse_json_fields),
    Paths("model_mapping", rf"({_ORGANIZATION})/model_mapping\.json", logs.parse_json_fields),
    Paths(
        "measurements",
        rf"{_RESULT}/measurements\.json"
        rf"|({_ORGANIZATION}/measurements/(?P<platform>[^/]+)/[^/]+/[^/]+)/(?P=platform)[^/]*\.json",
        logs.parse_json_fields,
        owner=lambda match: match[1] or match[2].replace("/measurements/", "/results/", 1),
        is_in_summary=True,
    ),
)


def _refuse_upload(_: Table) -> NoReturn:
    raise RejectedError(
        "this is an MLPerf summary. Those are fetched by revision: list its repository under"
        " [[mlperf]] in benchledger.toml"
    )


READER = Reader(
    FILE_MODELS,
    LAYOUTS,
    _refuse_upload,
    tree=Tree(
        _PATHS,
        result_roles=("detail_log", "text_log", "endpoints_log"),
        summaries=dict.fromkeys(SUMMARY_NAMES, parse_summary),
        version=2,
    ),
)
