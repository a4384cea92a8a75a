"""Decides, for every way in, whether an arriving file is a duplicate or gets a journal entry.

A test is its bytes, its host and its time. Bytes that a host has sent before are a repeat, which is
a new test, if a later run could have written them, the file is not the one that came before, and
something has happened to the host since. Otherwise they get an entry only if they say more.

The upload token sends tests, and may add a label that is missing. It corrects nothing.
"""

from collections.abc import Sequence
from datetime import datetime
from os.path import normpath
from typing import NamedTuple

from msgspec.structs import replace

from benchledger.core.errors import ForbiddenError
from benchledger.core.ledger import Arriving, Ledger, Refusal, Sighting, Upload
from benchledger.ingest.uploads.facts import UNSTORED, Facts, FileFacts
from benchledger.ingest.uploads.history import History, stated
from benchledger.ingest.uploads.hosts import archive_stem, host_key, is_same_host
from benchledger.ingest.uploads.states import ArrivalState, is_unread_evidence


class Admitted(NamedTuple):
    entry: Arriving
    changes: list[str]
    """How it contradicts what was said of the same bytes before."""


class Admission:
    """Not for several threads at once."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self.facts = ledger, FileFacts(ledger)
        self.history = History(self.facts)
        self._without_news: list[Arriving] = []

    def admit(
        self, candidates: Sequence[Arriving], may_release: bool = False
    ) -> list[Admitted | None]:
        """Journals some or all of one batch, whose blobs are stored. A duplicate gives None.

        `may_release` is for an operator's `--attach`. A folder named `attachments` is no decision.
        """
        if not candidates:
            return []
        self._catch_up()
        journalled = len(self.history.entries)
        admitted: dict[int, Admitted] = {}
        known: dict[int, Arriving] = {}
        for number, entry in enumerate(candidates):
            if isinstance(entry, Upload) and entry.is_evidence_only:
                self._require_no_correction(entry)
            if not (past := self.history.arrivals(entry.id, entry.host)):
                admitted[number] = self._enter(entry)
            elif self._is_another_archive(entry, past):
                admitted[number] = self._enter(replace(entry, is_repeat=True))
            else:
                known[number] = self._released(entry) if may_release else entry
        self.facts.load(each.sha256 for each in known.values() if isinstance(each, Upload))

        # A batch has no order: a new log in the last part of a large `add` makes a repeat of an
        # old one in its first part, too.
        earlier = [each for each in self._without_news if each.batch == candidates[0].batch]
        waiting = dict(enumerate(earlier, start=len(candidates)))
        waiting |= {number: each for number, each in known.items() if self._may_be_a_test(each)}
        self._enter_repeats(waiting, admitted)
        for number, entry in known.items():
            if number not in admitted and self._says_more(entry):
                admitted[number] = self._enter(entry)
        self._enter_repeats(waiting, admitted)
        self._without_news = list(waiting.values())

        for number, entry in known.items():
            if number not in admitted:
                self._remember(entry)
        self.ledger.append(self.history.entries[journalled:])
        return [admitted.get(number) for number in range(len(candidates))]

    def state(self, entry: Arriving) -> ArrivalState:
        """Of an entry that `admit` has seen, or of the one that it duplicates."""
        return self.history.last_state(entry.id, entry.host, self._facts(entry))

    def _catch_up(self) -> None:
        entries, learnt = self.ledger.entries(), self.history.entries
        # A backup was restored, or the last append failed or followed another process's.
        if entries[: len(learnt)] != learnt:
            self.history = History(self.facts)
        for entry in entries[len(self.history.entries) :]:
            self.history.learn(entry)
        self.history.entries = entries  # the same objects compare quickly

    def _require_no_correction(self, entry: Upload) -> None:
        if not self.history.arrivals(entry.id, None) or self._facts(entry).is_companion:
            return
        if self._releases(entry):
            change, remedy = "attaching it", "retract it"
        elif self._redates(entry):
            change, remedy = "giving it another time", "send a new test without tested_at"
        elif self._relabels(entry):
            change, remedy = "giving it another host or label", "use `benchledger add`"
        else:
            return
        raise ForbiddenError(
            f"this file is stored already (id {entry.id}), and the upload token only sends"
            f" evidence: {change} needs BENCHLEDGER_ADMIN_TOKEN; or {remedy}"
        )

    def _releases(self, entry: Upload) -> bool:
        """As an attachment, the file would no longer hold its host back."""
        return entry.is_attached and any(
            not (each.is_settled or each.entry.is_attached)  # to send it again is only a retry
            and (not each.hosts or any(is_same_host(str(entry.host), h) for h in each.open_hosts))
            for each in self.history.states(entry.id, self._facts(entry))
        )

    def _is_another_archive(self, entry: Arriving, past: Sequence[ArrivalState]) -> bool:
        """Full disks leave `n1.tar.gz` and `n2.tar.gz` both empty, and each name holds one back."""
        if entry.host or not (stem := archive_stem(entry.name)):
            return False
        is_new = all(stem != archive_stem(each.entry.name) for each in past)
        return is_new and self._facts(entry).is_unread

    def _released(self, entry: Arriving) -> Arriving:
        """Marks unread evidence that is attached for the second time."""
        if not (isinstance(entry, Upload) and is_unread_evidence(entry, self._facts(entry))):
            return entry
        last = self.state(entry)
        is_again = last.entry.is_attached and last.entry.batch != entry.batch
        return replace(entry, is_released=is_again)

    def _redates(self, entry: Upload) -> bool:
        """A stored test comes again with another time, as 1 April for a log dated 1 March.

        After a repair, the same bytes with a new time are a repeat instead. If SQL then finds
        them to be a copy, as of an all-reduce's very rates, it keeps the first time.
        """
        past = self.history.arrivals(entry.id, entry.host)
        if not past or entry.tested_at in {None, *self._times(entry)}:
            return False
        return not (self._may_be_a_test(entry) and self.history.has_news(entry, past[-1].batch))

    def _relabels(self, entry: Upload) -> bool:
        """A benchmark that is stored for n1 or an L4 comes again for n2 or a B300.

        A GPU test may come for a second host, as two servers can write the same bytes.
        """
        before = self.history.stated(entry.id)
        return not self._is_about_a_server(entry) and any(
            str(before.get(label, value)).lower() != str(value).lower()
            for label, value in stated(entry).items()
        )

    def _enter(self, entry: Arriving) -> Admitted:
        before = self.history.stated(entry.id)
        changes = [
            # Only SQL knows whether another host means a twin, or a report that has moved.
            f"the same bytes last came for the host {before[label]}"
            if label == "host"
            else f"its {label} was given as {before[label]}, and is now {value}"
            for label, value in (stated(entry) if isinstance(entry, Upload) else {}).items()
            if before.get(label, value) != value
        ]
        if changes and self._facts(entry).is_companion:
            changes = []
        by_token = isinstance(entry, Upload) and entry.is_evidence_only
        if by_token and self.history.arrivals(entry.id, None) and self._facts(entry).is_a_test:
            changes = ["with the upload token, a test that is stored keeps its host and its time"]
        self.history.learn(entry)
        return Admitted(entry, changes)

    def _enter_repeats(self, waiting: dict[int, Arriving], admitted: dict[int, Admitted]) -> None:
        """Moves from `waiting` those whose host has news. One repeat is news to the next."""
        count = None
        while count != (count := len(waiting)):
            for number, entry in list(waiting.items()):
                last = self.history.arrivals(entry.id, entry.host)[-1]
                if last.entry.batch == entry.batch:
                    del waiting[number]
                elif self.history.has_news(entry, since=last.batch):
                    admitted[number] = self._enter(replace(waiting.pop(number), is_repeat=True))

    def _may_be_a_test(self, entry: Arriving) -> bool:
        facts = self._facts(entry)
        if not (facts.is_undated or facts.is_unread) or self.history.same_files(entry, entry.host):
            return False
        if isinstance(entry, Refusal) or entry.tested_at is None:
            return True
        if times := self._times(entry):
            return entry.tested_at not in times
        # A first --tested-at dates the stored test, unless that is retracted.
        return self.history.last_state(entry.id, entry.host, facts).is_retracted

    def _says_more(self, entry: Arriving) -> bool:
        if isinstance(entry, Refusal):
            return False
        before = self.history.stated(entry.id)
        labels = {name: value for name, value in stated(entry).items() if name != "host"}
        last = self.history.arrivals(entry.id, entry.host)[-1].entry
        return (
            before | labels != before
            or entry.tested_at not in {None, *self._times(entry)}
            or (entry.is_attached and not last.is_attached)
            or (entry.is_released and bool(self.state(entry).open_hosts))
            or self._moves(entry, str(before.get("host", "")))
            or self._confirms(entry, last)
        )

    def _confirms(self, entry: Upload, last: Arriving) -> bool:
        """An operator sends again what came by token, such as a report with its right host."""
        if entry.is_evidence_only or not (isinstance(last, Upload) and last.is_evidence_only):
            return False
        was_known = len(self.history.arrivals(entry.id, None)) > 1
        return self._facts(entry).needs_admin or (was_known and bool(entry.host or entry.tested_at))

    def _times(self, entry: Upload) -> set[datetime]:
        past = (each.entry for each in self.history.arrivals(entry.id, entry.host))
        return {each.tested_at for each in past if isinstance(each, Upload) and each.tested_at}

    def _moves(self, entry: Upload, last_host: str) -> bool:
        """A file that came for n1 and then for n2 is given back to n1.

        Adding `n1/dcgm.json` again, after its twin `n2/dcgm.json`, moves nothing.
        """
        if host_key(entry.host) in (None, host_key(last_host)):
            return False
        if not self.history.same_files(entry, entry.host):
            return True
        paths = {normpath(each.name) for each in self.history.same_files(entry, last_host)}
        return normpath(entry.name) in paths or not self._is_about_a_server(entry)

    def _remember(self, entry: Arriving) -> None:
        """Notes a duplicate's name and time, so that adding it after a repair is no new test."""
        if entry.modified_ns is None or not self._is_about_a_server(entry):
            return
        if not self.history.same_files(entry, entry.host):
            sighting = Sighting(entry.id, entry.name, entry.modified_ns, entry.host, at=entry.at)
            self.history.learn(sighting)

    def _is_about_a_server(self, entry: Arriving) -> bool:
        facts = self._facts(entry)
        return facts.is_a_test or facts.is_unread

    def _facts(self, entry: Arriving) -> Facts:
        return self.facts[entry.sha256] if isinstance(entry, Upload) else UNSTORED
