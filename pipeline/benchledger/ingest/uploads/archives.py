"""Reads a tar or zip archive as the tree of files that it holds, in memory."""

import bz2
import calendar
import functools
import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self

from benchledger.core import limits
from benchledger.core.errors import RejectedError
from benchledger.ingest.uploads.api_keys import blank_keys
from benchledger.ingest.uploads.trees import File, is_litter, place_of, printable

_ZIP = b"PK\x03\x04"
_ZIP_END = b"PK\x05\x06"
_TAR = re.compile(rb"(?s)\x1f\x8b\x08|BZh[1-9]1AY&SY|\xfd7zXZ\0|.{257}ustar")
_COMPRESSIONS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7z": lzma.open}
_DAMAGE = (
    *(tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError),
    *(RuntimeError, ValueError, OverflowError),  # a password, an unknown method or a wild field
)
# An archive may hold archives, as one of a delivery holds each server's. Theirs are plain files.
_LEVELS = 2
_PIECE_BYTES = 1_000_000

_Member = tuple[str, int, float | None, Callable[[], bytes] | None]
"""Its path, size and time, and what reads it. None for a link or a special file."""


def is_archive(data: bytes) -> bool:
    """An xlsx workbook is a zip file too, with a folder `xl`."""
    if not data.startswith(_ZIP):
        return _TAR.match(data) is not None
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as zipped:
            return not any(name.startswith("xl/") for name in zipped.namelist())
    except _DAMAGE:
        return b"xl/work" not in data


def opened(file: File) -> list[File]:
    """What to store of a file. An archive that cannot be read stays whole, to be refused."""
    return _or_whole(file, unpacked) if is_archive(file.data) else [file]


def _or_whole(archive: File, unpack: Callable[[File], Iterable[File]]) -> list[File]:
    """An attachment stays whole too, unless it holds API keys: only its files can be blanked."""
    try:
        files = list(unpack(archive))
    except RejectedError:
        return [archive]
    if archive.is_attached and all(blank_keys(each.data) == each.data for each in files):
        return [archive]
    return files


def unpacked(archive: File) -> list[File]:
    """All of its files, or else a `RejectedError` with the hosts that it was seen to name."""
    reading = _Unpacking()
    try:
        files = list(reading.files(archive, _LEVELS))
    except RejectedError as error:
        error.hosts = list(reading.hosts)
        raise
    if not files:
        raise RejectedError("the archive holds no files")
    return files


class _Unpacking:
    def __init__(self) -> None:
        self.count = self.size_bytes = 0
        self.hosts: dict[str, None] = {}

    def files(self, archive: File, levels: int) -> Iterator[File]:
        try:
            for path, size_bytes, modified_s, read in _members(archive.data):
                parts = [each for each in printable(path).split("/") if each not in ("", ".")]
                host, is_attached = place_of("/".join(parts))
                self.hosts |= {host: None} if host else {}
                self._count(size_bytes)
                if not parts or any(map(is_litter, parts)):
                    continue
                name = "/".join([archive.name, *parts])[-1000:]
                if read is None:
                    raise RejectedError(f"{parts[-1]} in it is a link; pack the file itself")
                modified_ns = archive.modified_ns
                if modified_s is not None:
                    modified_ns = int(min(max(modified_s, 0), 2**32) * 1e9)
                file = File(
                    *(name, read(), modified_ns),
                    host=host or archive.host,
                    is_attached=is_attached or archive.is_attached,
                    archive=archive.archive or archive.name,
                )
                if levels == 1 or not is_archive(file.data):
                    yield file
                elif file.is_attached:
                    yield from _or_whole(file, lambda each: self.files(each, levels - 1))
                else:
                    yield from self.files(file, levels - 1)
        except _DAMAGE as error:
            raise RejectedError(
                "the archive is damaged, cut short or locked; pack it again"
            ) from error

    def _count(self, size_bytes: int) -> None:
        self.count, self.size_bytes = self.count + 1, self.size_bytes + max(size_bytes, 0)
        limits.check_count(self.count, limits.MAX_ARCHIVE_FILES, "files")
        limits.check_size(size_bytes, what="a file in the archive")
        limits.check_size(self.size_bytes, limits.MAX_UNPACKED_BYTES, "the unpacked archive")


def _members(data: bytes) -> Iterator[_Member]:
    if data.startswith(_ZIP):
        with zipfile.ZipFile(io.BytesIO(data)) as zipped:
            # zipfile does not hold its list, which has no checksum, against the closing count.
            count = int.from_bytes(data.rpartition(_ZIP_END)[2][6:8], "little")
            if count not in (len(zipped.infolist()), 0xFFFF):
                raise zipfile.BadZipFile
            for entry in (each for each in zipped.infolist() if not each.is_dir()):
                modified_s = calendar.timegm(entry.date_time) if entry.date_time[1] else 0
                path = entry.filename.replace("\\", "/")
                yield path, entry.file_size, modified_s, functools.partial(_unzip, zipped, entry)
        return
    plain = _decompressed(data)
    if not _TAR.match(plain):  # one compressed file, such as a rotated log
        yield "unpacked", len(plain), None, lambda: plain
        return
    with tarfile.open(fileobj=io.BytesIO(plain), mode="r:", tarinfo=_StrictHeader) as packed:
        for member in packed:
            if member.isfile():
                read = packed.extractfile(member).read  # type: ignore[union-attr]
                yield member.name, member.size, member.mtime, read
            elif not member.isdir():
                yield member.name, 0, 0, None


def _unzip(zipped: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    with zipped.open(entry) as member:  # no more than it declares, which is what was counted
        return member.read(entry.file_size + 1)


def _decompressed(data: bytes) -> bytes:
    """All at once, since only the end of the stream has its checksum."""
    for start, opener in _COMPRESSIONS.items():
        if data.startswith(start):
            with opener(io.BytesIO(data)) as stream, io.BytesIO() as plain:
                # In pieces, since a read first allocates all that it is asked for.
                while plain.write(stream.read(_PIECE_BYTES)):
                    if plain.tell() > limits.MAX_UNPACKED_BYTES:
                        limit = limits.megabytes(limits.MAX_UNPACKED_BYTES)
                        raise RejectedError(
                            f"the unpacked archive is too large: the limit is {limit}"
                        )
                return plain.getvalue()
    return data


class _StrictHeader(tarfile.TarInfo):
    """tarfile takes a damaged or missing header for the end, and would drop the files after it."""

    @classmethod
    def frombuf(cls, buf: bytes | bytearray, encoding: str, errors: str) -> Self:
        try:
            return super().frombuf(buf, encoding, errors)
        except tarfile.HeaderError as error:
            if buf == bytes(tarfile.BLOCKSIZE):
                raise
            raise tarfile.ReadError(str(error)) from error
