"""The asset graph, and what an operator sees after materializing parts of it."""

import asyncio
import contextlib
import itertools
import os
import re
import shutil
from datetime import UTC, datetime, timedelta
from unittest import mock

import dagster as dg
import polars as pl
import pytest
from dagster._core.definitions.data_version import CachingStaleStatusResolver, StaleStatus
from dagster._core.definitions.freshness_evaluator import TimeWindowFreshnessPolicyEvaluator
from dagster._core.execution.api import create_execution_plan
from dagster._core.loader import LoadingContextForTest
from dagster._core.test_utils import freeze_time

from benchledger.answers.operating.status import status
from benchledger.core.settings import load_settings
from benchledger.warehouse.builds import published_build
from tests.support.dagster_runs import graphql, history, last_check, last_materialization
from tests.support.homes import Site
from tests.support.needs import ROOT
from tests.support.own_models import GOOD, write
from tests.support.reports import EXAMPLE, healthy_report
from tests.support.repos import Repo, sample_rows, small_tree, summary_csv
from tests.support.saib import llm_body

key = dg.AssetKey.from_user_string


class Operator:
    """Launches runs as the UI does."""

    def __init__(self, site, repo, instance):
        from benchledger_assets.definitions import build_definitions

        self.site, self.repo, self.instance = site, repo, instance
        self.definitions = build_definitions(site)
        self.graph = self.definitions.resolve_asset_graph()
        self.rows = 2

    def launch(self, job):
        return self.definitions.resolve_job_def(job).execute_in_process(instance=self.instance)

    def materialize(self, *assets, checks=None):
        job = self.definitions.resolve_implicit_global_asset_job_def()
        job = job.get_subset(asset_selection=set(map(key, assets)), asset_check_selection=checks)
        return job.execute_in_process(instance=self.instance)

    def events(self, of_type=None):
        """Of the last run."""
        return self.instance.all_logs(self.instance.get_run_ids()[0], of_type)

    def move_upstream(self):
        self.rows += 2
        return self.repo.commit({"summary.csv": summary_csv(sample_rows(self.rows))})

    def metadata(self, asset):
        event = last_materialization(self.instance, asset)
        return {name: each.value for name, each in event.asset_materialization.metadata.items()}

    def pages(self, fields):
        """What the UI is told of each asset, by its key."""
        with graphql(self.instance) as ask:
            nodes = ask(f"{{ assetNodes {{ assetKey {{ path }} {fields} }} }}")["assetNodes"]
        return {"/".join(node.pop("assetKey")["path"]): node for node in nodes}

    def checks(self):
        """Each check's status on its asset's page, where None reads "Not Evaluated"."""
        fields = "checks { name executionForLatestMaterialization { status } }"
        return {
            (asset, each["name"]): (each["executionForLatestMaterialization"] or {}).get("status")
            for asset, page in self.pages(
                f"assetChecksOrError {{ ... on AssetChecks {{ {fields} }} }}"
            ).items()
            for each in page["assetChecksOrError"]["checks"]
        }

    def shown(self, asset):
        """The metadata of its last materialization, and of any observation since."""
        event = "timestamp metadataEntries { label ... on TextMetadataEntry { text }"
        event += " ... on IntMetadataEntry { intValue } }"
        kinds = ("assetMaterializations", "assetObservations")
        page = self.pages(" ".join(f"{kind}(limit: 1) {{ {event} }}" for kind in kinds))[asset]
        events = sorted(
            (each for kind in kinds for each in page[kind]), key=lambda e: e["timestamp"]
        )
        return {
            entry["label"]: entry.get("text", entry.get("intValue"))
            for each in events
            for entry in each["metadataEntries"]
        }

    def unsynced(self):
        context = LoadingContextForTest(self.instance)
        resolver = CachingStaleStatusResolver(self.instance, self.graph, context)
        keys = self.graph.get_all_asset_keys()
        return {
            each.to_user_string() for each in keys if resolver.get_status(each) != StaleStatus.FRESH
        }

    def freshness(self, asset, hours_on):
        with freeze_time(datetime.now(UTC) + timedelta(hours=hours_on)):
            context, node = LoadingContextForTest(self.instance), self.graph.get(key(asset))
            evaluator = TimeWindowFreshnessPolicyEvaluator()
            return asyncio.run(evaluator.evaluate_freshness(context, node)).name


@contextlib.contextmanager
def operating(root):
    site = Site(root / "home")
    site.configure(
        mlperf=[{"release": "v6.1", "repo": root / "repo"}],
        schedule={"time": "3:30", "timezone": "Europe/Berlin"},
    )
    with mock.patch.dict(os.environ, BENCHLEDGER_HOME=str(site.root)), history(site) as instance:
        yield Operator(site, Repo(root / "repo"), instance)


@pytest.fixture(scope="module")
def morning(once, empty):
    """After a tick of the schedule, with a release, a failing server and a truncated file."""

    def fill(root):
        site = empty.copy(root / "home")
        Repo(root / "repo").commit({"summary.csv": summary_csv(sample_rows(2))} | small_tree())
        site.store(EXAMPLE)
        write(site, GOOD)
        (site.inbox / "cut.json").write_text('{"backend": "huggingf')
        with operating(root) as operator:
            schedule = operator.definitions.resolve_schedule_def("nightly_schedule")
            context = dg.build_schedule_context(
                operator.instance,
                datetime.now(UTC),
                repository_def=operator.definitions.get_repository_def(),
            )
            [_] = schedule.evaluate_tick(context).run_requests
            operator.launch(schedule.job_name)

    return once("morning", fill)


@pytest.fixture
def operator(morning, tmp_path):
    with operating(shutil.copytree(morning, tmp_path / "copy", symlinks=True)) as operator:
        yield operator


def test_the_graph_is_one_piece_and_describes_itself(operator):
    dg.Definitions.validate_loadable(operator.definitions)
    graph = operator.graph
    upstream = dg.AssetSelection.assets("report").upstream().resolve(graph)
    assert upstream == graph.get_all_asset_keys() == graph.materializable_asset_keys
    assert len({each.path[-1] for each in upstream}) == len(upstream)
    for node in map(graph.get, upstream):
        assert node.description
        assert "```sql" not in node.description
        assert all(graph.get(each).group_name[0] <= node.group_name[0] for each in node.parent_keys)
    assert sorted({name[0] for name in graph.all_group_names}) == list("123456789")
    schedule = operator.definitions.resolve_schedule_def("nightly_schedule")
    assert (schedule.cron_schedule, schedule.execution_timezone) == ("30 3 * * *", "Europe/Berlin")
    assert schedule.default_status == dg.DefaultScheduleStatus.RUNNING


def test_a_night_reports_every_asset_and_check_and_leaves_all_in_sync(operator):
    built = operator.events(dg.DagsterEventType.ASSET_MATERIALIZATION)
    checked = operator.events(dg.DagsterEventType.ASSET_CHECK_EVALUATION)
    assert {each.dagster_event.asset_key for each in built} == operator.graph.get_all_asset_keys()
    assert {each.dagster_event.event_specific_data.asset_check_key for each in checked} == (
        operator.graph.asset_check_keys
    )
    assert operator.unsynced() == set()
    lineage = operator.metadata("mlperf_pairs")["column_lineage"]
    assert "| server_tokens_per_second | mlperf.summary_rows.result_value, " in lineage


def test_freshness_expires_with_its_window(operator):
    for asset in ("mlperf/v6_1", "gpu_scores", "warehouse"):
        assert [operator.freshness(asset, hours) for hours in (35, 37)] == ["PASS", "FAIL"]


def test_a_release_shows_its_commit_and_its_results_after_the_run_that_brought_them(operator):
    commit = operator.move_upstream()
    operator.launch("nightly")
    shown = operator.shown("mlperf/v6_1")
    assert (shown["results"], shown["results_agreeing_with_logs"]) == (4, 0)
    assert shown["published_revision"] == commit
    assert "dagster/row_count" not in operator.metadata("staged/mlperf")
    assert operator.metadata("mlperf_pairs")["state"].startswith("Published")
    assert operator.unsynced() == set()


def test_checks_and_staged_columns_say_what_they_are(operator):
    checks = map(operator.graph.get_check_spec, operator.graph.asset_check_keys)
    assert [each.name for each in checks if not each.description] == []
    schema = "... on TableSchemaMetadataEntry { schema { columns { name description } } }"
    meanings = {
        (asset.removeprefix("staged/"), column["name"]): column["description"]
        for asset, page in operator.pages(f"metadataEntries {{ {schema} }}").items()
        if asset.startswith("staged/")
        for entry in filter(None, page["metadataEntries"])
        for column in entry["schema"]["columns"]
    }
    staged = {
        (path.parent.name.replace("uploads", "arrivals"), f"{path.stem}.{name}")
        for path in operator.site.root.glob("staged/*/*.parquet")
        for name in pl.read_parquet_schema(path.read_bytes())
    }
    assert {column for column, meaning in meanings.items() if meaning} == staged
    in_tables = [(store, name.split(".")[0], text) for (store, name), text in meanings.items()]
    assert len(set(in_tables)) == len(in_tables)  # no two columns of a table share a text
    assert meanings["mlperf", "summary_rows.unit"].startswith("The unit as the summary prints it")


def test_the_manual_describes_every_group_and_its_selections_are_readable_paths(operator):
    page = (ROOT / "docs/operations.md").read_text()
    assert [name for name in operator.graph.all_group_names if f"`{name}`" not in page] == []
    selections = re.findall(r"`([^`]*key:[^`]*)`", page)
    assert len(selections) >= 4
    for text in selections:
        chosen = dg.AssetSelection.from_string(text).resolve(operator.graph)
        assert 2 <= len(chosen) <= 20, text
        assert "4_reference" not in {operator.graph.get(each).group_name for each in chosen}


def test_a_truncated_file_and_a_failing_server_warn_where_one_would_look(operator):
    cause = "cut.json: the JSON is invalid or truncated"
    logs = operator.events()
    assert any(each.level == 30 and cause in each.user_message for each in logs)
    for asset, name, text in (
        ("inbox", "all_files_read", cause),
        ("warehouse", "nothing_is_rejected", cause),
        ("warehouse", "no_server_fails", "debian"),
    ):
        check = last_check(operator.instance, asset, name)
        assert (check.passed, check.severity.name, text in check.description) == (
            False,
            "WARN",
            True,
        )
    assert last_check(operator.instance, "warehouse", "results_pass_their_checks").passed
    assert (
        operator.site.one("select reason from rejected_inputs")
        in (operator.metadata("rejected_inputs")["preview"])
    )


def test_a_release_alone_leaves_what_is_behind_it_unsynced_and_a_mart_publishes(operator):
    before = operator.site.one("select count(*) from mlperf_pairs")
    operator.move_upstream()
    for _ in range(2):  # with a new commit, and without
        operator.materialize("mlperf/v6_1")
        assert operator.unsynced() == {"staged/mlperf"}
    operator.materialize("staged/mlperf")
    built = operator.materialize("mlperf_pairs").get_asset_materialization_events()
    assert key("platform_rankings") in {each.asset_key for each in built}
    assert key("saib_runs") not in {each.asset_key for each in built}
    assert operator.metadata("mlperf_pairs")["dagster/row_count"] == before + 1
    assert operator.site.one("select count(*) from mlperf_pairs") == before + 1
    assert operator.shown("mlperf/v6_1")["results"] == 4
    assert operator.unsynced() == set()


def test_the_upstream_of_the_checklist_has_the_steps_of_a_verdict_and_the_user_s_models(operator):
    pages = operator.pages("description groupName dependencyKeys { path }")

    def reads(asset):
        return {"/".join(each["path"]) for each in pages[asset]["dependencyKeys"]}

    path = [
        *("gpu_checks", "int_gpu__findings", "int_gpu__test_findings", "int_gpu__judgements"),
        *("rule_thermal_limit", "int_gpu__readings", "int_gpu__timeline", "staged/gpu_tests"),
    ]
    assert [pair for pair in itertools.pairwise(path) if pair[1] not in reads(pair[0])] == []
    assert not {"serving_runs", "loadgen_runs", "loadgen_judgements"} & reads("gpu_checks")
    assert pages["rule_thermal_limit"]["description"].startswith("`thermal_limit`: ")
    assert reads("by_rack") == {"racks", "gpu_servers"}
    assert "gpu_findings" in reads("findings")
    assert pages["by_rack"]["description"] == "Each rack's servers."


def test_a_mart_alone_leaves_every_check_evaluated_and_the_report_current(operator):
    before = operator.checks()
    assert (None in before.values(), before["warehouse", "no_server_fails"]) == (False, "FAILED")
    assert before["by_rack", "not_null_by_rack_rack"] == "SUCCEEDED"
    built = operator.materialize("rental_prices").get_asset_materialization_events()
    assert [each.asset_key for each in built] == [key("rental_prices")]
    assert operator.checks() == before

    operator.site.store(healthy_report("node2"))
    operator.materialize("staged/gpu_tests", checks=set())
    operator.materialize("rental_prices", checks=set())
    assert operator.checks() == before
    built_at = published_build(operator.site).built_at
    assert operator.site.one("select count(*) from gpu_servers") == 2
    assert f"{built_at:%Y-%m-%dT%H:%M:%SZ}" in operator.site.report.read_text()


def test_a_revision_that_is_fetched_stands_beside_the_published_one_and_a_red_check_stays(operator):
    published, fetched = operator.shown("mlperf/v6_1")["revision"], operator.move_upstream()
    operator.materialize("mlperf/v6_1")
    shown = operator.shown("mlperf/v6_1")
    assert (shown["revision"], shown["published_revision"]) == (fetched, published)

    last_fetch = last_materialization(operator.instance, "mlperf/v6_1").timestamp
    operator.repo.path.rename(operator.repo.path.with_name("away"))
    operator.materialize("mlperf/v6_1")
    operator.materialize("staged/mlperf")
    operator.materialize("mlperf_pairs")
    assert operator.shown("mlperf/v6_1")["published_revision"] == fetched
    assert operator.checks()["mlperf/v6_1", "fetched"] == "FAILED"
    assert last_materialization(operator.instance, "mlperf/v6_1").timestamp == last_fetch


def test_the_warehouse_alone_builds_what_one_source_alone_has_staged(operator):
    operator.site.store(llm_body())
    operator.materialize("staged/saib")
    assert operator.metadata("staged/saib")["files_parsed"] == 1
    operator.materialize("warehouse")
    assert operator.site.one("select count(*) from saib_runs") == 1
    assert operator.metadata("saib_runs")["dagster/row_count"] == 1
    assert operator.unsynced() == set()


def test_the_check_of_an_unreachable_source_fails_in_the_words_of_status(operator):
    operator.repo.path.rename(operator.repo.path.with_name("away"))
    operator.materialize("mlperf/v6_1")
    assert any(
        each.level == 30 and "v6.1 is stale" in each.user_message for each in operator.events()
    )
    operator.materialize(checks={dg.AssetCheckKey(key("mlperf/v6_1"), "fetched")})
    check = last_check(operator.instance, "mlperf/v6_1", "fetched")
    [source] = status(operator.site, load_settings(operator.site)).document["sources"]
    assert not check.passed
    assert source["error"] in check.description
    assert (check.metadata["state"].value, source["freshness"]) == ("stale", "stale")
    assert (source["fetched_check"], source["freshness_policy"]) == ("failed", "passing")
    assert operator.freshness("mlperf/v6_1", 0) == "PASS"


@pytest.mark.slow
def test_publish_uploads_plans_few_assets_but_stages_first_and_leaves_all_in_sync(operator):
    job = operator.definitions.resolve_job_def("publish_uploads")
    steps = {step.key: step for step in create_execution_plan(job).steps}
    staging = {name for name in steps if name.startswith("stage_")}
    assert staging <= steps["dbt_build"].get_execution_dependency_keys()
    operator.site.store(healthy_report("late"))
    operator.launch("publish_uploads")
    assert not operator.metadata("gpu_servers")["reused"]
    assert operator.unsynced() == set()
    assert None not in operator.checks().values()


@pytest.mark.slow
def test_the_job_rebuild_reads_and_builds_everything_anew_offline(operator):
    site = operator.site
    before, marts = published_build(site), site.marts()
    shutil.copy(site.staged / "saib/files.parquet", site.staged / "gpu_tests/gpu_devices.parquet")
    operator.repo.path.rename(operator.repo.path.with_name("away"))
    operator.launch("rebuild")
    assert operator.metadata("staged/gpu_tests")["files_parsed"] == 1
    assert not operator.metadata("accelerators")["reused"]
    assert published_build(site).built_at > before.built_at
    assert site.marts() == marts
