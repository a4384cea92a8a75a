import re
import subprocess
import sys

import duckdb
import pytest
import typer
from typer.testing import CliRunner

from benchledger.cli import app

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


def test_sql_exports_csv_and_parquet(sample, tmp_path):
    for name in ("runs.csv", "runs.parquet"):
        sample.cli("sql", "from saib_runs;", "--output", tmp_path / name)
        assert duckdb.execute(f"select count(*) from '{tmp_path / name}'").fetchall() == [(75,)]


def test_tables_prints_the_warehouse_s_comments(sample):
    assert "One row per Server/Offline pair" in sample.cli("tables", "mlperf_pairs").stdout
    assert "server_findings(host)" in sample.cli("tables").stdout


@pytest.mark.parametrize("columns", [80, 120])
@pytest.mark.parametrize(
    "command",
    [
        "pairs",
        "rank",
        "rank --model gpt-oss-120b --scenario Server",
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
