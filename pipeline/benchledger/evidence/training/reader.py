"""Which files of a Training repository are evidence, and what reads each."""

from typing import Any

from benchledger.core.errors import RejectedError
from benchledger.evidence.training.logs import parse_power_log, parse_run_log
from benchledger.evidence.training.schema import Evaluation, PowerLog, RunLog, Scaling, System
from benchledger.reading.frames import Parsed, known_columns
from benchledger.reading.reader import Reader
from benchledger.reading.text import decode_json
from benchledger.reading.tree import Paths, Tree

_RESULT = r"[^/]+/results/[^/]+/[^/]+"


def _members(data: bytes) -> dict[str, Any]:
    document = decode_json(data)
    if not isinstance(document, dict):
        raise RejectedError("the JSON is not an object")
    return document


def parse_system(data: bytes) -> Parsed:
    stated = known_columns(System, _members(data))
    row = {name: str(value).strip() or None for name, value in stated.items() if value is not None}
    return Parsed("system", {System: [row]})


def parse_scaling(data: bytes) -> Parsed:
    return Parsed("scaling", {Scaling: [known_columns(Scaling, _members(data))]})


READER = Reader(
    [RunLog, Evaluation, PowerLog, Scaling, System],
    tree=Tree(
        [
            Paths("log", rf"({_RESULT})/result_[^/]*\.txt", parse_run_log),
            Paths("scaling", rf"({_RESULT})/scaling\.json", parse_scaling),
            Paths("node_power", rf"({_RESULT})/power/[^/]+/node_[^/]*\.txt", parse_power_log),
            Paths("switch_power", rf"({_RESULT})/power/[^/]+/sw_[^/]*\.txt", parse_power_log),
            Paths(
                "system",
                r"([^/]+)/systems/([^/]+)\.json",
                parse_system,
                owner=lambda match: f"{match[1]}/results/{match[2]}",
            ),
        ],
        result_roles=["log"],
    ),
)
