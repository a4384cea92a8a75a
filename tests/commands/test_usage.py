import json
import re
import subprocess
import sys

import duckdb
import pytest
import typer
from typer.testing import CliRunner

from benchledger.cli import app
from benchledger.core.errors import BenchledgerError, UsageError
from benchledger.warehouse.read_only import require_outside, require_reading

COMMANDS = sorted(typer.main.get_command(app).commands)
READERS = [
    *(["sql", "select 1"], ["pairs"], ["rank"], ["leaderboard"], ["gpus"], ["changes"]),
    *(["status"], ["tables"], ["verify"], ["explain", "abcdef12"]),
]


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(command):
    assert "Example:" in CliRunner().invoke(app, [command, "--help"]).stdout


@pytest.mark.parametrize("command", READERS, ids=lambda command: command[0])
def test_reading_creates_no_home(bare, command):
    assert str(bare.root) in bare.cli(*command, status=1).stderr
    assert not bare.root.exists()


def test_wrong_settings_exit_2(bare):
    bare.configure(typo={"a": 1})
    assert "typo: unknown key" in bare.cli("run", status=2).stderr


def test_sql_reads_standard_input_and_cannot_write(sample):
    query = "select gpu_index, tested_at::date as day from gpu_scores order by 1 limit 1"
    printed = sample.cli("sql", "--format", "json", stdin=query).stdout
    assert "".join(printed.split()) == '[{"gpu_index":0,"day":"2026-04-14"}]'
    assert "read-only" in sample.cli("sql", "delete from saib_runs", status=1).stderr


@pytest.mark.parametrize(
    "query",
    [
        "copy (select 1) to 'f'",
        "select 1; COPY saib_runs TO 'f'",
        "with é as (/* */ copy (select 'é') to 'f') select 1",
        "explain analyze copy (select 1) to 'f'",
        "explain (analyze) copy saib_runs to 'f'",
        "attach 'warehouse.duckdb' as w (read_write)",
        "export database 'f'",
        "from query('select 1')",
        """from "Enable_Logging"(storage = 'file', storage_path = 'f')""",
        "pragma profile_output = 'f'",
        "set log_query_path = 'f'",
    ],
)
def test_sql_that_could_write_is_refused(query):
    with pytest.raises(BenchledgerError, match="read-only"):
        require_reading(query)


def test_sql_that_reads_runs(sample, tmp_path):
    (tmp_path / "copy.csv").write_text("copy,model\nmine,Qwen/Qwen2.5-7B-Instruct\n")
    query = f"""/* copy */ describe prices; summarize prices; pragma table_info(prices);
        explain (format json) select 1;
        pivot saib_runs on backend using count(*) group by model;
        (select distinct "copy" from saib_runs join '{tmp_path / "copy.csv"}' using (model))"""
    assert sample.json("sql", query) == [{"copy": "mine"}]


@pytest.mark.parametrize(
    "name", ["ledger/journal.jsonl", "ledger/x.csv", "builds/1/x", "warehouse.duckdb", "link/x"]
)
def test_no_output_replaces_what_the_home_holds(bare, name):
    bare.ledger.mkdir(parents=True)
    (bare.root / "link").symlink_to(bare.ledger)
    with pytest.raises(UsageError, match="part of the home"):
        require_outside(bare, bare.root / name)
    require_outside(bare, bare.inbox / "prices.csv")


@pytest.mark.parametrize(
    "name", ["all.parquet", "a.CSV", "a.duckdb.gz", "a.xlsx", "a.7z", "a.sqlite3"]
)
def test_export_refuses_another_format_s_name(bare, tmp_path, name):
    said = bare.cli("export", tmp_path / name, "--force", status=2).stderr
    assert all(advice in said for advice in (".duckdb", "--output", "FOLDER --format parquet"))
    assert not (tmp_path / name).exists()


@pytest.mark.parametrize(
    "name", ["a.DB", "a.duckdb.bak", "a.2026-10-01", "mlperf-v6.1", "a.csv.db"]
)
def test_export_takes_a_name_that_says_no_other_format(bare, tmp_path, name):
    assert "benchledger run" in bare.cli("export", tmp_path / name, status=1).stderr


def test_export_and_output_are_both_held_to_that(sample):
    target = sample.warehouse.resolve().with_name("x.csv")
    assert "builds" in sample.cli("export", target, "--force", status=2).stderr
    assert "builds" in sample.cli("sql", "select 1", "--output", target, status=2).stderr


def test_an_older_warehouse_answers_or_says_to_run(sample, tmp_path):
    site = sample.copy(tmp_path / "home")
    record = site.warehouse.resolve().with_name("build.json")
    record.write_text(json.dumps(json.loads(record.read_text()) | {"version": "older"}))
    with duckdb.connect(site.warehouse) as connection:
        connection.execute("drop table platform_rankings")
    assert site.cli("leaderboard").stdout
    assert "`benchledger run` renews it" in site.cli("rank", status=1).stderr


def test_sql_exports_csv_and_parquet(sample, tmp_path):
    for name in ("runs.csv", "runs.parquet"):
        sample.cli("sql", "from saib_runs;", "--output", tmp_path / name)
        assert duckdb.execute(f"select count(*) from '{tmp_path / name}'").fetchall() == [(75,)]


def test_tables_prints_the_warehouse_s_comments(sample):
    assert "One row per Server/Offline pair" in sample.cli("tables", "mlperf_pairs").stdout
    assert "server_findings(host" in sample.cli("tables", "server_findings").stdout


def test_tables_leads_with_the_main_ones_by_subject(sample):
    subjects = [row["subject"] for row in sample.json("tables")]
    main = subjects[: subjects.index(None)]
    assert 8 <= len(main) <= 16
    assert main == sorted(main, key=main.index)


def test_tables_names_the_staged_columns_behind_a_column(sample):
    rows = {row["column"]: row for row in sample.json("tables", "mlperf_pairs")}
    ratio = rows["server_over_offline"]
    assert "mlperf.summary_rows.result_value" in ratio["value_from"]
    assert "mlperf.summary_rows.result_value" not in rows["organization"]["value_from"]
    assert ratio["comes_from"] == ratio["value_from"] + ratio["chosen_by"]
    shown = sample.cli("tables", "mlperf_pairs", "--origins", "--format", "markdown").stdout
    assert "| column | value from | chosen by |" in shown


@pytest.mark.parametrize("columns", [80, 120])
@pytest.mark.parametrize(
    "command",
    [
        "pairs",
        "rank",
        "rank --model gpt-oss-120b --scenario Server",
        "plan --model gpt-oss-120b --scenario Server --throughput 500000",
        "leaderboard",
        "gpus",
        "gpus --host debian",
        "tables",
    ],
)
def test_tables_fit_the_terminal(sample, command, columns):
    lines = sample.cli(*command.split(), env={"COLUMNS": str(columns)}).stdout.splitlines()
    assert max(map(len, lines)) <= columns
    assert any(re.fullmatch(r"-+(  -+)+", line) for line in lines)


@pytest.mark.parametrize("form", ["table", "csv", "markdown"])
def test_an_uploaded_name_stays_text(fleet, form):
    printed = fleet.cli("gpus", "--format", form).stdout
    assert "\x1b" not in printed
    assert {"table": "=cmd|'\\x1b", "csv": "\n'=cmd", "markdown": r"\<script\>"}[form] in printed


def test_queries_import_no_pipeline_library(sample):
    program = (
        "import sys; from benchledger.cli import app;"
        " app(sys.argv[1:], standalone_mode=False); print(*sys.modules)"
    )
    for command in (["sql", "select 1"], ["rank"], ["gpus"]):
        arguments = [sys.executable, "-c", program, "--home", sample.root, *command]
        loaded = subprocess.run(
            arguments, capture_output=True, text=True, check=True
        ).stdout.split()
        assert "duckdb" in loaded
        assert not {"dagster", "polars", "pandera", "requests"} & set(loaded)


def test_sign_refuses_another_format_s_name(bare, tmp_path):
    asked = ("sign", "--order", "po", "--by", "Ana", "--output", tmp_path / "po.pdf")
    assert "po.zip" in bare.cli(*asked, status=2).stderr
    assert not (tmp_path / "po.pdf").exists()
