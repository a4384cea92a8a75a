"""The script that tests a server, under dash."""

import json
import re
import subprocess
import tarfile

import psutil
import pytest

from benchledger.answers.accepting.kit import kit
from benchledger.core.ledger import Ledger
from benchledger.evidence.gpu_tests.schema import KitStep, Report
from benchledger.ingest.uploads.recognise import parse_upload
from tests.support.captures import FAULTY_MEMORY, dcgm_diagnostic
from tests.support.needs import program
from tests.support.processes import TOKEN, serving
from tests.support.stand_ins import (
    DENIED,
    amd_outputs,
    as_the_tools_behave,
    needing,
    nvidia_outputs,
    run_kit,
    save_kit,
    scripted,
    system_files,
)


@pytest.fixture
def script(tmp_path):
    return save_kit(tmp_path / "kit", kit(notices=("For order $(x)'s.",)))


def files_of(done):
    assert done.returncode == 0, done.stderr
    with tarfile.open(done.stdout.strip()) as archive:
        return {each.name: archive.extractfile(each).read() for each in archive if each.isfile()}


def test_shellcheck_finds_nothing(tmp_path):
    path = save_kit(tmp_path, kit(notices=("For order a.",)))
    done = subprocess.run([program("shellcheck"), path], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


def steps_of(files):
    lines = files["hosts/n1/manifest.tsv"].decode().splitlines()[2:]
    return [line.split("\t")[3:6] for line in lines if not line.startswith("#")]


def test_every_file_has_its_machine_and_its_time(script, tmp_path):
    system = system_files("n1", ports=["4: ACTIVE"]) | {"bin/compare.ptx": ""}
    outputs = nvidia_outputs("localhost")
    files = files_of(run_kit(script, tmp_path / "work", "n1", outputs, files=system))
    assert len(files) == 9
    for name, data in files.items():
        parsed = parse_upload(data)
        [report] = parsed.rows[Report]
        assert (report["hostname"], report["is_local_time"]) == ("n1", False), name
        assert report["machine_id"] == str(system["sys/class/dmi/id/product_uuid"])
        assert report["boot_id"] == str(system["proc/sys/kernel/random/boot_id"])
        assert parsed.unread_part is None
    assert [each.suffix for each in (tmp_path / "work").iterdir()] == [".gz"]


def test_a_tool_that_is_absent_denied_or_hangs_is_recorded_and_the_rest_goes_on(script, tmp_path):
    outputs = nvidia_outputs("n1", gpus=4) | {"dcgmi": "#!/bin/sh\nsleep 987\n", "dmesg": DENIED}
    del outputs["gpu_burn"]
    options = "--keep-going", "--long-limit-s=3"
    files = files_of(run_kit(script, tmp_path / "w", "n1", outputs, *options))
    assert [*steps_of(files)[:4], steps_of(files)[-1]] == [
        ["127", "absent", "gpu_burn 600"],
        ["0", "ran", "all_reduce_perf -b 128M -e 8G -f 2 -g 4"],
        ["124", "hung", "dcgmi diag -r 3 -j"],
        ["0", "ran", "nvidia-smi -q -x"],
        ["1", "unavailable", "dmesg"],
    ]
    assert parse_upload(files["hosts/n1/manifest.tsv"]).rows[KitStep][2]["outcome"] == "hung"
    assert ["sleep", "987"] not in [
        each.info["cmdline"] for each in psutil.process_iter(["cmdline"])
    ]


def test_a_failure_is_not_unavailable_for_a_word_in_it(script, tmp_path):
    diagnostic = dcgm_diagnostic("n1", gpus=8, errors={("memory", 1): FAULTY_MEMORY})
    said = json.dumps(diagnostic | {"note": "one test is not supported"})
    outputs = nvidia_outputs("n1") | {"dcgmi": scripted(f"{said}\n") + "exit 226\n"}
    files = files_of(run_kit(script, tmp_path, "n1", outputs))
    assert steps_of(files)[2][:2] == ["226", "ran"]


def without(outputs, name):
    return {command: output for command, output in outputs.items() if name not in command}


NVIDIA, AMD = (as_the_tools_behave(each("n1"), 8) for each in (nvidia_outputs, amd_outputs))
NO_DRIVER = "#!/bin/sh\necho 'NVIDIA-SMI has failed'; exit 9\n"


@pytest.mark.parametrize(
    ("outputs", "words"),
    [
        (without(NVIDIA, "gpu_burn"), "The load test cannot run: gpu_burn was not found.*wilicc"),
        (NVIDIA, "load test cannot run.*couldn't find compare kernel.*--tools"),
        (without(NVIDIA, "all_reduce"), "all-reduce cannot run.*NVIDIA/nccl-tests"),
        (without(AMD, "all_reduce"), "all-reduce cannot run.*ROCm/rccl-tests"),
        (without(AMD, "rvs"), "load test cannot run.*rocm-validation-suite"),
        (
            AMD | {"all_reduce_perf": needing("libmpi.so.40", AMD["all_reduce_perf"])},
            "all-reduce cannot run.*Install libmpi.so.40",
        ),
        (NVIDIA | {"nvidia-smi -L": NO_DRIVER}, "No GPU was found: NVIDIA-SMI has failed"),
        (NVIDIA | {"nvidia-smi -L": "GPU 0: x\n  MIG 1g.10gb Device 0\n"}, "MIG is on"),
    ],
)
def test_it_stops_at_once_and_says_what_cannot_run(script, tmp_path, outputs, words):
    done = run_kit(script, tmp_path / "w", "n1", outputs, files={})
    assert re.search(words, done.stderr, re.DOTALL), done.stderr
    assert (done.returncode, done.stdout, list((tmp_path / "w").iterdir())) == (1, "", [])


def test_without_gpus_it_collects_the_kernel_s_log_and_starts_no_all_reduce(script, tmp_path):
    outputs = NVIDIA | {"nvidia-smi -L": NO_DRIVER}
    files = files_of(run_kit(script, tmp_path / "w", "n1", outputs, "--keep-going"))
    assert ("hosts/n1/kernel.log" in files, "all_reduce" in str(steps_of(files))) == (True, False)


def test_it_says_plainly_what_one_gpu_without_the_optional_tools_leaves_out(script, tmp_path):
    outputs = without(nvidia_outputs("n1"), "dcgmi") | {"nvidia-smi -L": "GPU 0: x\n"}
    checked = run_kit(script, tmp_path / "a", "n1", outputs, "--check").stderr
    assert checked.endswith("is left out. It is optional.\nReady to test 1 GPU.\n")
    said = run_kit(script, tmp_path / "b", "n1", outputs).stderr
    assert "dcgmi diag -r 3 -j\n    left out: it is not installed\n" in said
    assert "The RDMA ports' counters\n    it listed nothing\n" in said


def test_check_only_checks(script, tmp_path):
    done = run_kit(script, tmp_path / "w", "n1", NVIDIA, "--check")
    assert (done.returncode, done.stderr.splitlines()[-1]) == (0, "Ready to test 8 GPUs.")
    assert list((tmp_path / "w").iterdir()) == []
    options = "--check", "--keep-going"
    assert run_kit(script, tmp_path / "w", "n1", without(AMD, "rvs"), *options).returncode == 1


def test_settings_are_flags_or_variables(script, tmp_path):
    def load(*options):
        done = run_kit(script, tmp_path, "n1", NVIDIA, *options, BENCHLEDGER_LOAD_S="300")
        return steps_of(files_of(done))[0][2]

    assert (load(), load("--load-s", "900")) == ("gpu_burn 300", "gpu_burn 900")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--load-s", "10m"], "10m is no whole number"),
        (["--load-s"], "--load-s needs a value"),
        (["--lod-s", "9"], "no option --lod-s"),
        (["--host", "a b"], "Give --host a name"),
        (["--verdict"], "--verdict takes --url"),
        (["--verdict", "--check"], "gives no --verdict"),
        (["--tools", "nowhere"], "nowhere is no folder"),
    ],
)
def test_a_bad_option_is_named(script, tmp_path, options, words):
    done = run_kit(script, tmp_path, "n1", NVIDIA, *options)
    assert (done.returncode, words in done.stderr) == (2, True)


def test_it_uploads_and_keeps_its_archive_if_it_cannot(script, tmp_path, bare):
    def run(host, *options, **variables):
        return run_kit(script, tmp_path / host, host, nvidia_outputs(host), *options, **variables)

    (tmp_path / "token").write_text(TOKEN)
    with serving(bare) as (_, url):
        sent = run("n1", "--url", url, "--token-file", tmp_path / "token")
        turned_away = run("n2", url, BENCHLEDGER_UPLOAD_TOKEN="wrong")
        unjudged = run("n3", url, "--verdict", BENCHLEDGER_UPLOAD_TOKEN=TOKEN)
    assert (sent.returncode, sent.stderr.splitlines()[-1]) == (0, "Uploaded.")
    assert (turned_away.returncode, "401" in turned_away.stderr) == (1, True)
    assert (unjudged.returncode, "No verdict came" in unjudged.stderr) == (1, True)
    assert len(list((tmp_path / "n2").glob("n2-*.tar.gz"))) == 1
    assert [each.host for each in Ledger(bare.ledger).entries()] == ["n1"] * 8 + ["n3"] * 8
