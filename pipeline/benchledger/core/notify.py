"""Tells a webhook about a night that failed or left a source stale."""

import html
import logging

import requests

from benchledger.core.addresses import with_public_addresses
from benchledger.core.home import Home
from benchledger.core.http import FAULTS
from benchledger.core.settings import Settings

log = logging.getLogger(__name__)


def notify(home: Home, settings: Settings, status: str, problems: list[str]) -> None:
    if not (settings.notify.webhook_url and problems):
        return
    problems = list(map(with_public_addresses, problems))
    body = {
        # Slack takes `<...>` for a mention or a link, and asks for these three escapes alone.
        "text": html.escape(f"Benchledger in {home.root}: " + "; ".join(problems), quote=False),
        "status": status,
        "problems": problems,
    }
    try:
        requests.post(
            settings.notify.webhook_url, json=body, timeout=settings.fetch.timeout_s
        ).raise_for_status()
    except FAULTS as error:
        # Only the type: the message quotes the address, which is usually a secret.
        log.warning("The webhook could not be notified (%s).", type(error).__name__)
