"""Tells the webhook of each server whose status has changed, once."""

import msgspec

from benchledger.answers.accepting.fleet import AS_OF_NOW
from benchledger.core.connection import Record
from benchledger.core.files import write_atomically
from benchledger.core.home import Home
from benchledger.core.notify import notify
from benchledger.core.output import terminal_text
from benchledger.core.settings import Settings
from benchledger.warehouse.published import open_warehouse

_SERVERS = f"""
    select
        server_name, status, former_names, coalesce(objections[1].reason, caveats[1]) as cause,
        list_sort(list_distinct([each.rule for each in objections])) as rules
    from gate({AS_OF_NOW}) order by status <> 'refused', status <> 'untested', server_name
"""


def notify_of_status_changes(home: Home, settings: Settings) -> None:
    """Against what it was last told, so that a failed request is made again by the next run."""
    if not settings.notify.webhook_url:
        return
    path = home.state / "notified.json"
    with home.lock("notify"):
        told = msgspec.json.decode(path.read_bytes(), type=dict[str, str]) if path.exists() else {}
        with open_warehouse(home) as warehouse:
            servers = {each["server_name"]: each for each in warehouse.records(_SERVERS)}
        now = {name: each["status"] for name, each in servers.items()}
        renamed = {old: name for name, each in servers.items() for old in each["former_names"]}
        changes: list[Record] = []
        texts = []
        for name in (each for each in now | told if told.get(each) != now.get(each)):
            server = servers.get(name)
            statuses = {"old_status": told.get(name), "new_status": now.get(name)}
            changes.append({"host": name, **statuses, "rules": server["rules"] if server else []})
            was = f", and was {told[name]}" if name in told else ""
            if server:
                texts.append(
                    f"{name} is {now[name]}{was}: {server['cause'] or 'every check passes'}"
                )
            elif name in renamed:
                texts.append(f"{name} is now named {renamed[name]}{was}")
            else:
                texts.append(f"{name} has no evidence now{was}")
        if notify(home, settings, "changed", list(map(terminal_text, texts)), changes):
            write_atomically(path, msgspec.json.encode(now))
