"""The journal as staged tables."""

from collections.abc import Sequence
from datetime import datetime

import msgspec

from benchledger.core.errors import BenchledgerError
from benchledger.core.ledger import Entry, Evidence, Retirement, Retraction, Signoff, Upload, Waiver
from benchledger.evidence.orders.schema import OrderLine
from benchledger.ingest.uploads.states import ArrivalState, retractions_in_force
from benchledger.reading.frames import LINEAGE_COLUMNS, Frame, Row, columns_of, optional, required

_POSITION = "The entry's place in the ledger's journal, from 1."
_TERMS = [
    name for name in columns_of(OrderLine) if name not in (*LINEAGE_COLUMNS, "order_name", "host")
]


class Arrival(Frame):
    """One upload or refusal in the ledger's journal."""

    ledger_position: int = required(_POSITION)
    upload_id: str = required("The start of the file's SHA-256, or the id of a refusal.")
    sha256: str = optional("The SHA-256 of the stored file. Null for a refusal.")
    file_name: str = required("The name that it arrived under.")
    route: str = required("How it arrived, such as `add` or `inbox`.")
    host: str = optional("The server that its sender gave with it.")
    received_at: datetime = required("When it arrived, in UTC.")
    refusal: str = optional("Why it could not be stored. Null if it was.")
    label_chip: str = optional("The chip that its sender gave with it.")
    label_accelerators: int = optional("The number of chips that its sender gave with it.")
    label_model: str = optional("The model that its sender gave with it.")
    label_precision: str = optional("The precision that its sender gave with it.")
    batch: int = required("The position of the first entry that was sent together with it.")
    has_batch: bool = required("The journal records its batch. Otherwise that is inferred.")
    tested_at: datetime = optional("The time of the test, if one was given with it.")
    is_repeat: bool = required("A new test, whose bytes have come from this host before.")
    is_evidence_only: bool = required("It came with the upload token, which sets no terms.")
    is_attached: bool = required("It is attached, and that has released all of its hosts.")
    is_retracted: bool = required("A retraction in force covers this arrival.")
    is_mended: bool = required("A refusal for lack of permission, of a file stored later.")

    class Config:
        name = "arrivals"


class RetractionRow(Frame):
    """One retraction, or its undoing, in the ledger's journal."""

    ledger_position: int = required(_POSITION)
    target_id: str = required("The upload, report, run, waiver or retirement that it is about.")
    reason: str = required("The reason that was given.")
    undo: bool = required("It restores what was retracted.")
    retracted_at: datetime = required("When it was recorded, in UTC.")
    host: str = optional("For an upload that is withdrawn from this host alone.")

    class Config:
        name = "retractions"


class WaiverRow(Frame):
    """One finding that a waiver covers."""

    waiver_id: str = required("The waiver's id, which its findings share.")
    host: str = required("The server that it is for.")
    rule: str = required("The rule whose finding was accepted.")
    reason: str = required("The reason that was given.")
    waived_by: str = required("Who gave it.")
    waived_at: datetime = required("When it was given, in UTC.")
    is_retracted: bool = required("It has been withdrawn.")
    gpu_index: int = optional("The finding's GPU. Null for one of the whole server.")
    evidence_id: str = optional("The evidence behind the finding.")
    outcome: str = required("The finding's outcome when it was waived.")
    order_name: str = optional("The order that the finding was about, if any.")
    term: str = optional("What an order or a setting demanded then.")

    class Config:
        name = "waivers"


class RetirementRow(Frame):
    """One time that a server was taken out of service."""

    retirement_id: str = required("The id that `retract` takes.")
    host: str = required("The server, by its name then.")
    reason: str = required("The reason that was given.")
    retired_at: datetime = required("When it was recorded, in UTC.")
    is_retracted: bool = required("It has been withdrawn.")

    class Config:
        name = "retirements"


class SignoffRow(Frame):
    """One server of a signed order, as it was then."""

    signoff_id: str = required("The start of the signed dossier's SHA-256.")
    signoff_number: int = required("Its place among all signatures, from 0.")
    order_name: str = required("The order that was signed.")
    signed_by: str = required("Who signed.")
    signed_at: datetime = required("When, in UTC.")
    server_name: str = required("One server of the order.")
    status: str = required("The server's status then.")
    gpu_ids: list[str] = required("The cards that it had then.")
    share_of_peak_pct: float = optional("Its slowest GPU's share of the peak then, in percent.")
    busbw_gb_per_s: float = optional("Its all-reduce bus bandwidth then, in GB/s.")
    terms: str = optional("What the order demanded of it, as JSON. Null if not known.")
    reason: str = optional("Why it takes cards that stand signed in another order.")

    class Config:
        name = "signoffs"


def arrival_row(arrival: ArrivalState, is_set_aside: bool) -> Row:
    entry = arrival.entry
    row: Row = {
        "ledger_position": arrival.position,
        "upload_id": entry.id,
        "file_name": entry.name,
        "route": entry.route,
        "host": entry.host,
        "received_at": entry.at,
        "batch": arrival.batch,
        "has_batch": entry.batch is not None,
        "is_repeat": entry.is_repeat,
        "is_evidence_only": isinstance(entry, Upload) and entry.is_evidence_only,
        "is_attached": arrival.is_attached and not is_set_aside,
        "is_retracted": arrival.is_retracted,
        "is_mended": arrival.is_mended,
    }
    if not isinstance(entry, Upload):
        return row | {"refusal": entry.reason}
    labels = {f"label_{name}": value for name, value in msgspec.to_builtins(entry.labels).items()}
    return row | labels | {"sha256": entry.sha256, "tested_at": entry.tested_at}


def retraction_rows(entries: Sequence[Entry]) -> list[Row]:
    return [
        {
            "ledger_position": position,
            "target_id": entry.target_id,
            "reason": entry.reason,
            "undo": entry.undo,
            "retracted_at": entry.at,
            "host": entry.host,
        }
        for position, entry in enumerate(entries, start=1)
        if isinstance(entry, Retraction)
    ]


def waiver_rows(entries: Sequence[Entry]) -> list[Row]:
    withdrawn = retractions_in_force(entries)
    return [
        {
            "waiver_id": entry.id,
            "host": entry.host,
            "rule": entry.rule,
            "reason": entry.reason,
            "waived_by": entry.by,
            "waived_at": entry.at,
            "is_retracted": entry.id in withdrawn,
            **msgspec.structs.asdict(finding),
        }
        for entry in entries
        if isinstance(entry, Waiver)
        for finding in entry.covers
    ]


def retirement_rows(entries: Sequence[Entry]) -> list[Row]:
    withdrawn = retractions_in_force(entries)
    return [
        {
            "retirement_id": entry.id,
            "host": entry.host,
            "reason": entry.reason,
            "retired_at": entry.at,
            "is_retracted": entry.id in withdrawn,
        }
        for entry in entries
        if isinstance(entry, Retirement)
    ]


def signoff_rows(entries: Sequence[Entry], evidence: Evidence) -> list[Row]:
    rows = []
    for number, entry in enumerate(each for each in entries if isinstance(each, Signoff)):
        has_terms = all(server.terms for server in entry.servers)
        recorded = {} if has_terms else _recorded_terms(entry, evidence)
        for server in entry.servers:
            terms = server.terms or recorded.get(server.server_name)
            rows.append(
                msgspec.structs.asdict(server)
                | {
                    "signoff_id": entry.id,
                    "signoff_number": number,
                    "order_name": entry.order_name,
                    "signed_by": entry.by,
                    "signed_at": entry.at,
                    "terms": msgspec.json.encode(terms).decode() if terms else None,
                    "reason": entry.reason,
                }
            )
    return rows


def terms_of(line: Row) -> Row:
    """The terms that are set in a row of `order_servers`, named as in an order's table."""
    terms = {name: line.get(f"ordered_{name}", line.get(name)) for name in _TERMS}
    return {name: value for name, value in terms.items() if value is not None}


class _Record(msgspec.Struct):
    terms: list[Row] = []


def _recorded_terms(signoff: Signoff, evidence: Evidence) -> dict[object, Row]:
    """By server. A damaged record stops no run: `verify` names it."""
    try:
        record = msgspec.json.decode(evidence.read(signoff.record_sha256), type=_Record)
    except (BenchledgerError, msgspec.DecodeError):
        return {}
    return {line.get("server_name"): terms_of(line) for line in record.terms}
