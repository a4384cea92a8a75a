"""A home of made-up rounds with a chip for each rule of a plan, and a user's rows that rename."""

import pytest

from benchledger.core.settings import load_settings
from benchledger.ingest.sample import FOLDER
from benchledger.report.page import write_report
from tests.support.homes import Site
from tests.support.repos import Repo, loadgen_files, result, summary_csv
from tests.support.rounds import B200, DEEPSEEK, GB300, LLAMA, MI355X, OSS, STRICT
from tests.support.serving import loadgen_run, summary

H200, H100, L40S, L4 = "NVIDIA H200 SXM", "NVIDIA H100 SXM", "NVIDIA L40S", "NVIDIA L4"
ALIASED = "NVIDIA B300-SXM-270GB"
UPLOADS = (
    # The last two rows map an unknown spelling, and repeat a bundled row.
    f"alias,accelerator\n{ALIASED},{MI355X}\nNVIDIA A40,{L4}\nZed-1,Zed\n{B200},NVIDIA B200\n",
    "alias,organization\nShady,Bolt\nORACLE,Oracle\n",
    f"alias,model\nmystery,{OSS}\n",
    "accelerator,accelerators,price_usd,declared_power_w,date,source,grade\n"
    f"{H100},8,250000,10200,2026-01-01,made up,E\n",
)


def _release(rows, invalid=(), watts=()):
    """`invalid` rows have a log that says so; `watts` pairs a row with its measured power."""
    rows = [*rows, *invalid]
    for row, power_w in watts:
        rows += [row, row | {"Result": power_w, "Units": "Watts"}]
    files = {"summary.csv": summary_csv(rows)}
    for row in invalid:
        files |= loadgen_files(row, result_validity="INVALID")
    return files


def _served(organization, value, chip, model=DEEPSEEK, platform="box", count=8):
    return result(organization, f"{platform}-{chip}-{count}", model, "Server", value, chip, count)


def _v4_1():
    return _release(
        [_served("Acme", 32_000, H200, LLAMA), _served("Bolt", 33_000, H200, LLAMA)],
        watts=[
            (_served("Acme", 23_000, H200, LLAMA, "maxq"), 6280),
            (_served("Acme", 20_000, H100, LLAMA, "maxq"), 5000),
            (_served("Bolt", 22_000, H100, LLAMA), 7000),
            (_served("Acme", 3000, L40S, LLAMA), 3500),
        ],
    )


def _v6_0():
    rows = [
        _served("Echo", 16_000, B200),
        _served("Acme", 30_000, H200),
        _served("Acme", 20_000, H100),
        _served("Acme", 3000, L40S),
        _served("Acme", 100_000, GB300, STRICT),
        _served("Bolt", 104_000, GB300, LLAMA),
        *(_served("Acme", 80_000, B200, tier) for tier in ("yolo-95", "yolo-99")),
        _served("Acme", 100_000, ALIASED, OSS),
        _served("Bolt", 90_000, MI355X, OSS),
    ]
    return _release(rows, invalid=[_served("Acme", 999_000, GB300)])


def _v6_1():
    rows = [
        _served("Acme", 55_000, B200),
        _served("Bolt", 57_000, B200),
        _served("Acme", 10_000, H100),  # a drop
        _served("Acme", 70_000, GB300),
        _served("Acme", 50, L4),
        result("Acme", f"box-{L4}-8", DEEPSEEK, "Offline", 25, L4),
        _served("Acme", 106_000, GB300, STRICT),
        *(_served("Acme", 88_000, B200, tier) for tier in ("yolo-95", "yolo-99")),
        _served("Acme", 110_000, ALIASED, OSS),
        result("Acme", f"box-{ALIASED}-8", OSS, "Offline", 88_000, ALIASED),
        _served("Bolt", 100_000, MI355X, OSS),
        _served("Shady", 80_000, B200, OSS),
        _served("ORACLE", 81_000, B200, OSS),
        _served("Acme", 24_000, H200, "mystery"),
        _served("Acme", 900, "Zed-1", OSS),
    ]
    invalid = [
        _served("Dyno", 58_000, B200),
        _served("Acme", 36_000, H200),
        _served("Acme", 9000, "NVIDIA GB10"),
    ]
    return _release(rows, invalid)


def _fill(site, folder):
    releases = {"v4.1": _v4_1(), "v6.0": _v6_0(), "v6.1": _v6_1()}
    for name, files in releases.items():
        Repo(folder / name).commit(files)
    site.configure(mlperf=[{"release": n, "repo": folder / n, "official": True} for n in releases])
    site.fetch()
    site.store(*UPLOADS, (FOLDER / "saib_llm_leaderboard.md").read_bytes())
    site.store(summary(loadgen_run(42_000.0)), chip="B200", accelerators=8, model=DEEPSEEK)
    site.store(summary(loadgen_run(79_000.0)), chip="B200", accelerators=8, model=OSS)
    site.publish()
    write_report(site, load_settings(site))


@pytest.fixture(name="choices", scope="session")
def choices_fixture(once, empty):
    folder = once("choices", lambda folder: _fill(empty.copy(folder / "home"), folder / "repos"))
    return Site(folder / "home")
