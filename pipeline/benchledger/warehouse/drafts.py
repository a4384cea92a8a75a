"""Builds a draft of the warehouse: what depends on changed sources anew, the rest carried over."""

import functools
import hashlib
import logging
import shutil
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import duckdb
import msgspec

from benchledger.core.connection import OFFLINE, Warehouse
from benchledger.core.files import sha256, write_atomically
from benchledger.core.home import Home
from benchledger.core.ledger import utc_now
from benchledger.core.output import markdown_table
from benchledger.ingest.staging import UPLOADS_STORE, Store, empty_inputs, staged_inputs
from benchledger.warehouse import builds, contents
from benchledger.warehouse.catalog import describe_tables, preview
from benchledger.warehouse.column_lineage import load_column_lineage, save_column_lineage
from benchledger.warehouse.dbt_process import OUT_OF_MEMORY
from benchledger.warehouse.own_project import OwnProject, own_project
from benchledger.warehouse.own_tables import build_own_tables, drop_tables
from benchledger.warehouse.project import build_version, dbt, load_manifest, target_dir

log = logging.getLogger(__name__)

# Unit tests check the SQL, not the night's data: `make test` runs them. With --fail-fast, dbt
# can crash as it stops its other thread.
BUILD = ("build", "--exclude-resource-type", "unit_test")
# DuckDB fills what it is given. Not all of its work can spill, so a build that needs more gets it.
MEMORY_LIMITS = ("600MB", "80%")
# Views and table macros hold no data, so those that are carried over need no rebuilding.
_DEFINITIONS = ("config.materialized:quick_view", "config.materialized:table_macro")
NODES = "nodes.json"
WRITTEN_TO = (
    "Someone wrote to the last warehouse, and this one lacks their changes. Tables that last go"
    " into the home's models/ and seeds/."
)


class Node(msgspec.Struct, omit_defaults=True):
    """What became of a model, seed or test. It stays with the build, for runs that reuse it."""

    status: str
    rows: int | None = None
    columns: list[tuple[str, str, str | None]] = []
    """Only without a contract, which gives them once and not with every run."""
    preview: str | None = None


@dataclass
class Draft:
    nodes: dict[str, Node]
    """By dbt's unique id, in the order of dependency."""
    inputs: Mapping[str, str]
    built: Collection[str] = ()
    """The nodes that ran. The others were carried over."""
    error: str | None = None
    may_be_the_data: bool = False
    """A model or a test failed by itself, so that leaving out an upload may help."""
    set_aside: list[str] = field(default_factory=list)
    """Each upload that it was built without, with the cause."""
    own: OwnProject = field(default_factory=OwnProject)


def build_draft(home: Home, anew: bool = False) -> Draft:
    """Of what is staged. Unless `anew`, a build of the same inputs is taken as it is."""
    with home.lock("build"):
        inputs, own = staged_inputs(home), own_project(home)
        wanted = sha256(" ".join([build_version(), own.digest, *inputs.values()]).encode())
        waiting, published = builds.read_build(home.draft), builds.published_build(home)
        if waiting and waiting.fingerprint == wanted and not anew:
            return Draft(_read_nodes(home.draft), inputs, own=own)
        builds.discard_draft(home)
        if published and published.fingerprint == wanted and not anew:
            return Draft(_read_nodes(builds.published_folder(home)), inputs, own=own)

        home.draft.mkdir(parents=True)
        is_written_to = published is not None and _is_written_to(home, published)
        carried = None if anew or is_written_to else published
        draft = _build_marts(home, inputs, carried)
        if not draft.error:
            statuses, problems = build_own_tables(home, own)
            draft.nodes |= {name: Node(status) for name, status in statuses.items()}
            draft.built, draft.own = {*draft.built, *statuses}, own
            _finish(home, draft, wanted, problems, is_written_to)
        return draft


def _build_marts(home: Home, inputs: Mapping[str, str], last: builds.Build | None) -> Draft:
    declared, nodes, selection = load_manifest(home)["nodes"], {}, []
    if last and _carry_over(home, last):
        nodes = {
            k: n for k, n in _read_nodes(builds.published_folder(home)).items() if k in declared
        }
        changed = [name for name in inputs if inputs[name] != last.inputs.get(name)]
        if not changed:
            return Draft(nodes, inputs)
        selection = _selection(home, changed, last.empty_inputs & empty_inputs(home))
        log.info("Building and testing what depends on %s, with dbt", ", ".join(changed))
    else:
        log.info("Building and testing the marts with dbt")
    for limit in MEMORY_LIMITS:
        memory = ["--vars", f"memory_limit: {limit}"]
        ran = dbt().invoke(home, target_dir(home), [*BUILD, *memory, *selection])
        if OUT_OF_MEMORY not in (ran.error or ""):
            break
    built = {name: Node(status) for name, status in ran.statuses.items()}
    if ran.error:
        return Draft(built, inputs, built.keys(), f"dbt failed: {ran.error}", ran.blames_a_node)
    return Draft(nodes | built, inputs, built.keys())


def _selection(home: Home, changed: Collection[str], empty: frozenset[str]) -> list[str]:
    """What is downstream of the changed stores. A model that is `empty_without` some inputs stays
    as it is while they stay `empty`, and so gives no cause to build another."""
    manifest = load_manifest(home)
    nodes, parents = manifest["nodes"], manifest["parent_map"]

    @functools.cache
    def is_reached(name: str, without: frozenset[str]) -> bool:
        if name not in nodes:
            return manifest["sources"][name]["source_name"] in changed
        needed = nodes[name]["config"]["meta"].get("empty_without")
        stays_empty = needed and without.issuperset(needed)
        return not stays_empty and any(is_reached(each, without) for each in parents[name])

    stale = {name for name in nodes if is_reached(name, empty)}
    # dbt leaves a test out with any of the models that it reads.
    stale |= {each for name in stale if name.startswith("test.") for each in parents[name]}
    # Each name costs dbt a search of the project, so the few that are left out are named.
    spared = [
        node["name"]
        for name, node in nodes.items()
        if name.startswith("model.") and name not in stale and is_reached(name, frozenset())
        if node["config"]["materialized"] == "quick_table"
    ]
    sources = [f"source:{name}+" for name in changed]
    return ["--select", *sources, "--exclude", *_DEFINITIONS, *spared]


def _read_nodes(folder: Path) -> dict[str, Node]:
    return msgspec.json.decode((folder / NODES).read_bytes(), type=dict[str, Node])


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _checksums(folder: Path) -> dict[str, str]:
    return {path.name: _checksum(path) for path in folder.glob("*.duckdb")}


def _is_written_to(home: Home, published: builds.Build) -> bool:
    """Also if the writer is still at it, or left its log."""
    logs = (Path(f"{each}.wal") for each in (home.warehouse, home.warehouse.resolve()))
    is_changed = _checksum(home.warehouse) != published.checksums.get(home.warehouse.name)
    return is_changed or any(log.exists() for log in logs)


def _carry_over(home: Home, published: builds.Build) -> bool:
    """Copies the published build, without the user's own tables, if this version made it."""
    if published.version != build_version():
        return False
    copies = [
        Path(shutil.copyfile(path, home.draft / path.name))
        for path in builds.published_folder(home).glob("*.duckdb")
    ]
    if _checksums(home.draft) == published.checksums:
        drop_tables(home, published.contents.own_tables)
        return True
    for copy in copies:
        copy.unlink()
    return False


def _finish(
    home: Home, draft: Draft, wanted: str, own_problems: list[str], is_written_to: bool
) -> None:
    manifest = load_manifest(home)
    declared = manifest["nodes"] | draft.own.nodes
    if declared.keys() - draft.built - draft.own.nodes.keys() and not load_column_lineage(home):
        # Tracing reads the SQL of every model, and not only of those that were built.
        dbt().invoke(home, target_dir(home), ["compile", "--select", "resource_type:model"])
    with duckdb.connect(home.draft / home.warehouse.name, config=OFFLINE) as connection:
        models = {name: declared[name] for name in draft.built}
        contents.write_comments(connection, {"nodes": models})
        warehouse = Warehouse(connection)
        held = contents.read_contents(warehouse)
        held.concerns += [WRITTEN_TO] * is_written_to
        tables, held.own_problems = describe_tables(warehouse), own_problems
        for name, model in models.items():
            if model["resource_type"] != "test" and (table := tables.get(model["alias"])):
                held.own_tables += [table.name] if name in draft.own.nodes else []
                node = draft.nodes[name]
                node.rows = table.rows
                node.columns = [] if model.get("contract", {}).get("enforced") else table.columns
                node.preview = markdown_table(preview(warehouse, table))
        connection.execute("checkpoint")  # a checkpoint at closing would hide a full disk
    with duckdb.connect(home.draft / builds.SCRATCH, config=OFFLINE) as connection:
        connection.execute("checkpoint")
    save_column_lineage(home, manifest)
    write_atomically(home.draft / NODES, msgspec.json.encode(draft.nodes))
    before, uploads = builds.published_build(home), Store(home, UPLOADS_STORE).state()
    assert uploads and uploads.journal  # noqa: PT018
    build = builds.Build(
        wanted,
        utc_now(),
        held,
        contents.describe_changes(before.contents if before else None, held),
        build_version(),
        dict(draft.inputs),
        uploads.journal,
        _checksums(home.draft),
        empty_inputs(home),
    )
    builds.stamp_draft(home, build)
