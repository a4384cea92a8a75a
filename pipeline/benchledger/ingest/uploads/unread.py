"""Which servers are held back by a file that was not read in full: it may hold a failure."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

from benchledger.core.grouping import grouped
from benchledger.core.ledger import Upload
from benchledger.ingest.uploads.facts import Facts
from benchledger.ingest.uploads.hosts import host_key
from benchledger.ingest.uploads.recognise import ARCHIVE
from benchledger.ingest.uploads.states import ArrivalState
from benchledger.reading.frames import COMPANION, Frame, Row, describe_rejection, optional, required
from benchledger.sources import UPLOADED


class UnreadFile(Frame):
    """An upload, and a host that it holds back now. Without a host it may be about any."""

    upload_id: str = required("The upload or refusal that was not read in full.")
    host: str = optional("The host that it holds back. Null if it may be about any.")
    is_guess: bool = required("The host is only an archive's name, and may be no server's.")
    file_name: str = required("The name that it arrived under.")
    problem: str = required("Why it was not read in full.")
    received_at: datetime = required("When it arrived, in UTC.")

    class Config:
        name = "unread_files"


def holding_problem(file: Row, rejections: Sequence[Row]) -> str | None:
    """Why a file, given as its row of `ParsedFile`, holds its hosts back, if it does."""
    source = UPLOADED.get(file["source"])
    if file["set_aside_for"]:
        return str(file["set_aside_for"])
    if source and source.promises_hosts:  # its rejections hold back its orders instead
        return None
    if not file["valid_rows"] or (rejections and source and source.tests_hosts):
        return describe_rejection(rejections[0]) if rejections else "it could not be read"
    return str(file["unread_part"]) if file["unread_part"] else None


def rejections_by_file(rejections: Iterable[Row]) -> dict[str, list[Row]]:
    """By SHA-256."""
    return grouped((row["sha256"], row) for row in rejections)


def facts_of(file: Row, rejections: Sequence[Row]) -> Facts:
    source = UPLOADED.get(file["source"])
    needs_admin = source is not None and source.needs_admin
    return Facts(
        is_unread=not (file["valid_rows"] or file["set_aside_for"]),
        is_unread_evidence=bool(source and not needs_admin and holding_problem(file, rejections)),
        is_archive=file["kind"] == ARCHIVE,
        is_a_test=source is not None and source.judges_hosts,
        is_undated=bool(file["can_recur"]),
        named_hosts=file["named_hosts"],
        needs_admin=needs_admin,
        is_companion=str(file["kind"]).startswith(COMPANION),
    )


def unread_rows(
    arrivals: Iterable[ArrivalState], files: Mapping[str, Row], rejections: Mapping[str, list[Row]]
) -> list[Row]:
    """`files` and `rejections` are by SHA-256."""
    rows: dict[tuple[str, str | None], Row] = {}
    placed: set[str] = set()
    for arrival in arrivals:
        if arrival.is_retracted or arrival.is_mended:
            continue
        entry = arrival.entry
        hosts: list[str | None] = [*arrival.open_hosts]
        if not isinstance(entry, Upload):
            problem: str | None = entry.reason
        elif file := files.get(entry.sha256):
            problem = holding_problem(file, rejections.get(entry.sha256, ()))
            if file["set_aside_for"]:  # it is evidence, so no attachment releases it
                hosts = [*arrival.hosts]
                if UPLOADED[file["source"]].promises_hosts:
                    hosts.append(None)
                elif entry.host:
                    placed.add(entry.id)
                elif file["has_unnamed_run"]:
                    hosts.append(None)
        else:
            continue
        guesses = [arrival.possible_host] if arrival.possible_host else []
        guesses = [each for each in guesses if (entry.id, host_key(each)) not in rows]
        # Backwards, so that the given spelling stays, and a guess gives way to what is sure.
        for host in reversed([*hosts, *guesses]) if problem else ():
            rows[entry.id, host_key(host)] = {
                "upload_id": entry.id,
                "host": host,
                "is_guess": host not in hosts,
                "file_name": entry.name,
                "problem": problem,
                "received_at": entry.at,
            }
    return [row for (upload_id, host), row in rows.items() if host or upload_id not in placed]
