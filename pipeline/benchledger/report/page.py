"""Writes `report.html`."""

import logging
from importlib.metadata import version

import jinja2

from benchledger import output
from benchledger.attention import attention
from benchledger.errors import BenchledgerError
from benchledger.files import sha256, write_atomically
from benchledger.home import Home
from benchledger.queries import mlcommons
from benchledger.report import sections
from benchledger.settings import Settings
from benchledger.warehouse.builds import published_build
from benchledger.warehouse.reader import open_warehouse

log = logging.getLogger(__name__)


def write_report(home: Home, settings: Settings) -> None:
    """Does nothing if the page would say what it says already."""
    build = published_build(home)
    if build is None:
        raise BenchledgerError("There is no published warehouse to report on.")
    needs = attention(home, settings, build.contents)
    edition = sha256(ascii([build.built_at, needs]).encode())
    if home.report.exists() and edition.encode() in home.report.read_bytes()[:1000]:
        return
    log.info("Writing the report")
    from benchledger.report import charts  # Altair takes a second to import

    with open_warehouse(home) as warehouse:
        problems, figures = sections.problems(warehouse), sections.figures(warehouse)
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.filters["rounded"] = output.rounded
    page = templates.get_template("page.html").render(
        edition=edition,
        build=build,
        needs=needs,
        problems=problems,
        sections=figures,
        specs={each.id: [charts.spec(chart) for chart in each.charts] for each in figures},
        points={each.id: [choice.points for choice in each.choices] for each in figures},
        mlcommons=mlcommons,
        vega=vega_bundle(home) if any(each.choices for each in figures) else "",
    )
    write_atomically(home.report, page.encode())


def vega_bundle(home: Home) -> str:
    """The plotting library's JavaScript. Bundling it takes two seconds, so it is kept."""
    cached = home.state / f"vega_{version('vl-convert-python')}.js"
    if not cached.exists():
        import vl_convert

        write_atomically(cached, vl_convert.javascript_bundle().encode())  # type: ignore[call-arg]
    return cached.read_text("utf-8").replace("</script", r"<\/script")
