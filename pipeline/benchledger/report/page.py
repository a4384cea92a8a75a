"""Writes `report.html`: a lead in plain HTML, the marts' rows, and scripts that lay them out."""

import logging
import re
from pathlib import Path

import jinja2
from markupsafe import Markup

from benchledger.answers import mlcommons, remarks
from benchledger.answers.accepting import loadgen
from benchledger.answers.choosing import (
    inferencex,
    plan,
    plan_curves,
    plan_mlperf,
    plan_tables,
    public_curves,
    rents,
)
from benchledger.answers.choosing.serving import NOTE as OWN_RUNS
from benchledger.answers.choosing.training import COMPUTED
from benchledger.core import output
from benchledger.core.errors import BenchledgerError
from benchledger.core.files import write_atomically
from benchledger.core.home import Home
from benchledger.core.settings import Settings
from benchledger.report import today
from benchledger.report.packing import Query, pack
from benchledger.report.tables import fleet, inputs, mlperf, prices, saib, serving, training
from benchledger.warehouse.builds import Build, published_build, unpublished_entries
from benchledger.warehouse.published import open_warehouse

log = logging.getLogger(__name__)

FOLDER = Path(__file__).parent
# They become one module, in this order.
SCRIPTS = {
    "common": ("dom", "format", "state", "widgets", "tables", "figures", "charts"),
    "choosing": (
        *("rankings", "sizing", "recommendation", "plan", "curve_plan"),
        *("rents", "training", "serving", "saib"),
    ),
    "accepting": ("fleet", "sheet"),
    "rounds": ("round", "history", "pairs"),
    ".": ("main",),
}
WORDING = {
    "derived": mlcommons.DERIVED,
    "unofficial": mlcommons.UNOFFICIAL,
    "trademark": mlcommons.TRADEMARK,
    "excerpt": mlcommons.EXCERPT,
    "assumption": plan_mlperf.ASSUMPTION,
    "curves": plan_curves.ASSUMPTION,
    "lower_bound": plan_curves.LOWER_BOUND,
    "inferencex": inferencex.CREDIT,
    "public": public_curves.NOTE,
    "left_out": plan.LEFT_OUT,
    "slice": plan.SLICE,
    "per_user": plan_mlperf.PER_USER,
    "order": plan_tables.ORDER,
    "rents": rents.CREDIT,
    "computed": COMPUTED,
    "chips_only": remarks.CHIPS_ONLY,
    "own_runs": OWN_RUNS,
    "unverified": loadgen.UNVERIFIED,
    "no_accusation": remarks.NO_ACCUSATION,
}
QUERIES: dict[str, Query] = {
    **mlperf.QUERIES,
    **training.QUERIES,
    **prices.QUERIES,
    **fleet.QUERIES,
    **serving.QUERIES,
    **inputs.QUERIES,
    "saib": saib.leaderboards,
}


def write_report(home: Home, settings: Settings) -> None:
    """Leaves the file alone if it would say what it says already."""
    build = published_build(home)
    if build is None:
        raise BenchledgerError("There is no published warehouse to report on.")
    page = _render(home, settings, build).encode()
    if not home.report.exists() or home.report.read_bytes() != page:
        log.info("Writing the report")
        write_atomically(home.report, page)


def _render(home: Home, settings: Settings, build: Build) -> str:
    with open_warehouse(home) as warehouse:
        packed, facts = pack(warehouse, QUERIES), today.read_facts(warehouse)
    sources = today.freshness(home, settings, build, facts)

    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(FOLDER / "templates"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.filters |= {"rounded": output.rounded, "text": output.terminal_text, "prose": _prose}
    return templates.get_template("page.html").render(
        build=build,
        facts=facts,
        decisions=today.decisions(home, settings, build, facts),
        sources=sources,
        # A night that finds nothing new builds nothing, and still renews the page.
        current_at=max([build.built_at, *(each.at for each in sources if each.at)]),
        unpublished=unpublished_entries(home),
        servers_in_full=today.SERVERS_IN_FULL,
        about={
            "built_at": f"{build.built_at:%Y-%m-%dT%H:%M:%SZ}",
            "stale_after_hours": settings.schedule.stale_after_hours,
            "wording": WORDING,
        },
        packed=packed,
        style=lambda name: _own_file(f"styles/{name}.css"),
        script=script(),
    )


def script() -> Markup:
    paths = (f"scripts/{room}/{name}.js" for room, names in SCRIPTS.items() for name in names)
    return Markup("\n").join(map(_own_file, paths))


def _own_file(name: str) -> Markup:
    return Markup((FOLDER / name).read_text("utf-8"))


def _prose(text: str) -> Markup:
    """Sets commands as code. Any other backtick may be part of a name, and stays as it is."""
    parts = re.split(r"`(benchledger [\w .-]+)`", output.terminal_text(text))
    return Markup().join(
        Markup("<code>{}</code>").format(part) if index % 2 else part
        for index, part in enumerate(parts)
    )
