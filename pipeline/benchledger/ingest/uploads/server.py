"""The HTTP receiver: `POST /uploads`, and the three routes of SAIB's publish protocol."""

import asyncio
import base64
import contextlib
import hmac
import logging
import re
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Protocol

import polars as pl
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from benchledger.core.addresses import with_public_addresses
from benchledger.core.connection import Record
from benchledger.core.errors import BenchledgerError, ForbiddenError, RejectedError, UsageError
from benchledger.core.home import Home
from benchledger.core.ledger import Labels, Ledger, Upload
from benchledger.core.limits import check_size
from benchledger.core.output import counted
from benchledger.evidence.saib.schema import LlmRow, ProfileRow, VisionRow
from benchledger.ingest.staging import UPLOADS_STORE, Store
from benchledger.ingest.uploads.intake import Intake, Receipt
from benchledger.ingest.uploads.recognise import parse_upload
from benchledger.ingest.uploads.sending import (
    Sending,
    Subject,
    check_host,
    check_labels,
    check_tested_at,
)
from benchledger.ingest.uploads.trees import File
from benchledger.reading.frames import Frame, Frames, ParsedFile, Parser, read_batch

log = logging.getLogger(__name__)

# The table that each route accepts. None accepts any.
ROUTES: dict[str, type[Frame] | None] = {
    "uploads": None,
    "benchmarks/llm/submit": LlmRow,
    "benchmarks/submit": VisionRow,
    "benchmarks/profiles/register": ProfileRow,
}
RUN_MODELS = (LlmRow, VisionRow)
NOT_PUBLISHING = 501, "there is no verdict, as the server was started without --publish"
# The cause may quote anyone's evidence, so it stays in the server's log.
NOT_PUBLISHED = 503, "there is no verdict, as publishing failed or was stopped; send it again"


class Publishing(Protocol):
    def publish(self) -> None: ...

    def judge(self, files: list[Subject]) -> Future[list[Record] | None]: ...


class _Receiver:
    """Takes one upload at a time, so that of two equal ones exactly one is new."""

    def __init__(self, home: Home) -> None:
        self.intake = Intake(Ledger(home.ledger))
        self.store, self.all_uploads = Store(home, "saib"), Store(home, UPLOADS_STORE)
        self.descriptions: set[tuple[Any, ...]] = set()
        self.indexed_files: set[str] = set()

    def receive(self, file: File, sending: Sending, model: type[Frame] | None) -> Receipt:
        def screen(frames: Frames, receipt: Receipt) -> None:
            if model is not None and (model not in frames or frames[model].is_empty()):
                receipt.status = "refused"
                receipt.problems = [f"this is a {receipt.kind}, which this route does not take"]
            elif model in RUN_MODELS:
                self._index_ledger()
                runs = frames[model]
                if (
                    not runs["payload_hash"].has_nulls()
                    and _descriptions(runs) <= self.descriptions
                ):
                    receipt.status = "duplicate"
            seen.append(frames)

        seen: list[Frames] = []
        receipts = self.intake.receive([file], sending, screen)
        if seen and any(each.status == "stored" for each in receipts):
            self._index(seen[0])
        return _of_archive(file.name, receipts) if receipts[0].archive else receipts[0]

    def _index_ledger(self) -> None:
        """Learn the runs that came by other routes, from staging where it has read them."""
        ledger = self.intake.ledger
        uploads = {entry.sha256 for entry in ledger.entries() if isinstance(entry, Upload)}
        if uploads - self.indexed_files:
            self.indexed_files.update(self.all_uploads.read(ParsedFile)["sha256"])
            self._index({model: self.store.read(model) for model in (ParsedFile, *RUN_MODELS)})
            self._index(read_batch(self._unread(uploads - self.indexed_files)))

    def _unread(self, digests: set[str]) -> Iterator[tuple[str, bytes, Parser]]:
        for digest in digests:
            self.indexed_files.add(digest)
            with contextlib.suppress(BenchledgerError):  # a damaged blob is no reason to refuse
                yield digest, self.intake.ledger.read(digest), parse_upload

    def _index(self, frames: Frames) -> None:
        self.indexed_files.update(frames[ParsedFile]["sha256"])
        for model in frames.keys() & RUN_MODELS:
            self.descriptions |= _descriptions(frames[model])


@dataclass
class _ArchiveReceipt(Receipt):
    files: list[Receipt] = field(default_factory=list)


def _of_archive(name: str, receipts: list[Receipt]) -> Receipt:
    """It is refused if any file in it is, though the others are stored."""
    statuses = {each.status for each in receipts}
    return _ArchiveReceipt(
        name,
        next(each for each in ("refused", "stored", "duplicate") if each in statuses),
        kind="archive",
        contents=counted(len(receipts), "file"),
        problems=[f"{each.name}: {problem}" for each in receipts for problem in each.problems],
        files=receipts,
    )


def _descriptions(runs: pl.DataFrame) -> set[tuple[Any, ...]]:
    """The client keeps a run's hash when its user corrects these, and a correction is no repeat."""
    names = ["payload_hash", "accelerator", "cpu", "model", "precision", "operating_system"]
    names += ["framework_version", "python_version", "quantization", "engine"]
    present = [name for name in names if name in runs.columns]
    return set(runs.select(pl.col(present).str.to_lowercase()).iter_rows())


def create_app(
    home: Home, upload_token: str, admin_token: str = "", publisher: Publishing | None = None
) -> Starlette:
    """An empty token lets nobody in."""
    receiver = _Receiver(home)
    one_at_a_time = asyncio.Lock()

    async def post(request: Request) -> JSONResponse:
        # The SAIB client doubles the slash after a URL that ends in one, and follows no redirect.
        route = re.sub("/+", "/", request.scope["path"]).strip("/")
        authorization = request.headers.get("Authorization", "")
        is_admin = _is_authorised(authorization, admin_token)
        if not (is_admin or _is_authorised(authorization, upload_token)):
            raise HTTPException(
                401, "The token is missing or wrong.", {"WWW-Authenticate": "Token"}
            )
        if route not in ROUTES:
            raise HTTPException(404, f"No such route. There are: /{', /'.join(ROUTES)}.")
        if request.headers.get("Content-Type", "").startswith("multipart/"):
            raise HTTPException(415, "Send the file itself as the body: curl --data-binary @FILE.")
        name = with_public_addresses(request.query_params.get("name", f"POST /{route}"))[:255]
        status = None
        try:
            waits = _flag(request.query_params, "wait")
            sending = _sending(request.query_params, is_saib_route=ROUTES[route] is not None)
            sending = replace(sending, is_evidence_only=not is_admin)
            try:
                file = File(name, await _read_body(request))
            except RejectedError as error:
                async with one_at_a_time:
                    refuse_file = receiver.intake.refuse
                    receipt = await run_in_threadpool(refuse_file, name, str(error), sending)
                status = 413
            else:
                async with one_at_a_time:
                    receipt = await run_in_threadpool(
                        receiver.receive, file, sending, ROUTES[route]
                    )
        except UsageError as error:
            raise HTTPException(400, str(error)) from error
        except ForbiddenError as error:
            log.warning("/%s: forbidden, as %s", route, error)
            raise HTTPException(403, str(error)) from error
        except (OSError, BenchledgerError) as error:
            log.warning("An upload could not be stored: %s", error)
            raise HTTPException(
                503, "The ledger cannot be written; send the file again."
            ) from error
        # The client takes 409 for a failed registration.
        repeated = 200 if ROUTES[route] is ProfileRow else 409
        status = status or {"stored": 201, "duplicate": repeated, "refused": 422}[receipt.status]
        log.info("/%s: %s, %s %s", route, receipt.status, receipt.kind, receipt.upload_id or "")
        if waits:
            return await _with_verdict(receipt, status, publisher)
        if publisher and _subjects(receipt):
            publisher.publish()
        return JSONResponse(_shown(receipt), status)

    def refuse(_: Request, error: Any) -> JSONResponse:
        body = {"status": "refused", "problems": [error.detail]}
        return JSONResponse(body, error.status_code, error.headers)

    routes = [Route("/{route:path}", post, methods=["POST"])]
    return Starlette(routes=routes, exception_handlers={HTTPException: refuse})


async def _with_verdict(
    receipt: Receipt, status: int, publisher: Publishing | None
) -> JSONResponse:
    """The kit reads this with sed, and counts on `servers` and `accepted` coming last."""
    body, is_refused = _shown(receipt), receipt.status == "refused"
    servers: list[Record] | None = None
    if publisher:
        files = _subjects(receipt)
        servers = await asyncio.wrap_future(publisher.judge(files)) if files else []
    if servers is None:
        failure, problem = NOT_PUBLISHED if publisher else NOT_PUBLISHING
        body["problems"].append(problem)
        return JSONResponse(body | {"accepted": False}, status if is_refused else failure)
    is_accepted = not is_refused and {each["status"] for each in servers} == {"accepted"}
    return JSONResponse(body | {"servers": servers, "accepted": is_accepted}, status)


def _subjects(receipt: Receipt) -> list[Subject]:
    files = receipt.files if isinstance(receipt, _ArchiveReceipt) else [receipt]
    return [each.subject for each in files if each.subject]


def _shown(receipt: Receipt) -> Record:
    return asdict(receipt, dict_factory=lambda pairs: {k: v for k, v in pairs if k != "subject"})


def _flag(query: Mapping[str, str], name: str) -> bool:
    value = query.get(name, "false").lower()
    if value not in ("true", "false"):
        raise UsageError(f"{name} must be true or false.")
    return value == "true"


def _sending(query: Mapping[str, str], is_saib_route: bool) -> Sending:
    host = check_host(query.get("host"))
    labels = check_labels(*map(query.get, Labels.__struct_fields__))
    if is_saib_route:
        return Sending("http", host, labels, keeps_unread=False)
    attach = _flag(query, "attach")
    return Sending("http", host, labels, check_tested_at(query.get("tested_at")), attach)


def _is_authorised(header: str, token: str) -> bool:
    """`Token` and `Bearer` carry the token; Basic carries it as the password of any user."""
    scheme, _, credentials = header.partition(" ")
    offered = b""
    if scheme.lower() in ("token", "bearer"):
        offered = credentials.strip().encode("latin-1")
    elif scheme.lower() == "basic":
        with contextlib.suppress(ValueError):
            offered = base64.b64decode(credentials).partition(b":")[2]
    return bool(token) and hmac.compare_digest(offered, token.encode())


async def _read_body(request: Request) -> bytes:
    body = bytearray()
    try:
        check_size(int(request.headers.get("Content-Length", 0)))
        async for chunk in request.stream():
            body += chunk
            check_size(len(body))
    except ClientDisconnect as error:
        raise HTTPException(400, "The body was cut off.") from error
    return bytes(body)
