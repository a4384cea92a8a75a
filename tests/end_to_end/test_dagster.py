import os
import subprocess
import sys
from pathlib import Path

import dagster as dg
import pytest
import requests

from benchledger.warehouse.builds import published_build
from tests.support.dagster_runs import history
from tests.support.github import free_port
from tests.support.needs import ROOT
from tests.support.processes import browser_page, running, wait_for
from tests.support.reports import write_fleet


@pytest.fixture
def definitions(site, monkeypatch):
    release = {"release": "v6.1", "repo": "/nowhere"}
    site.configure(mlperf=[release], schedule={"time": "3:30", "timezone": "Europe/Berlin"})
    monkeypatch.setenv("BENCHLEDGER_HOME", str(site.root))
    from benchledger_assets.definitions import build_definitions

    return build_definitions(site)


def test_the_graph_is_one_piece_and_describes_itself(definitions):
    dg.Definitions.validate_loadable(definitions)
    graph = definitions.resolve_asset_graph()
    upstream = dg.AssetSelection.assets("report").upstream().resolve(graph)
    assert upstream == graph.get_all_asset_keys() == graph.materializable_asset_keys
    assert all(graph.get(key).description for key in upstream)
    for node in map(graph.get, upstream):  # no group feeds an earlier one
        assert all(graph.get(key).group_name <= node.group_name for key in node.parent_keys)
    for key in (["mlperf", "v6_1"], ["gpu_scores"], ["warehouse"]):
        assert graph.get(dg.AssetKey(key)).freshness_policy
    schedule = definitions.resolve_schedule_def("nightly_schedule")
    assert (schedule.cron_schedule, schedule.execution_timezone) == ("30 3 * * *", "Europe/Berlin")
    assert schedule.default_status == dg.DefaultScheduleStatus.RUNNING


def _find_in_lineage(url, *names):
    wait_for(lambda: requests.get(f"{url}/server_info", timeout=5).ok)
    with browser_page(url) as page:
        for name in names:
            page.goto(f"{url}/assets/{name}?view=lineage&lineageScope=neighbors")
            page.locator(".graphVertical, svg foreignObject").get_by_text(
                name.split("/")[-1], exact=True
            ).first.wait_for(timeout=180_000)


def test_make_ui_shows_the_lineage_and_its_sensor_publishes_a_batch_in_one_run(sample, tmp_path):
    site, port = sample.copy(tmp_path / "home"), free_port()
    write_fleet(site.inbox, 3)
    environment = os.environ | {"BENCHLEDGER_HOME": str(site.root)}
    make = f"make --old-file=install ui PORT={port} BIN={Path(sys.executable).parent}"
    command = ["sh", "-c", f"trap '' INT; exec {make}"]  # as a script's background job is started
    log = tmp_path / "ui.log"
    with log.open("w") as stderr, running(command, cwd=ROOT, env=environment, stderr=stderr):
        _find_in_lineage(f"http://127.0.0.1:{port}", "inbox", "platform_rankings")
        wait_for(lambda: published_build(site).contents.counts["GPU reports"] == 3)
        assert site.json("status")["scheduler_running"]
        with history(site) as instance:
            wait_for(lambda: instance.get_runs()[0].is_success)
            assert [run.job_name for run in instance.get_runs()] == ["publish_uploads", "nightly"]
    said = log.read_text()
    assert "DEBUG" not in said
    assert "WARNING" not in said


def test_dagster_dev_loads_the_workspace(site):
    port = free_port()
    environment = os.environ | {"BENCHLEDGER_HOME": str(site.root)}
    command = [sys.executable, "-m", "dagster", "dev", "-w", "workspace.yaml", "--port", port]
    with running(command, cwd=ROOT, env=environment, stdout=subprocess.DEVNULL):
        _find_in_lineage(f"http://127.0.0.1:{port}", "mlperf/v6_1", "gpu_scores")
