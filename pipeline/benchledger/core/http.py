"""GET with time-outs, a size limit, and retries that respect rate limits."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass

import requests
import tenacity
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from benchledger.core.addresses import public_address
from benchledger.core.errors import SourceError
from benchledger.core.limits import MAX_FILE_BYTES, megabytes
from benchledger.core.settings import Fetch

# GitHub asks for at least a minute when a rate limit comes without a time.
UNSTATED_LIMIT_WAIT_S = 60
# A body may take this many time-outs in all, so that a trickle cannot hold up a night.
TIMEOUTS_PER_BODY = 20
# requests lets a ValueError through for some malformed addresses.
FAULTS = (requests.RequestException, ValueError)


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Mapping[str, str]
    body: bytes


class _PassingError(SourceError):
    """Another attempt may succeed, after the wait that the server asked for, if it did."""

    def __init__(self, cause: str, wait_s: float | None = None) -> None:
        super().__init__(cause)
        self.wait_s = wait_s


def get(
    url: str,
    policy: Fetch,
    headers: Mapping[str, str] | None = None,
    expected: tuple[int, ...] = (200,),
) -> Reply:
    """requests follows redirects, and drops `Authorization` when one leads to another host."""
    growing = tenacity.wait_exponential(max=policy.max_wait_s)

    def wait_s(state: tenacity.RetryCallState) -> float:
        error = state.outcome and state.outcome.exception()
        asked_s = error.wait_s if isinstance(error, _PassingError) else None
        return growing(state) if asked_s is None else asked_s

    retrying = tenacity.Retrying(
        stop=tenacity.stop_after_attempt(policy.retries + 1),
        wait=wait_s,
        retry=tenacity.retry_if_exception_type(_PassingError),
        reraise=True,
    )
    return retrying(_attempt, url, policy, headers or {}, expected)


def _attempt(
    url: str, policy: Fetch, headers: Mapping[str, str], expected: tuple[int, ...]
) -> Reply:
    address = public_address(url)
    try:
        reply = _get_once(url, policy.timeout_s, headers)
    except FAULTS as error:
        raise _PassingError(f"{address}: {_describe(error, policy.timeout_s)}") from None
    if reply.status in expected:
        return reply
    cause, limit_s = f"{address}: HTTP {reply.status}", _rate_limit_wait_s(reply)
    if limit_s is not None:
        cause += f", rate limit reached; retry in {limit_s:.0f} s"
    may_pass = reply.status >= 500 if limit_s is None else limit_s <= policy.max_wait_s
    raise _PassingError(cause, limit_s) if may_pass else SourceError(cause)


def _get_once(url: str, timeout_s: float, headers: Mapping[str, str]) -> Reply:
    deadline = time.monotonic() + TIMEOUTS_PER_BODY * timeout_s
    headers = {"User-Agent": "benchledger", **headers}
    with requests.get(url, headers=headers, timeout=timeout_s, stream=True) as response:
        body = bytearray()
        for chunk in response.iter_content(1 << 16):
            body += chunk
            if len(body) > MAX_FILE_BYTES:
                limit = megabytes(MAX_FILE_BYTES)
                raise SourceError(f"{public_address(url)}: over the {limit} limit")
            if time.monotonic() > deadline:
                raise requests.Timeout
        return Reply(response.status_code, response.headers, bytes(body))


def _rate_limit_wait_s(reply: Reply) -> float | None:
    if reply.status not in (403, 429, 503):
        return None
    if "Retry-After" in reply.headers:
        try:
            return Retry().parse_retry_after(reply.headers["Retry-After"])
        except InvalidHeader:
            return UNSTATED_LIMIT_WAIT_S
    reset = reply.headers.get("x-ratelimit-reset", "")
    if reply.headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        return max(0, int(reset) - time.time()) + 1
    if reply.status == 429 or b"rate limit" in reply.body.lower():
        return UNSTATED_LIMIT_WAIT_S
    return None


def _describe(error: Exception, timeout_s: float) -> str:
    """In our own words: requests' messages are long, and may quote a header or a query."""
    if isinstance(error, requests.Timeout) or "timed out" in str(error):
        return f"timed out after {timeout_s:g} s"
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "the response was cut off"
    if system_error := re.search(r"\[(?:Errno -?\d+|SSL: \w+)\] ([^'\")(]+)", str(error)):
        return system_error[1].strip().lower()
    return f"the request failed ({type(error).__name__})"
