"""Made-up files of the catalogue of hourly prices."""

import json

LATEST = "data/latest.json"


def offer(provider, gpu, usd_hr, kind="on-demand", **members):
    return {"provider": provider, "gpu": gpu, "usd_hr": usd_hr, "kind": kind} | members


def catalogue(day, *offers):
    """An offer was read on that day, unless it says otherwise."""
    usual = {"fetched_at": f"{day}T06:21:49.413Z", "source_url": "https://example.invalid/prices"}
    return json.dumps({"date": str(day), "offers": [usual | each for each in offers]})


def snapshot(day):
    return f"data/snapshots/{day}.json"


def day_of(day, *offers):
    """The files of a day's commit."""
    return dict.fromkeys((LATEST, snapshot(day)), catalogue(day, *offers))
