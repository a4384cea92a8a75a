"""Tells a webhook about a night that failed or left a source stale."""

import logging

import requests

from benchledger.home import Home
from benchledger.settings import Settings

log = logging.getLogger(__name__)


def notify(home: Home, settings: Settings, status: str, problems: list[str]) -> None:
    if not (settings.notify.webhook_url and problems):
        return
    body = {
        "text": f"Benchledger in {home.root}: " + "; ".join(problems),
        "status": status,
        "problems": problems,
    }
    try:
        requests.post(
            settings.notify.webhook_url, json=body, timeout=settings.fetch.timeout_s
        ).raise_for_status()
    except requests.RequestException as error:
        # Only the type: the message quotes the address, which is usually a secret.
        log.warning("The webhook could not be notified (%s).", type(error).__name__)
