"""The example of every command's --help, and the manual's Python and queries, work."""

import re
import shlex

import duckdb
import pytest

from tests.support.examples import COMMANDS, example
from tests.support.fleet import nccl_log
from tests.support.needs import ROOT
from tests.support.reports import EXAMPLE
from tests.support.rounds import rounds_fixture  # noqa: F401
from tests.support.training import trained_fixture  # noqa: F401

NAMES = {"node17": "debian", "po-1042": "invented-order"}
# They build or never end, and other tests run them.
ONLY_PARSED = ("run", "rebuild", "ui", "worker", "serve")
# Below, or with the evidence that they need: test_loadgen.py and test_cluster_delivery.py.
TESTED_APART = ("init", "add", "retract", "waive", "explain", "gpus", "loadgen", "sign", "verify")
TESTED_APART += ("retire",)
HOMES = {"training": "trained", "changes": "trained"}


@pytest.mark.parametrize("command", ONLY_PARSED)
def test_a_long_command_s_example_is_understood(command):
    COMMANDS[command].make_context(command, example(command)[1:])


@pytest.mark.parametrize("command", sorted(COMMANDS.keys() - {*ONLY_PARSED, *TESTED_APART}))
def test_a_question_s_example_is_answered(request, tmp_path, command):
    site = request.getfixturevalue(HOMES.get(command, "sample"))
    done = site.cli(*example(command, NAMES), cwd=tmp_path)
    assert done.stdout or list(tmp_path.iterdir())


def test_the_gate_s_example_refuses_the_sample_s_server(sample):
    assert "Not accepted" in sample.cli(*example("gpus", NAMES), status=1).stderr


def test_explain_s_example_prints_a_log(rounds):
    logged = rounds.one("select min(result_id) from mlperf_log_checks where role = 'detail_log'")
    assert "MLLOG" in rounds.cli(*example("explain", {"3f2a9c1e": logged})).stdout


def test_the_examples_that_write_to_a_home(bare, tmp_path):
    (tmp_path / "burnin.json").write_bytes(EXAMPLE)
    (tmp_path / "nccl.log").write_text(nccl_log("node17", 400))
    upload_id = re.search(r"id (\w+)", bare.cli(*example("add"), cwd=tmp_path).stderr)[1]
    bare.cli(*example("retract", {"3f2a9c1e": upload_id}))
    bare.cli(*example("init"))


def test_waive_s_example_names_a_rule(fleet, tmp_path):
    arguments = example("waive")
    rule = arguments[arguments.index("--rule") + 1]
    host = fleet.one(
        "select min(server_name) from gpu_findings where is_current and rule = ?", rule
    )
    fleet.copy(tmp_path / "home").cli(*example("waive", {"node17": host}))


def test_retire_s_example_retires(fleet, tmp_path):
    site = fleet.copy(tmp_path / "home")
    assert "Retired hung" in site.cli(*example("retire", {"node17": "hung"})).stderr


def test_the_manual_s_python_runs(sample, tmp_path, monkeypatch):
    """A block that starts with its file's path extends the product: test_new_source.py runs it."""
    manual = "".join(path.read_text() for path in (ROOT / "README.md", *ROOT.glob("docs/**/*.md")))
    scripts = re.findall(r"(?ms)^```python\n(?!# pipeline/)(.*?)^```", manual)
    assert scripts
    (tmp_path / "benchledger-data").symlink_to(sample.root)
    monkeypatch.chdir(tmp_path)
    for script in scripts:
        exec(script, {})


def test_the_examples_for_other_tools_run(sample, tmp_path, monkeypatch):
    """DuckDB's CLI is no dependency, so its query runs here. test_own_models.py has the models."""
    page = (ROOT / "docs/querying.md").read_text()
    (tmp_path / "benchledger-data").symlink_to(sample.root)
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"(?ms)^```(sh|sql)\n(?!-- models/)(.*?)^```", page)
    assert len(examples) == 4
    for language, text in examples:
        match shlex.split(text) if language == "sh" else text:
            case ["benchledger", *arguments]:
                sample.cli(*arguments)
            case ["duckdb", "-readonly", path, query]:
                with duckdb.connect(path, config={"access_mode": "read_only"}) as connection:
                    assert connection.execute(query).fetchall()
            case _:
                with duckdb.connect() as connection:
                    assert connection.execute(text).fetchall()
