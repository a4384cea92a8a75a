"""Stages every upload, with how it arrived and whether it was withdrawn."""

from datetime import datetime

from benchledger.burnin import schema as burnin
from benchledger.home import Home
from benchledger.ledger import ID_LENGTH, Refusal, Retraction, Upload, retracted
from benchledger.reading.frames import (
    Frame,
    ParsedFile,
    Rejection,
    Row,
    describe_rejection,
    optional,
)
from benchledger.reference import parse as reference
from benchledger.saib import schema as saib
from benchledger.sample import evidence_for
from benchledger.settings import Settings
from benchledger.staging import UPLOADS_STORE, StagedState, Store
from benchledger.uploads.inbox import Inbox
from benchledger.uploads.recognise import parse_upload, source_of


class Arrival(Frame):
    """One upload or refusal in the ledger's journal."""

    ledger_position: int
    upload_id: str
    sha256: str = optional()
    file_name: str
    route: str
    host: str = optional()
    received_at: datetime
    refusal: str = optional()

    class Config:
        name = "arrivals"


class RetractionRow(Frame):
    """One retraction, or its undoing, in the ledger's journal."""

    ledger_position: int
    target_id: str
    reason: str
    undo: bool
    retracted_at: datetime

    class Config:
        name = "retractions"


MODELS_BY_SOURCE: dict[str, tuple[type[Frame], ...]] = {
    "uploads": (Arrival, RetractionRow),
    "saib": saib.FILE_MODELS,
    "burnin": burnin.FILE_MODELS,
    "reference": reference.FILE_MODELS,
}


def stage_uploads(home: Home, settings: Settings) -> StagedState:
    evidence = evidence_for(home)
    arrivals: list[Row] = []
    retractions: list[Row] = []
    for position, entry in enumerate(evidence.entries(), start=1):
        row: Row = {"ledger_position": position}
        if isinstance(entry, Retraction):
            withdrawn = {"target_id": entry.target_id, "reason": entry.reason, "undo": entry.undo}
            retractions.append(row | withdrawn | {"retracted_at": entry.at})
        elif isinstance(entry, Upload | Refusal):
            row |= {"upload_id": entry.id, "file_name": entry.name, "received_at": entry.at}
            if isinstance(entry, Upload):
                row |= {"sha256": entry.sha256, "route": entry.route, "host": entry.host}
            else:
                row |= {"route": "inbox", "refusal": entry.reason}
            arrivals.append(row)

    store = Store(home, UPLOADS_STORE)
    state = store.stage(
        evidence,
        files={row["sha256"]: parse_upload for row in arrivals if "sha256" in row},
        models=[*saib.FILE_MODELS, *burnin.FILE_MODELS, *reference.FILE_MODELS],
        facts={
            Arrival: arrivals,
            RetractionRow: retractions,
            burnin.Thresholds: [settings.gpu.model_dump()],
        },
    )
    problems = {row["upload_id"]: [row["refusal"]] if "refusal" in row else [] for row in arrivals}
    for rejection in store.read(Rejection).iter_rows(named=True):
        problems.setdefault(rejection["sha256"][:ID_LENGTH], []).append(
            describe_rejection(rejection)
        )
    Inbox(home).sweep(problems)
    return state


def rejections_by_source(home: Home) -> dict[str, list[str]]:
    """What could not be read of the uploads that have not been retracted."""
    store = Store(home, UPLOADS_STORE)
    withdrawn = retracted(evidence_for(home).entries())
    rejected = store.read(Rejection).join(store.read(ParsedFile), on="sha256")
    found: dict[str, list[str]] = {source: [] for source in MODELS_BY_SOURCE}
    for row in rejected.join(store.read(Arrival).unique("sha256"), on="sha256").iter_rows(
        named=True
    ):
        if row["upload_id"] not in withdrawn:
            found[source_of(row["kind"])].append(f"{row['file_name']}: {describe_rejection(row)}")
    return found
