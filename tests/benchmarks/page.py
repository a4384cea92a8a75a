"""The report of four rounds and 2,500 servers: its size, its writing, and how soon it is usable."""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.measure import Cost, in_turns
from tests.support.homes import Site
from tests.support.pages import DESKTOP_PX, Reader, chromium
from tests.support.public import make_repos
from tests.support.reports import healthy_report, slow_down

SERVERS = 2500
SLOW_EVERY = 10
TARGET_MB = 5
ROUNDS = 5
# A run has imported the rest of the library by the time that it writes the report.
WRITE = """
import pathlib, sys, time
from benchledger.core.home import Home
from benchledger.core.settings import load_settings
from benchledger.warehouse import builds, contents
home = Home(pathlib.Path(sys.argv[1]))
settings = load_settings(home)
wall_s, cpu_s = time.perf_counter(), time.process_time()
from benchledger.report.page import write_report
write_report(home, settings)
print(time.perf_counter() - wall_s, time.process_time() - cpu_s)
"""
SHOW = """async (hash) => {
    const started = performance.now();
    history.pushState(null, "", hash);
    dispatchEvent(new HashChangeEvent("hashchange"));
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - started;
}"""


def _build(folder):
    site = Site(folder / "page")
    repos = make_repos(folder / "page repos")
    site.configure(
        mlperf=[{"release": n, "repo": repo.path, "official": True} for n, repo in repos.items()]
    )
    site.fetch()
    reports = [healthy_report(f"node{number:05}") for number in range(SERVERS)]
    for report in reports[::SLOW_EVERY]:
        slow_down(report["gpus"][3], 0.8)
    lines = (f"PO-{n // 100},{each['hostname']},H100 SXM,8\n" for n, each in enumerate(reports))
    site.store(*reports, "order_name,host,accelerator,gpus\n" + "".join(lines))
    site.publish()
    return site


def _writing_s(site):
    """With its imports."""

    def write():
        site.report.unlink(missing_ok=True)
        said = subprocess.check_output([sys.executable, "-c", WRITE, site.root], text=True)
        return Cost(*map(float, said.split()), peak_mb=float("nan"))

    return in_turns(ROUNDS, write)[0].wall_s


def _using_s(site):
    """From opening the file until it answers, and then to paint the slowest part."""
    ready_ms, slowest_ms = [], []
    with chromium() as browser:
        for _ in range(ROUNDS):
            reader = Reader(browser, DESKTOP_PX)
            page = reader.open(site)
            ready_ms.append(float(page.get_attribute("html", "data-ready-ms")))
            parts = ("choosing", "accepting", "round")
            slowest_ms.append(max(page.evaluate(SHOW, f"#part={part}") for part in parts))
            if reader.faults:
                raise SystemExit(reader.faults)
            reader.context.close()
    return statistics.median(ready_ms) / 1000, statistics.median(slowest_ms) / 1000


def run(folder):
    """The lines of a Markdown table."""
    site = _build(folder)
    writing_s = _writing_s(site)
    ready_s, slowest_s = _using_s(site)
    size_mb = site.report.stat().st_size / 1e6
    verdict = ", missed" if size_mb > TARGET_MB else ""
    figures = {
        f"Size (target: under {TARGET_MB} MB{verdict})": f"{size_mb:.2f} MB",
        "Usable after opening": f"{ready_s:.2f} s",
        "Showing its slowest part": f"{slowest_s:.2f} s",
        "Writing it": f"{writing_s:.2f} s",
    }
    title = f"The report of four rounds and {SERVERS:,} servers, a tenth of them refused"
    return [f"| {title} | |", "|---|--:|", *(f"| {k} | {v} |" for k, v in figures.items())]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        print("\n".join(run(Path(name))))
