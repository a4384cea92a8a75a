"""Stages every upload in the store of the source that claims it, with how it arrived."""

import functools
from collections.abc import Iterator, Mapping, Sequence

import msgspec
import polars as pl

from benchledger.core.errors import BenchledgerError
from benchledger.core.home import Home
from benchledger.core.ledger import (
    ID_LENGTH,
    Entry,
    Evidence,
    Upload,
    digest_entries,
    first_uploads,
    sent_entries,
)
from benchledger.core.settings import Settings
from benchledger.ingest.sample import Sample, evidence_for
from benchledger.ingest.staging import UPLOADS_STORE, Parts, StagedState, Store, parsed_parts, scan
from benchledger.ingest.uploads.hosts import host_key
from benchledger.ingest.uploads.inbox import Inbox
from benchledger.ingest.uploads.journal_tables import (
    Arrival,
    RetirementRow,
    RetractionRow,
    SignoffRow,
    WaiverRow,
    arrival_row,
    retirement_rows,
    retraction_rows,
    signoff_rows,
    waiver_rows,
)
from benchledger.ingest.uploads.recognise import NEEDS_ADMIN, READERS, parser_for
from benchledger.ingest.uploads.states import arrival_states
from benchledger.ingest.uploads.unread import UnreadFile, facts_of, rejections_by_file, unread_rows
from benchledger.reading.frames import (
    Frame,
    Parsed,
    ParsedFile,
    Parser,
    Rejection,
    Row,
    describe_rejection,
    to_frame,
)
from benchledger.reading.text import at_any_depth
from benchledger.sources import UPLOADED

_OF_HOSTS = (UnreadFile, WaiverRow, RetirementRow, SignoffRow)
MODELS_BY_SOURCE: dict[str, tuple[type[Frame], ...]] = {
    UPLOADS_STORE: (Arrival, RetractionRow),
    **{
        name: (*READERS[name].models, *(_OF_HOSTS if source.judges_hosts else ()))
        for name, source in UPLOADED.items()
    },
}


def stage_sources(
    home: Home,
    settings: Settings,
    set_aside: Mapping[str, str],
    entries: Sequence[Entry] | None = None,
) -> dict[str, StagedState]:
    """The state of each store. `set_aside` gives, by SHA-256, the causes to reject valid files.

    `entries` holds staging to an earlier state of the journal.
    """
    with home.lock(f"stage_{UPLOADS_STORE}"):
        evidence = evidence_for(home)
        staging = _Staging(home, evidence, entries or evidence.entries(), set_aside)
        with parsed_parts(home, UPLOADS_STORE, staging.new_files(), len(staging.new)) as parts:
            staging.learn_files(parts)
            states = {name: staging.stage_source(name, settings, parts) for name in UPLOADED}
            # Last, as a build takes its word for how much of the journal is staged.
            return states | {UPLOADS_STORE: staging.stage_overview(parts)}


def tidy_inbox(home: Home) -> None:
    """Removes the files that need nothing more, and puts their reasons beside the rest."""
    if not Inbox(home).holds_collected_files():
        return
    store = Store(home, UPLOADS_STORE)
    reasons = _reasons(store)
    problems: dict[tuple[str, str | None], list[str]] = {}
    for row in store.read(Arrival).iter_rows(named=True):
        if row["refusal"]:
            found = [row["refusal"]]
        else:
            is_settled = row["is_retracted"] or row["is_attached"]
            found = [] if is_settled else reasons.get(row["sha256"], [])
        problems[row["upload_id"], host_key(row["host"])] = problems[row["upload_id"], None] = found
    Inbox(home).sweep(problems)


def rejections_by_source(home: Home) -> dict[str, list[str]]:
    """What could not be read of the uploads that are neither retracted nor attached."""
    store = Store(home, UPLOADS_STORE)
    reasons = _reasons(store)
    sources = dict(store.read(ParsedFile).select("sha256", "source").iter_rows())
    arrivals = (
        store.read(Arrival)
        .filter(~pl.any_horizontal("is_retracted", "is_attached", "is_mended"))
        .unique("upload_id", keep="first", maintain_order=True)
    )
    found: dict[str, list[str]] = {source: [] for source in MODELS_BY_SOURCE}
    for digest, name, refusal in arrivals.select("sha256", "file_name", "refusal").iter_rows():
        for problem in [refusal] if refusal else reasons.get(digest, []):
            found[_store_of(sources.get(digest))].append(f"{name}: {problem}")
    return found


def _reasons(store: Store) -> dict[str, list[str]]:
    """By SHA-256."""
    reasons: dict[str, dict[str, None]] = {}
    for rejection in store.read(Rejection).iter_rows(named=True):
        reasons.setdefault(rejection["sha256"], {})[describe_rejection(rejection)] = None
    return {digest: list(each) for digest, each in reasons.items()}


def _store_of(source: str | None) -> str:
    return source if source in UPLOADED else UPLOADS_STORE


def _parse_as_before(parse: Parser, data: bytes) -> Parsed:
    """What an older version accepted stays accepted."""
    with at_any_depth():
        return parse(data)


def _parse_and_set_aside(cause: str, parse: Parser, data: bytes) -> Parsed:
    """It is parsed all the same, for its source and the hosts that it names."""
    parsed = parse(data)
    parsed.set_aside_for = cause
    parsed.has_unnamed_run = any(each.has_unnamed_run(parsed) for each in READERS.values())
    parsed.reject(None, None, cause)
    return parsed


class _Staging:
    """One pass over the journal. A file's owner is the name of the store that holds its rows."""

    def __init__(
        self, home: Home, evidence: Evidence, entries: Sequence[Entry], set_aside: Mapping[str, str]
    ) -> None:
        self.home, self.evidence, self.set_aside = home, evidence, set_aside
        self.entries = entries
        self.retractions, self.waivers = retraction_rows(entries), waiver_rows(entries)
        self.retirements, self.signoffs = retirement_rows(entries), signoff_rows(entries, evidence)
        self.arrivals: list[Row] = []
        self.unread: list[Row] = []
        uploads = [each for each in entries if isinstance(each, Upload)]
        self.file_names = {each.sha256: each.name for each in uploads}
        # A later version may find a table in what the upload token left here as unreadable.
        self.from_operators = {each.sha256 for each in uploads if not each.is_evidence_only}
        self.owners: dict[str, str] = {}
        for name in MODELS_BY_SOURCE:
            files = Store(home, name).read(ParsedFile).select("sha256", "source", "set_aside_for")
            self.owners |= {
                digest: name
                for digest, source, cause in files.iter_rows()
                if _store_of(source) == name
                and digest in self.file_names
                and cause == set_aside.get(digest)
            }
        forbidden = Store(home, UPLOADS_STORE).read(Rejection).filter(reason=NEEDS_ADMIN)
        for digest in self.from_operators & set(forbidden["sha256"]):  # an operator sent it since
            self.owners.pop(digest, None)
        self.new = self.file_names.keys() - self.owners.keys()

    def new_files(self) -> Iterator[tuple[str, bytes, Parser]]:
        first = first_uploads(self.entries, self.new)
        for digest in sorted(self.new):
            try:
                data = self.evidence.read(digest)
            except BenchledgerError as error:
                if digest[:ID_LENGTH] not in self._unretracted_ids:
                    continue
                raise BenchledgerError(
                    f"{error} It holds {self.file_names[digest]}; to go on without it,"
                    f" `benchledger retract {digest[:ID_LENGTH]} --reason damaged`."
                ) from error
            parse = parser_for(first[digest], is_evidence_only=digest not in self.from_operators)
            if not first[digest].batch:
                parse = functools.partial(_parse_as_before, parse)
            if cause := self.set_aside.get(digest):
                parse = functools.partial(_parse_and_set_aside, cause, parse)
            yield digest, data, parse

    def learn_files(self, parts: Parts) -> None:
        """The state of an arrival depends on the hosts that its file names."""
        new = scan(ParsedFile, parts.get(ParsedFile, [])).select("sha256", "source").collect()
        self.owners |= {digest: _store_of(source) for digest, source in new.iter_rows()}
        files = {row["sha256"]: row for row in self._rows(ParsedFile, parts)}
        rejections = rejections_by_file(self._rows(Rejection, parts))
        facts = {
            digest[:ID_LENGTH]: facts_of(file, rejections.get(digest, ()))
            for digest, file in files.items()
        }
        arrivals = arrival_states(self.entries, facts)
        set_aside = {digest[:ID_LENGTH] for digest in self.set_aside}
        self.arrivals = [arrival_row(each, each.entry.id in set_aside) for each in arrivals]
        self.unread = unread_rows(arrivals, files, rejections)

    def stage_source(self, name: str, settings: Settings, parts: Parts) -> StagedState:
        """With its share of the journal alone, so that other sources' uploads do not change it."""
        store, reader = Store(self.home, name), READERS[name]
        files = self._files_of(name)
        ids = {digest[:ID_LENGTH] for digest in files}
        others = {row["upload_id"] for row in self.arrivals} - ids
        facts: dict[type[Frame], list[Row]] = {}
        if UPLOADED[name].judges_hosts:
            facts = {UnreadFile: self.unread, WaiverRow: self.waivers, SignoffRow: self.signoffs}
            facts[RetirementRow] = self.retirements
        else:
            others |= {row["waiver_id"] for row in self.waivers}
            others |= {row["retirement_id"] for row in self.retirements}
        facts |= {
            Arrival: [row for row in self.arrivals if row["upload_id"] in ids],
            # Only SQL knows whose run or report an id is, so those go to every source.
            RetractionRow: [
                row for row in self.retractions if ids and row["target_id"] not in others
            ],
        }
        for model, make in reader.from_settings.items():
            facts[model] = make(settings)
        digest = store.digest(self._versions(files), *facts.values())
        if (state := store.state()) and state.digest == digest:
            return state
        tables = store.merged(reader.models, files - self.new, files & self.new, parts)
        del facts[Arrival]
        tables |= {model: to_frame(model, rows).lazy() for model, rows in facts.items()}
        tables[Arrival] = self._arrival_table.filter(pl.col("upload_id").is_in(list(ids)))
        state = store.replace(tables, digest)
        return msgspec.structs.replace(state, files_parsed=len(files & self.new))

    def stage_overview(self, parts: Parts) -> StagedState:
        store = Store(self.home, UPLOADS_STORE)
        journal = self.arrivals, self.retractions, self.waivers, self.retirements, self.signoffs
        digest = store.digest(self._versions(set(self.owners)), *journal)
        if (state := store.state()) and state.digest == digest:
            return state
        unclaimed = self._files_of(UPLOADS_STORE)
        tables = store.merged((), unclaimed - self.new, unclaimed & self.new, parts)
        for model, table in tables.items():
            claimed = [Store(self.home, name).path(model) for name in UPLOADED]
            tables[model] = pl.concat([table, scan(model, claimed)])
        tables[Arrival] = self._arrival_table
        tables[RetractionRow] = to_frame(RetractionRow, self.retractions).lazy()
        sent = [] if isinstance(self.evidence, Sample) else sent_entries(self.entries)
        state = store.replace(tables, digest, journal=(len(sent), digest_entries(sent)))
        return msgspec.structs.replace(state, files_parsed=len(self.new & self.owners.keys()))

    def _files_of(self, store: str) -> set[str]:
        return {digest for digest, owner in self.owners.items() if owner == store}

    def _versions(self, files: set[str]) -> list[tuple[str, str | None]]:
        return [(digest, self.set_aside.get(digest)) for digest in sorted(files)]

    def _rows(self, model: type[Frame], parts: Parts) -> Iterator[Row]:
        """Of every upload, from the stores as they are and from what was just parsed."""
        tables = [scan(model, parts.get(model, []))]
        for name in MODELS_BY_SOURCE:
            if kept := self._files_of(name) - self.new:
                table = scan(model, [Store(self.home, name).path(model)])
                tables.append(table.filter(pl.col("sha256").is_in(list(kept))))
        return pl.concat(tables).collect().iter_rows(named=True)

    @functools.cached_property
    def _arrival_table(self) -> pl.LazyFrame:
        return to_frame(Arrival, self.arrivals).lazy()

    @functools.cached_property
    def _unretracted_ids(self) -> set[str]:
        return {each.entry.id for each in arrival_states(self.entries) if not each.is_retracted}
