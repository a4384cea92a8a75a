import json
import os
import shutil
import subprocess

import duckdb
import pytest

from benchledger.core.installation import PROJECT_DIR
from benchledger.warehouse import sql_origins
from benchledger.warehouse.builds import published_folder
from benchledger.warehouse.column_lineage import FILE_NAME, load_column_lineage, save_column_lineage
from benchledger.warehouse.project import dbt, environment, load_manifest, target_dir
from benchledger_assets.dbt_graph import check_description
from tests.support.homes import COMMAND, Site
from tests.support.needs import ROOT

LAYERS = ("staging", "reference", "intermediate", "marts", "rules", "verdicts", "table_macros")


@pytest.fixture(scope="module")
def nodes(sample):
    return load_manifest(sample)["nodes"]


def _of_type(nodes, kind):
    return [node for node in nodes.values() if node["resource_type"] == kind]


def test_only_staging_reads_sources_and_no_model_reads_a_later_layer(nodes):
    def layer(node):
        return LAYERS.index("reference" if node["resource_type"] == "seed" else node["fqn"][1])

    assert [
        (model["name"], parent)
        for model in _of_type(nodes, "model")
        for parent in model["depends_on"]["nodes"]
        if (
            layer(model) > 0
            if parent.startswith("source.")
            else layer(nodes[parent]) > layer(model)
        )
    ] == []


def test_every_published_table_has_a_contract_and_every_mart_a_data_test(nodes):
    tested = {test.get("attached_node") for test in _of_type(nodes, "test")}
    models = [
        each
        for each in _of_type(nodes, "model")
        if each["database"] == "warehouse" and each["fqn"][1] != "table_macros"
    ]
    assert [each["name"] for each in models if not each["contract"]["enforced"]] == []
    marts = [each for each in models if each["fqn"][1] != "reference"]
    assert [each["name"] for each in marts if each["unique_id"] not in tested] == []


def test_a_table_that_breaks_its_contract_fails_the_build(bare, tmp_path):
    queries = {
        "kept": "['x'] as b, 1 as a",
        "retyped": "1.5::double as a, ['x'] as b",
        "wider": "1 as a, ['x'] as b, 2 as c",
        "narrower": "1 as a",
    }
    project = tmp_path / "project"
    shutil.copytree(PROJECT_DIR / "macros", project / "macros")
    shutil.copy(PROJECT_DIR / "profiles.yml", project)
    (project / "dbt_project.yml").write_text("{name: contracts, profile: benchledger}")
    (project / "models").mkdir()
    columns = [{"name": "a", "data_type": "int"}, {"name": "b", "data_type": "varchar[]"}]
    config = {"materialized": "quick_table", "contract": {"enforced": True}}
    for name, query in queries.items():
        model = {"name": name, "config": config, "columns": columns}
        (project / f"models/{name}.yml").write_text(json.dumps({"models": [model]}))
        (project / f"models/{name}.sql").write_text(f"select {query}")
    bare.draft.mkdir(parents=True)
    ran = dbt().invoke_own(bare, project, ["run"])
    said = {name.split(".")[2]: message for name, message in ran.messages.items()}
    assert [name for name, status in ran.statuses.items() if status != "error"] == [
        "model.contracts.kept"
    ]
    assert "retyped breaks its contract: a is DOUBLE, not INTEGER" in said["retyped"]
    assert "c is not in it" in said["wider"]
    assert '"b"' in said["narrower"]


def test_no_data_test_reads_a_view_as_a_partial_build_would_skip_it(nodes):
    tested = {name for test in _of_type(nodes, "test") for name in test["depends_on"]["nodes"]}
    assert [name for name in tested if nodes[name]["config"]["materialized"] == "quick_view"] == []


def test_every_data_test_has_a_description(nodes):
    described = {test["name"]: check_description(test) for test in _of_type(nodes, "test")}
    assert [name for name, text in described.items() if not text] == []
    assert described["gpu_checks_key"] == "No two rows share server_name, gpu_id and rule."


def test_published_columns_are_traced_to_staged_columns_or_seeds(sample):
    lineage = load_column_lineage(sample)
    columns = sample.rows("select table_name, column_name from duckdb_columns() where not internal")
    traced = [(table, column) for table, column in columns if any(lineage[table][column])]
    assert {table for table, _ in traced} == {table for table, _ in columns}
    assert len(traced) > 0.9 * len(columns)  # a constant or a plain count comes from no column
    assert lineage["saib_runs"]["ttft_s"].value_from == ["saib.saib_llm_rows.ttft_s"]


def test_the_sources_of_a_value_are_told_from_the_columns_that_choose_it(sample):
    lineage = load_column_lineage(sample)
    rate = lineage["mlperf_pairs"]["server_tokens_per_second"]
    assert "mlperf.summary_rows.result_value" in rate.value_from
    assert "mlperf.summary_rows.scenario" in rate.chosen_by
    outcome = lineage["gpu_checks"]["outcome"]
    assert "seed_dcgm_causes.outcome" in outcome.value_from
    assert "gpu_tests.gpu_thresholds.peak_fail_pct" in outcome.chosen_by


def make_dbt(site, arguments):
    make = ["make", "--old-file=install", "dbt", f"BIN={COMMAND.parent}", f"ARGS={arguments}"]
    variables = os.environ | {"BENCHLEDGER_HOME": str(site.root)}
    done = subprocess.run(make, cwd=ROOT, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_dbt_unit_tests_pass(sample, tmp_path):
    site = sample.copy(tmp_path / "home")
    shutil.copytree(published_folder(site), site.draft)
    written = sum(
        path.read_text().count("    expect:") for path in PROJECT_DIR.glob("models/**/*.yml")
    )
    ran = dbt().invoke(site, target_dir(site), ["test", "--resource-type", "unit_test"])
    assert (ran.error, list(ran.statuses.values())) == (None, ["pass"] * written)


@pytest.mark.slow
def test_make_dbt_gives_a_run_s_tables_and_leaves_the_home_alone(sample, tmp_path):
    site = sample.copy(tmp_path / "home")
    published = site.warehouse.read_bytes()
    assert "ERROR=0" in make_dbt(site, "test --select mlperf_pairs")
    scratch = Site(site.dbt / "scratch")
    for database in scratch.draft.iterdir():
        database.unlink()
    make_dbt(site, "build --exclude-resource-type unit_test")
    assert scratch.marts() == sample.marts()
    assert "benchledger.rules.rule_load_test" in make_dbt(site, "ls --select rules")
    make_dbt(site, "docs generate --no-compile")
    catalog = json.loads((scratch.root / "target/catalog.json").read_text())
    assert "model.benchledger.mlperf_pairs" in catalog["nodes"]
    assert site.warehouse.read_bytes() == published


@pytest.mark.slow
def test_dbt_by_itself_says_what_to_run(tmp_path):
    places = ["--project-dir", PROJECT_DIR, "--profiles-dir", PROJECT_DIR]
    places += ["--target-path", tmp_path, "--log-path", tmp_path]
    command = [COMMAND.with_name("dbt"), "build", *places]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert ("make dbt" in said, "Traceback" in said) == (True, False)


def test_a_fault_in_tracing_columns_costs_only_their_lineage(sample, tmp_path, monkeypatch):
    site = sample.copy(tmp_path / "home")
    (target_dir(site) / FILE_NAME).unlink()
    monkeypatch.setattr(sql_origins, "trace", lambda *_: 1 / 0)
    save_column_lineage(site, load_manifest(site))
    assert load_column_lineage(site) == {}


def test_every_rule_has_a_unit_test_and_every_rule_s_model_a_seed_row(sample):
    rules = {rule for (rule,) in sample.rows("select rule from gpu_rules")}
    tested = set()
    for test in load_manifest(sample)["unit_tests"].values():
        tested |= {row.get("rule") for row in test["expect"]["rows"]}
        tested.add(test["model"].removeprefix("rule_"))
    assert rules - tested == set()
    assert set(environment()["BENCHLEDGER_RULES"].split()) - rules == {
        "dcgm"
    }  # whose rows name their rule


def test_every_mart_and_column_has_a_comment(sample):
    assert (
        sample.rows(
            "select table_name, null from duckdb_tables() where coalesce(comment, '') = ''"
            " union all select table_name, column_name from duckdb_columns()"
            " where not internal and coalesce(comment, '') = ''"
        )
        == []
    )


def test_an_export_removes_only_the_log_of_the_database_that_it_replaces(sample, tmp_path):
    copy, log = tmp_path / "foo", tmp_path / "foo.wal"
    log.write_text("my notes")
    sample.cli("export", copy)
    sample.cli("export", copy, "--force")
    assert log.read_text() == "my notes"

    log.unlink()
    with duckdb.connect(copy) as connection:
        connection.execute("pragma disable_checkpoint_on_shutdown; create table mine (a int)")
    (tmp_path / "bar.wal").write_bytes(log.read_bytes())
    assert "another database's log" in sample.cli("export", tmp_path / "bar", status=2).stderr
    sample.cli("export", copy, "--force")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bar.wal", "foo"]


def test_an_export_stands_alone_in_the_storage_format_of_duckdb_1_4(sample, tmp_path):
    copy = tmp_path / "for a colleague.duckdb"
    sample.cli("export", copy)
    assert "exists" in sample.cli("export", copy, status=2).stderr
    for path in (copy, sample.warehouse):
        with duckdb.connect(path, read_only=True) as connection:
            assert connection.execute(
                """
                select
                    (select tags.storage_version from duckdb_databases() where not internal),
                    (select count(*) from duckdb_views() where not internal),
                    (select count(comment) = count(*) from duckdb_tables()),
                    (select count(*) from server_findings('debian'))
                """
            ).fetchall() == [("v1.4.0+", 0, True, 4)]
