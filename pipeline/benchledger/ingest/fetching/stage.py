"""Stages every stored revision of the releases that a fetched source follows."""

import msgspec
import polars as pl

from benchledger.core.home import Home
from benchledger.core.ledger import read_manifest
from benchledger.core.settings import Settings
from benchledger.ingest.sample import Sample, evidence_for, releases_for
from benchledger.ingest.staging import StagedState, Store
from benchledger.reading.frames import (
    Frame,
    Parser,
    Rejection,
    Row,
    describe_rejection,
    known_columns,
)
from benchledger.reading.tree import RevisionRow, TreeFile
from benchledger.source import Source


def stage_fetched(home: Home, settings: Settings, source: Source) -> StagedState:
    evidence, tree = evidence_for(home), source.reader.tree
    files: dict[str, Parser] = {}
    revisions: list[Row] = []
    for followed in releases_for(evidence, settings, source):
        for sequence, revision in enumerate(followed.revisions(evidence)):
            revisions.append(
                known_columns(RevisionRow, msgspec.structs.asdict(revision))
                | {
                    "sequence": sequence,
                    "revision": revision.commit,
                    "fetched_at": revision.at,
                    "round": followed.round and "v{}.{}".format(*followed.round),
                    "is_official": followed.is_official,
                    "is_excerpt": isinstance(evidence, Sample),
                }
            )
            if revision.manifest_sha256 and revision.manifest_sha256 not in files:
                for path, (_, digest) in read_manifest(evidence, revision.manifest_sha256).items():
                    if found := tree.classify(path):
                        files[digest] = found[0].parse
                files[revision.manifest_sha256] = tree.parse_manifest
            if revision.summary_name and revision.summary_sha256:
                files[revision.summary_sha256] = tree.summaries[revision.summary_name]
    models: list[type[Frame]] = [*source.reader.models, TreeFile]
    return Store(home, source.name).stage(evidence, files, models, {RevisionRow: revisions})


def current_rejections(home: Home, source: Source) -> list[str]:
    """What could not be read of each release's latest fetched commit."""
    store = Store(home, source.name)
    latest = store.read(RevisionRow).unique("release", keep="last")
    summaries = latest.select("release", path="summary_name", sha256="summary_sha256")
    evidence = latest.join(store.read(TreeFile), left_on="manifest_sha256", right_on="sha256")
    files = pl.concat([summaries, evidence.select("release", "path", sha256="file_sha256")])
    return sorted(
        f"{row['release']} {row['path']}: {describe_rejection(row)}"
        for row in files.join(store.read(Rejection), on="sha256").iter_rows(named=True)
    )
