"""Withdraws uploads, reports, runs, waivers and retirements, or restores them."""

import contextlib
from collections.abc import Container, Sequence
from typing import NamedTuple

from benchledger.answers.tracing.provenance import SHORTEST_PREFIX, find
from benchledger.core.errors import BenchledgerError, UsageError
from benchledger.core.grouping import grouped
from benchledger.core.home import Home
from benchledger.core.ledger import (
    ID_LENGTH,
    Ledger,
    Refusal,
    Retirement,
    Retraction,
    Upload,
    Waiver,
    utc_now,
)
from benchledger.core.output import name_some, terminal_text
from benchledger.ingest.uploads.facts import UNSTORED, Facts, FileFacts
from benchledger.ingest.uploads.hosts import archive_stem, host_key, is_same_host, short_host
from benchledger.ingest.uploads.inbox import Inbox
from benchledger.ingest.uploads.states import ArrivalState, arrival_states, retractions_in_force
from benchledger.sources import MARTS
from benchledger.warehouse.published import open_warehouse

_UPDATE = "`benchledger run` updates the marts."


class _Target(NamedTuple):
    ids: tuple[str, ...]
    """The current id, then others that the same run has had."""
    upload_ids: tuple[str, ...] = ()


def retract(
    home: Home,
    typed: Sequence[str],
    reason: str,
    undo: bool,
    host: str | None = None,
    all_hosts: bool = False,
) -> str:
    """Writes nothing unless every id is good. Returns what was done, a sentence on each line."""
    journal = _Journal(home, reason, undo)
    targets = dict.fromkeys(journal.resolve(each) for each in typed)
    states = journal.states({each.ids[0] for each in targets})
    unretracted = grouped((each.entry.id, each) for each in states if not each.is_retracted)
    new, lines = [], []
    whose = f" for {terminal_text(host)}" if host else ""
    for ids, upload_ids in targets:
        in_force = [each for one in ids for _, each in journal.in_force.get(one, ())]
        if undo:
            new += [journal.entry(e.target_id, e.host) for e in _to_restore(ids[0], in_force, host)]
            lines.append(f"Restored {ids[0]}{whose}.")
            continue
        arrivals = unretracted.get(ids[0], [])
        servers = journal.servers(arrivals)
        is_retracted = in_force and not arrivals and not journal.recurred(upload_ids, in_force)
        if is_retracted or (host and _of_host(in_force, host) and not servers.named(host)):
            lines.append(f"{ids[0]} is retracted already{whose}.")
        elif host:
            new += [journal.entry(ids[0], each) for each in servers.only(host, ids[0])]
            lines.append(f"Retracted {ids[0]}{whose}.")
        else:
            new.append(journal.entry(ids[0], upload_ids=upload_ids))
            lines.append(f"Retracted {ids[0]}{servers.every(ids[0], all_hosts)}.")
    return journal.write(new, lines)


class _Servers(NamedTuple):
    """Those that an upload stands for."""

    separate: Sequence[str] = ()
    """It can be withdrawn from each of these alone."""
    joined: Sequence[str] = ()
    """One readable file holds a test of each of these, so it goes for all of them or none."""
    is_one_log: bool = False
    """It was sent once, and names the nodes of its run."""

    def named(self, host: str) -> list[str]:
        return [each for each in self.separate if is_same_host(each, host)]

    def only(self, host: str, target_id: str) -> list[str]:
        if self.joined:
            raise UsageError(
                f"{target_id} holds tests of {name_some(list(self.joined))}. Retract one test by"
                " the id that `benchledger gpus --host NAME` shows, or give --all-hosts."
            )
        if not self.separate:
            raise UsageError(f"{target_id} is not kept server by server, so give no --host.")
        if not (found := self.named(host)):
            raise UsageError(
                f"{target_id} does not stand for {terminal_text(host)}, but for"
                f" {name_some(list(self.separate))}."
            )
        if len(found) > 1 and host_key(host) not in map(host_key, found):
            raise UsageError(f"Give the host in full: {name_some(found)}.")
        return found

    def every(self, target_id: str, is_asked: bool) -> str:
        """Words that name them if there are several, which takes `is_asked`."""
        names = _distinct(self.joined or self.separate)
        if len(names) < 2 or self.is_one_log:
            return ""
        if not is_asked:
            raise UsageError(
                f"{target_id} stands for {len(names):,} servers: {name_some(names)}. Give"
                " --host NAME to retract it for one of them, or --all-hosts."
            )
        return f" for {name_some(names)}"


def _distinct(hosts: Sequence[str]) -> list[str]:
    """Each server once: `n1` is left out beside `n1.example`."""
    by_key = {host_key(each): each for each in hosts}
    short = {short_host(each) for each in hosts if short_host(each) != host_key(each)}
    return [each for key, each in by_key.items() if key not in short]


def _of_host(retractions: Sequence[Retraction], host: str) -> list[Retraction]:
    return [each for each in retractions if each.host and is_same_host(each.host, host)]


def _to_restore(
    target_id: str, in_force: Sequence[Retraction], host: str | None
) -> Sequence[Retraction]:
    if host and not all(each.host for each in in_force):
        raise UsageError(f"{target_id} is retracted for every host, so undo that without --host.")
    if chosen := _of_host(in_force, host) if host else in_force:
        return chosen
    how = f"for {terminal_text(host)}" if host else "itself"
    raise BenchledgerError(
        f"{target_id} is not retracted {how}. `benchledger explain {target_id}` shows what is."
    )


def retract_rejected(home: Home, host: str | None, reason: str, undo: bool) -> str:
    """Every file of which nothing could be read; with a host, for that host alone."""
    journal = _Journal(home, reason, undo)
    new: dict[tuple[str, str | None], Retraction] = {}
    names: dict[str, str] = {}
    for arrival in journal.states():
        entry = arrival.entry
        if isinstance(entry, Upload) and not journal.facts[entry.sha256].is_unread:
            continue
        hosts: Sequence[str | None]
        if undo:
            hosts = [each.host for _, each in journal.in_force.get(entry.id, ())]
        elif arrival.is_settled:
            continue
        else:
            hosts = [*arrival.open_hosts, arrival.possible_host] if host else [None]
        for each in hosts:
            if host is None or (each and is_same_host(each, host)):
                new[entry.id, host_key(each)] = journal.entry(entry.id, each)
                names[entry.id] = terminal_text(entry.name)
    verb = "Restored" if undo else "Retracted"
    whose = f" for {terminal_text(host)}" if host else ""
    lines = [f"{verb} {upload_id}{whose}: {name}" for upload_id, name in names.items()]
    nothing = f"No wholly unread file {'is retracted' if undo else 'stands'}{whose}."
    if not undo:
        nothing += " One that was read in part, or set aside, is retracted by its id."
    return journal.write(list(new.values()), lines or [nothing])


class _Journal:
    def __init__(self, home: Home, reason: str, undo: bool) -> None:
        self.home, self.undo = home, undo
        self.reason = reason.strip().encode(errors="replace").decode()
        if not (self.reason or undo):
            raise UsageError("Say why with --reason.")
        self.ledger = Ledger(home.ledger)
        self.entries, self.facts = self.ledger.entries(), FileFacts(self.ledger)
        if not self.entries:
            raise BenchledgerError(f"The ledger in {home.root} holds nothing to retract.")
        self.in_force = retractions_in_force(self.entries)
        self._ids = {
            each.id
            for each in self.entries
            if isinstance(each, Upload | Refusal | Waiver | Retirement)
        }
        self._facts_by_id: dict[str, Facts] = {}

    def resolve(self, typed: str) -> _Target:
        prefix = typed.strip().lower()[:ID_LENGTH]
        own = [prefix] if prefix in self._ids else [i for i in self._ids if i.startswith(prefix)]
        if len(own) == 1 and len(prefix) >= SHORTEST_PREFIX:  # also one that is not published yet
            return _Target(tuple(own))
        with open_warehouse(self.home) as warehouse:
            mart, current = find(warehouse, typed)
            if mart in MARTS and MARTS[mart].history:
                raise UsageError(
                    "A public result follows its source, and cannot be retracted. A saved response"
                    " can be, by the upload_id that `benchledger explain` shows."
                )
            query = "select evidence_id, upload_id from upload_contents where current_id = $id"
            rows = warehouse.rows(f"{query} order by all", {"id": current}).values
        ids = dict.fromkeys([current, *(evidence_id for evidence_id, _ in rows)])
        return _Target(tuple(ids), tuple(dict.fromkeys(each for _, each in rows if each)))

    def recurred(self, upload_ids: Sequence[str], in_force: Sequence[Retraction]) -> bool:
        """A file that holds a retracted test has arrived again since."""
        since = max(map(self.entries.index, in_force)) if upload_ids else len(self.entries)
        later = self.entries[since:]
        return any(isinstance(each, Upload) and each.id in upload_ids for each in later)

    def states(self, ids: Container[str] | None = None) -> list[ArrivalState]:
        """Of these uploads or of all, with the hosts that each names, for which it is read."""
        uploads = [
            each
            for each in self.entries
            if isinstance(each, Upload) and (ids is None or each.id in ids)
        ]
        self.facts.load(each.sha256 for each in uploads)
        self._facts_by_id = {each.id: self.facts[each.sha256] for each in uploads}
        states = arrival_states(self.entries, self._facts_by_id)
        return [each for each in states if ids is None or each.entry.id in ids]

    def servers(self, arrivals: Sequence[ArrivalState]) -> _Servers:
        """Of one upload. An order is one document, and a benchmark is its last host's alone."""
        if not arrivals:
            return _Servers()
        entry, facts = arrivals[0].entry, self._facts_by_id.get(arrivals[0].entry.id, UNSTORED)
        if facts.needs_admin or not (facts.is_a_test or facts.is_unread):
            return _Servers()
        given = [each.entry.host for each in arrivals if each.entry.host]
        shown = [host for each in arrivals for host in each.hosts]
        guessed = [each.possible_host for each in arrivals if each.possible_host]
        if facts.is_unread:
            is_archive = facts.is_archive or archive_stem(entry.name)
            is_one_log = not is_archive and len(_distinct(given)) < 2
            return _Servers(shown or guessed, is_one_log=is_one_log)
        if len(facts.named_hosts) > 1 and isinstance(entry, Upload):
            return _Servers(given, self._tested_apart(entry))
        return _Servers(given or shown)

    def _tested_apart(self, upload: Upload) -> list[str]:
        """The hosts of a file with several tests. A run across several nodes is one test."""
        from benchledger.evidence.gpu_tests.schema import Report
        from benchledger.ingest.uploads.recognise import parser_for

        runs = []
        with contextlib.suppress(BenchledgerError):  # a damaged blob must be retractable
            runs = parser_for(upload)(self.ledger.read(upload.sha256)).rows.get(Report, [])
        hosts = _distinct(
            [r["hostname"] for r in runs if r.get("hostname") and r["node_count"] == 1]
        )
        return hosts if len(hosts) > 1 else []

    def entry(
        self, target_id: str, host: str | None = None, upload_ids: tuple[str, ...] = ()
    ) -> Retraction:
        return Retraction(target_id, self.reason, self.undo, host, upload_ids, at=utc_now())

    def write(self, new: Sequence[Retraction], lines: Sequence[str]) -> str:
        if not new:
            return "\n".join(lines)
        self.ledger.append(new)
        removed = 0 if self.undo else self._clear_inbox({each.target_id for each in new})
        cleared = [f"Files removed from the inbox: {removed:,}."] if removed else []
        return "\n".join([*lines, *cleared, _UPDATE])

    def _clear_inbox(self, upload_ids: set[str]) -> int:
        latest = {
            (each.entry.id, key): each
            for each in arrival_states(self.ledger.entries(), self._facts_by_id)
            if each.entry.id in upload_ids
            for key in (host_key(each.entry.host), None)
        }
        withdrawn = {
            key
            for key, each in latest.items()
            if each.is_retracted
            and isinstance(each.entry, Upload)
            and self.ledger.holds(each.entry.sha256)
        }
        return Inbox(self.home).remove(withdrawn)
