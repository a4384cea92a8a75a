"""`serve --publish`: from a post, or from the kit, to a verdict."""

from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import requests

from benchledger.answers.accepting.kit import kit
from benchledger.cli import publisher
from benchledger.core.ledger import Ledger
from tests.support.captures import FAULTY_MEMORY, dcgm_diagnostic
from tests.support.dagster_runs import history, last_materialization
from tests.support.homes import as_bytes
from tests.support.own_models import write
from tests.support.processes import TOKEN, serving, wait_for
from tests.support.reports import healthy_report
from tests.support.stand_ins import nvidia_outputs, run_kit, save_kit

pytestmark = pytest.mark.slow
ORDER = "order_name,host,accelerator,gpus\nhush-po,short,H100 SXM,16\n"


def post(url, content, **query):
    headers = {"Authorization": f"Token {TOKEN}"}
    query = {"wait": "true"} | query
    return requests.post(
        f"{url}/uploads", as_bytes(content), params=query, headers=headers, timeout=600
    )


def statuses(answer):
    return answer.status_code, {each["host"]: each["status"] for each in answer.json()["servers"]}


def test_kits_and_a_crowd_each_get_their_own_verdict_from_a_few_runs(blank, tmp_path):
    script = save_kit(tmp_path / "kit", kit())
    diagnostic = dcgm_diagnostic("bad", gpus=8, errors={("memory", 1): FAULTY_MEMORY})
    reports = {f"n{number}": healthy_report(f"n{number}") for number in range(50)}
    blank.configure(mlperf=[{"release": "v6.1", "repo": tmp_path / "nowhere"}])
    assert blank.store(ORDER)[0].status == "stored"
    with serving(blank, publish=True) as (_, url), ThreadPoolExecutor(60) as pool:

        def run(host, *options, **outputs):
            outputs, folder = nvidia_outputs(host) | outputs, tmp_path / host
            options = url, *options
            return run_kit(script, folder, host, outputs, *options, BENCHLEDGER_UPLOAD_TOKEN=TOKEN)

        with blank.lock("run"):  # as a night holds it
            good = pool.submit(run, "good", "--verdict")
            bad = pool.submit(run, "bad", dcgmi=as_bytes(diagnostic))
            short = pool.submit(post, url, healthy_report("short"))
            cut = [pool.submit(post, url, '{"cut', host=host) for host in ("twin1", "twin2")]
            crowd = {host: pool.submit(post, url, each) for host, each in reports.items()}
            wait_for(lambda: len({each.batch for each in Ledger(blank.ledger).entries()}) == 56)

        good, bad, short = good.result(), bad.result(), short.result()
        assert (good.returncode, good.stderr.splitlines()[-1]) == (0, "good is accepted.")
        assert (bad.returncode, bad.stderr.splitlines()[-1]) == (1, "bad is refused: dcgm_memory.")
        assert "order_gpus" in short.json()["servers"][0]["reasons"]
        assert (short.json()["accepted"], "hush" in short.text) == (False, False)
        assert statuses(cut[0].result()) == (422, {"twin1": "untested"})
        for host, answer in crowd.items():
            assert statuses(answer.result()) == (201, {host: "accepted"})
        nothing = post(url, "no evidence, and about no server").json()
        assert (nothing["servers"], nothing["accepted"]) == ([], False)
        with blank.lock("run"), history(blank) as instance:
            runs = [(each.job_name, each.is_success) for each in instance.get_runs()]
            assert runs in ([("publish_uploads", True)] * count for count in (1, 2))

        blank.configure(gpu={"min_load_s": 100_000})
        write(blank, {"models/mine.sql": "from {{ ref('gpu_servers') }}"})
        again = post(url, reports["n1"])
        assert (statuses(again), again.json()["accepted"]) == ((409, {"n1": "untested"}), False)
        with blank.lock("run"), history(blank) as instance:
            assert last_materialization(instance, "mine")


def test_those_who_wait_are_told_of_a_failure_a_kill_and_a_stop(blank):
    with serving(blank, publish=True) as (process, url), ThreadPoolExecutor() as pool:
        server = psutil.Process(process.pid)

        def is_told(answer):
            body = answer.json()
            return (answer.status_code, body["status"], body["accepted"]) == (503, "stored", False)

        with blank.lock("build"):
            waiting = pool.submit(post, url, healthy_report("killed"))
            wait_for((blank.staged / ".gpu_tests.draft").exists)  # the run waits for the lock
            server.children()[0].kill()
            assert is_told(waiting.result())
        blank.settings.write_text("[gpu")
        assert is_told(post(url, healthy_report("failed")))
        blank.configure()
        assert post(url, healthy_report("unasked"), wait="false").status_code == 201
        wait_for(lambda: blank.one("select count(*) from gpu_servers") == 3)

        with blank.lock("run"):
            waiting = pool.submit(post, url, healthy_report("stopped"))
            wait_for(lambda: len(Ledger(blank.ledger).entries()) == 4)
            family = server.children(recursive=True)
            process.terminate()
            assert is_told(waiting.result())
            process.wait(60)
        wait_for(lambda: not any(map(is_alive, family)), 10)
    with history(blank) as instance:
        assert [each.is_success for each in instance.get_runs()] == [True, False]
    with serving(blank, publish=True):
        wait_for(lambda: blank.one("select count(*) from gpu_servers") == 4)


def test_a_worn_builder_is_replaced_between_runs(blank, monkeypatch):
    monkeypatch.setattr(publisher, "RUNS_PER_BUILDER", 2)
    warm, builders = publisher.Publisher(blank), []
    warm.start()
    try:
        for _ in range(3):
            assert warm.judge([]).result(300) == []
            builders.append(warm._builder)
    finally:
        warm.stop()
    assert builders[0] is not builders[2]
    assert builders[0].process.returncode is not None


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
