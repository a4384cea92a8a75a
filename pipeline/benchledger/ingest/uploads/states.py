"""The state of each arrival in the journal: whether it is retracted, attached or mended."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta

from benchledger.core.grouping import grouped
from benchledger.core.ledger import Arriving, Entry, Refusal, Retraction, Sighting, Upload
from benchledger.ingest.uploads.facts import UNSTORED, Facts
from benchledger.ingest.uploads.hosts import (
    archive_stem,
    host_key,
    host_of_kit_archive,
    is_same_host,
    short_host,
)

NOT_READABLE = "the file is not readable"
"""The reason of a refusal for lack of permission, which ends when the file is stored."""
# Formats 1 and 2 recorded no batch, but wrote the entries of one in quick succession.
_OLD_BATCH_GAP = timedelta(seconds=0.25)


def stamp(entry: Arriving | Sighting) -> tuple[str, int | None]:
    """The same for as long as a file is untouched, wherever its folder is moved."""
    return entry.name.rpartition("/")[2], entry.modified_ns


def file_keys(entry: Arriving) -> list[object]:
    """What a host's file is known by without its bytes."""
    host = host_key(entry.host)
    by_stamp = [] if entry.modified_ns is None else [(host, stamp(entry))]
    return [(host, os.path.normpath(entry.name)), *by_stamp]


class Batches:
    """Numbers a batch by the position of its first entry. It must be shown arrivals in order."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._previous: tuple[int, Arriving, int] | None = None

    def number(self, position: int, entry: Arriving) -> int:
        if entry.batch:
            return self._numbers.setdefault(entry.batch, position)
        number = position
        if self._previous and entry.route in ("add", "inbox"):
            before, previous, its_number = self._previous
            is_next = before == position - 1 and previous.route == entry.route
            if is_next and abs(entry.at - previous.at) < _OLD_BATCH_GAP:
                number = its_number
        self._previous = position, entry, number
        return number


@dataclass(slots=True)
class ArrivalState:
    position: int
    entry: Arriving
    batch: int
    hosts: Sequence[str] = ()
    """Those given with it or named in it, for which it is not retracted."""
    open_hosts: Sequence[str] = ()
    """Those of them that no attachment has released either."""
    possible_host: str | None = None
    """`node17` for an unread `node17.zip`, which is open too if there is such a server."""
    is_retracted: bool = False
    is_attached: bool = False
    """It is attached, and that has released all of its hosts."""
    is_mended: bool = False
    """A refusal for lack of permission, whose file was stored later."""

    @property
    def is_settled(self) -> bool:
        """If it could not be read, nobody need do anything about that."""
        return self.is_retracted or self.is_attached or self.is_mended


def retractions_in_force(entries: Iterable[Entry]) -> dict[str, list[tuple[int, Retraction]]]:
    """With their positions, by the id that they withdraw."""
    latest = {
        (entry.target_id, host_key(entry.host)): (position, entry)
        for position, entry in enumerate(entries, start=1)
        if isinstance(entry, Retraction)
    }
    return grouped((e.target_id, (position, e)) for position, e in latest.values() if not e.undo)


def arrival_states(
    entries: Sequence[Entry], facts: Mapping[str, Facts] | None = None
) -> list[ArrivalState]:
    """Of every arrival, oldest first. `facts` are by id: without them, only given hosts count."""
    batches, arrivals = Batches(), []
    locked: dict[object, list[ArrivalState]] = {}
    for position, entry in enumerate(entries, start=1):
        if not isinstance(entry, Upload | Refusal):
            continue
        arrivals.append(arrival := ArrivalState(position, entry, batches.number(position, entry)))
        if isinstance(entry, Refusal):
            for key in file_keys(entry) if entry.reason == NOT_READABLE else ():
                locked.setdefault(key, []).append(arrival)
        elif locked:
            for key in file_keys(entry):
                for refusal in locked.pop(key, ()):
                    refusal.is_mended = True
    in_force = retractions_in_force(entries)
    for upload_id, own in grouped((each.entry.id, each) for each in arrivals).items():
        unknown = UNSTORED if isinstance(own[0].entry, Refusal) else Facts()
        settle(own, in_force.get(upload_id, ()), (facts or {}).get(upload_id, unknown))
    return arrivals


class _Releases:
    """Retractions or attachments of one upload, each for one host and as of a position."""

    def __init__(self, releases: Iterable[tuple[int, str | None]]) -> None:
        self._by_name: dict[str, list[tuple[int, str]]] = {}
        self.latest = 0
        for position, host in releases:
            if host:
                self._by_name.setdefault(short_host(host), []).append((position, host))
                self.latest = max(self.latest, position)

    def remaining(self, hosts: Sequence[str], began: int) -> list[str]:
        if not self._by_name:  # as for nearly every upload
            return list(hosts)
        return [
            host
            for host in hosts
            if not any(
                began <= position and is_same_host(host, released)
                for position, released in self._by_name.get(short_host(host), ())
            )
        ]


def settle(
    own: Sequence[ArrivalState], retractions: Sequence[tuple[int, Retraction]], facts: Facts
) -> None:
    """Fills in the arrivals of one upload.

    A retraction or an attachment covers the tests that had begun by then. A repeat begins a test,
    and so does a new host; any other arrival only says more about the last test of its host.
    """
    whole = max((position for position, each in retractions if not each.host), default=0)
    withdrawn = _Releases((position, each.host) for position, each in retractions)
    attachments = _releasing_attachments(own, facts)
    attached = _Releases((each.position, each.entry.host) for each in attachments)
    releasing = {each.position for each in attachments}
    beginnings: dict[str | None, int] = {None: own[0].position}
    given = next((each.entry.host for each in own if each.entry.host), None)
    for arrival in own:
        entry, key = arrival.entry, host_key(arrival.entry.host)
        begins = entry.is_repeat or (entry.batch and key not in beginnings)
        began = arrival.position if begins else beginnings.get(key, beginnings[None])
        beginnings[key] = beginnings[None] = began
        given = entry.host or given
        # A test that was read is its given host's alone, even if it calls itself `ubuntu`.
        is_withdrawn = given and not facts.is_unread and not withdrawn.remaining([given], began)
        if began <= whole or is_withdrawn:
            arrival.is_retracted = True
        else:
            arrival.hosts = withdrawn.remaining(_hosts(entry, facts), began)
            arrival.is_retracted = not arrival.hosts and began <= withdrawn.latest
        if arrival.position not in releasing:
            arrival.open_hosts = attached.remaining(arrival.hosts, began)
        is_kept = isinstance(entry, Upload)  # an attachment that was refused is still a rejection
        arrival.is_attached = is_kept and not arrival.open_hosts and began <= attached.latest
        stem = facts.is_unread and not host_of_kit_archive(entry.name) and archive_stem(entry.name)
        if stem and not arrival.is_settled and arrival.position not in releasing:
            arrival.possible_host = next(iter(withdrawn.remaining([stem], began)), None)


def _hosts(entry: Arriving, facts: Facts) -> list[str]:
    by_name = host_of_kit_archive(entry.name) if facts.is_unread else None
    return list(filter(None, (entry.host, *facts.named_hosts, by_name)))


def _releasing_attachments(own: Sequence[ArrivalState], facts: Facts) -> list[ArrivalState]:
    """A photograph is released at once. Unread evidence must be stored first, and attached later.

    So its sender has been told that it may hold a failure, and an operator has decided.
    """
    attachments = [each for each in own if each.entry.is_attached]
    if not (attachments and any(is_unread_evidence(each.entry, facts) for each in own)):
        return attachments
    unattached = [each for each in own if not each.entry.is_attached]

    def was_stored(attachment: ArrivalState) -> bool:
        """For its host, or for none in particular."""
        host = str(attachment.entry.host)
        earlier = (_hosts(e.entry, facts) for e in unattached if e.batch < attachment.batch)
        return any(not hosts or any(is_same_host(host, h) for h in hosts) for hosts in earlier)

    return [
        each
        for each in attachments
        if isinstance(entry := each.entry, Upload)
        and (entry.is_released or (not entry.is_evidence_only and was_stored(each)))
    ]


def is_unread_evidence(entry: Arriving, facts: Facts) -> bool:
    """The kit's archive is evidence by its name, however little is left of it."""
    return facts.is_unread_evidence or bool(facts.is_unread and host_of_kit_archive(entry.name))
