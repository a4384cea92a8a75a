"""Signs off an order that the gate accepts: in the ledger, and as a dossier."""

import re
from pathlib import Path

from benchledger.answers.fleet import Gate, fleet, unpublished_objections
from benchledger.core.connection import Record, Warehouse, replacing
from benchledger.core.errors import BenchledgerError, UsageError
from benchledger.core.home import Home
from benchledger.core.ledger import Ledger, SignedServer, Signoff, utc_now
from benchledger.core.settings import load_settings
from benchledger.decisions.dossier import RECORD, dossier_files, write_dossier
from benchledger.evidence.gpu_tests.schema import Thresholds
from benchledger.ingest.staging import Store
from benchledger.ingest.uploads.sending import check_name
from benchledger.warehouse.builds import published_build
from benchledger.warehouse.published import open_warehouse
from benchledger.warehouse.read_only import require_outside

_STRICT = Gate(allow_warn=False, expect_gpus=None, max_age=None)


def sign(home: Home, order: str, by: str, target: Path) -> Signoff:
    by = check_name(by, "--by")
    require_outside(home, target)
    if target.exists():
        raise UsageError(f"{target} exists. Name another file.")
    ledger = Ledger(home.ledger)
    with home.lock("build"), open_warehouse(home) as warehouse:  # so that no run publishes now
        overview = fleet(warehouse, (), order, _STRICT).document
        servers = overview["servers"]
        objections = [*unpublished_objections(home), *overview["problems"]]
        objections += [reason for server in servers for reason in _STRICT.objections(server)]
        if objections:
            raise BenchledgerError("\n".join(["Not signed, as it is not accepted.", *objections]))
        names = [server["server_name"] for server in servers]
        pages = fleet(warehouse, names, order, _STRICT)
        [accepted] = overview["orders"]
        record = {
            "order_name": accepted["order_name"],
            "vendor": accepted["vendor"],
            "signed_by": by,
            "signed_at": utc_now(),
            "thresholds": _thresholds(home),
            "terms": warehouse.records(
                "select * exclude (upload_id, source_row) from order_servers"
                " where order_name = $order_name order by server_name",
                accepted,
            ),
            "evidence": _evidence(warehouse, names, pages.document["checks"]),
        } | {key: pages.document[key] for key in ("servers", "gpus", "checks", "retractions")}
    files = dossier_files(record, pages.blocks)
    signed = tuple(_signed(server, record["gpus"]) for server in record["servers"])
    with replacing(target) as partial:
        evidence = ((each["path"], ledger.read(each["sha256"])) for each in record["evidence"])
        digest = write_dossier(partial, files, evidence)
        stored = ledger.store(files[RECORD])
        signoff = Signoff(
            accepted["order_name"], by, digest, stored, signed, at=record["signed_at"]
        )
        ledger.append([signoff])
    return signoff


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


def _evidence(warehouse: Warehouse, servers: list[str], checks: list[Record]) -> list[Record]:
    """The servers' tests and attachments. An order's table can hold other orders, so it is none."""
    uploads = warehouse.records(
        """
        with
        cited as (select unnest($ids::varchar[]) as id, unnest($of::varchar[]) as server_name),
        attached as (select upload_id, unnest(hosts) as host from uploads where is_attached),
        used as (
            select upload_id, unnest(server_names) as server_name from gpu_reports
            union
            select upload_id, cited.server_name
            from cited join upload_contents on current_id = cited.id and not is_retracted
            where mart <> 'gpu_reports'
            union
            select upload_id, named.server_name from attached, named_servers(attached.host) as named
        )
        select server_name, upload_id, sha256, file_name, received_at
        from used join uploads using (upload_id)
        where server_name in (select unnest($servers::varchar[])) and not is_retracted
        order by all
        """,
        {
            "servers": servers,
            "ids": [each["evidence_id"] for each in checks],
            "of": [each["server_name"] for each in checks],
        },
    )
    for each in uploads:
        each["file_name"] = each["file_name"].rpartition("/")[2]  # not where the buyer keeps it
        folder, name = (_file_name(each[key]) for key in ("server_name", "file_name"))
        each["path"] = f"evidence/{folder}/{each['upload_id']}-{name}"
    return list({each["path"]: each for each in uploads}.values())


def _file_name(text: str) -> str:
    return re.sub(r"^\.|[^A-Za-z0-9._-]", "_", text[-100:])


def _signed(server: Record, gpus: list[Record]) -> SignedServer:
    own = [gpu for gpu in gpus if gpu["server_name"] == server["server_name"]]
    shares = [gpu["min_share_of_peak_pct"] for gpu in own if gpu["min_share_of_peak_pct"]]
    return SignedServer(
        server["server_name"],
        server["status"],
        tuple(sorted(gpu["gpu_id"] for gpu in own)),
        min(shares, default=None),
        server["busbw_gb_per_s"],
    )
