"""Tells a webhook about a failed night, a stale source, or servers whose status changed."""

import html
import logging
from collections.abc import Mapping, Sequence
from typing import Any

import requests

from benchledger.core.addresses import with_public_addresses
from benchledger.core.home import Home
from benchledger.core.http import FAULTS
from benchledger.core.settings import Settings

log = logging.getLogger(__name__)
IN_TEXT = 20


def notify(
    home: Home,
    settings: Settings,
    status: str,
    problems: list[str],
    changes: Sequence[Mapping[str, Any]] = (),
) -> bool:
    """True if it was told."""
    if not (settings.notify.webhook_url and problems):
        return False
    problems = list(map(with_public_addresses, problems))
    more = [f"and {len(problems) - IN_TEXT:,} more"] if len(problems) > IN_TEXT else []
    text = f"Benchledger in {home.root}: " + "; ".join([*problems[:IN_TEXT], *more])
    body = {
        # Slack takes `<...>` for a mention or a link, and asks for these three escapes alone.
        "text": html.escape(text, quote=False),
        "status": status,
        "problems": problems,
        **({"changes": changes} if changes else {}),
    }
    try:
        requests.post(
            settings.notify.webhook_url, json=body, timeout=settings.fetch.timeout_s
        ).raise_for_status()
    except FAULTS as error:
        # Only the type: the message quotes the address, which is usually a secret.
        log.warning("The webhook could not be notified (%s).", type(error).__name__)
        return False
    return True
