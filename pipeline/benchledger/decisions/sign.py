"""Signs off an order that the gate accepts: in the ledger, and as a dossier."""

from collections.abc import Sequence
from pathlib import Path

from benchledger.answers.accepting.fleet import (
    Gate,
    by_server,
    fleet,
    unpublished_objections,
)
from benchledger.core.connection import Record, replacing
from benchledger.core.errors import BenchledgerError, UsageError
from benchledger.core.home import Home
from benchledger.core.ledger import Entry, Ledger, SignedServer, Signoff, sent_entries, utc_now
from benchledger.core.settings import load_settings
from benchledger.decisions.discretion import Discretion
from benchledger.decisions.dossier import RECORD, DossierWriter
from benchledger.decisions.enclosures import choose_enclosures
from benchledger.decisions.signed_cards import signed_elsewhere
from benchledger.evidence.gpu_tests.schema import Thresholds
from benchledger.ingest.staging import Store
from benchledger.ingest.uploads.journal_tables import terms_of
from benchledger.ingest.uploads.sending import check_name
from benchledger.warehouse.builds import published_build
from benchledger.warehouse.published import open_warehouse
from benchledger.warehouse.read_only import require_outside, require_suffix


def sign(
    home: Home,
    order: str,
    by: str,
    target: Path,
    reason: str | None = None,
    with_attachments: bool = False,
) -> tuple[Signoff, list[str]]:
    """Also returns what the signer should know before the dossier leaves the house."""
    by = check_name(by, "--by")
    reason = None if reason is None else check_name(reason, "--reason", 1000)
    require_outside(home, target)
    require_suffix(target, (".zip",), "`sign` writes a zip file", "It holds a page to print.")
    if target.exists():
        raise UsageError(f"{target} exists. Name another file.")
    ledger = Ledger(home.ledger)
    with home.lock("build"), open_warehouse(home) as warehouse:  # so that no run publishes now
        judged = ledger.entries()  # before the gate, which proves that all of it is published
        overview = fleet(warehouse, (), order, Gate(doubts=unpublished_objections(home))).document
        servers = overview["servers"]
        if reasons := overview["objections"]:
            raise BenchledgerError("\n".join(["Not signed, as it is not accepted.", *reasons]))
        [accepted] = overview["orders"]
        order, thresholds = accepted["order_name"], _thresholds(home)
        taken = signed_elsewhere(warehouse, judged, order)
        if taken and not reason:
            advice = "Sign that order again without them, or explain it with --reason TEXT."
            opening = "Not signed, as its cards stand signed in another order."
            raise BenchledgerError("\n".join([opening, *taken, advice]))
        pages = fleet(warehouse, [server["server_name"] for server in servers], order, Gate())
        enclosures = choose_enclosures(warehouse, order, pages.document["checks"], with_attachments)
        record = {
            "order_name": order,
            "vendor": accepted["vendor"],
            "signed_by": by,
            "signed_at": utc_now(),
            "reason": reason,
            "has_cards_signed_before": bool(taken),
            "thresholds": thresholds,
            "terms": warehouse.records(
                "select * exclude (upload_id, source_row) from order_servers"
                " where order_name = $order_name order by server_name",
                accepted,
            ),
        } | {key: pages.document[key] for key in ("servers", "gpus", "checks", "retractions")}
    discretion = Discretion(judged)
    with replacing(target) as partial:
        with DossierWriter(partial) as dossier:
            evidence, notes = enclosures.write(ledger, dossier)
            shown = discretion.shown(record) | {"evidence": evidence}
            digest, files = dossier.close_with(shown, discretion.shown(pages.blocks))
        notes += [note for each in files.items() for note in enclosures.strangers_in(*each)]
        with ledger.locked() as entries:
            _require_no_news(home, judged, entries, record)
            signoff = Signoff(
                *(order, by, digest, ledger.store(files[RECORD]), _signed_servers(record)),
                reason=shown["reason"],
                at=record["signed_at"],
            )
            ledger.append([signoff])
    return signoff, [*taken, *notes]


def _require_no_news(
    home: Home, judged: Sequence[Entry], entries: Sequence[Entry], record: Record
) -> None:
    """Any upload counts: only a run can tell whose it is, and it may move the fleet's median."""
    cards = {gpu["gpu_id"] for gpu in record["gpus"]}
    is_same = entries[: len(judged)] == judged and all(
        isinstance(entry, Signoff) and all(cards.isdisjoint(s.gpu_ids) for s in entry.servers)
        for entry in sent_entries(entries[len(judged) :])
    )
    is_same = is_same and load_settings(home).gpu.model_dump() == record["thresholds"]
    if not is_same or unpublished_objections(home):  # the inbox is no part of the ledger
        raise BenchledgerError(
            "Not signed, as evidence, a decision or the settings changed while the dossier was"
            " written. Run `benchledger run`, and sign again."
        )


def _thresholds(home: Home) -> Record:
    """Those that the verdicts rest on, which must be the settings' too."""
    store, build = Store(home, "gpu_tests"), published_build(home)
    if build and build.contents.is_sample:
        raise BenchledgerError("This warehouse shows the bundled sample, which cannot be signed.")
    state, wanted = store.state(), load_settings(home).gpu.model_dump()
    is_built = state and build and build.inputs[store.name] == state.digest
    if not is_built or store.read(Thresholds).to_dicts() != [wanted]:
        raise BenchledgerError("The settings or the evidence have changed: run `benchledger run`.")
    return wanted


def _signed_servers(record: Record) -> tuple[SignedServer, ...]:
    gpus, terms = by_server(record["gpus"]), by_server(record["terms"])
    return tuple(
        SignedServer(
            name := server["server_name"],
            server["status"],
            tuple(sorted(gpu["gpu_id"] for gpu in gpus[name])),
            min(filter(None, (gpu["min_share_of_peak_pct"] for gpu in gpus[name])), default=None),
            server["busbw_gb_per_s"],
            terms_of(terms[name][0]),
        )
        for server in record["servers"]
    )
