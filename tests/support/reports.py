"""Made-up burn-in reports in the format of the bundled one, with scores that add up."""

import json
import random

from benchledger.ingest.sample import FOLDER

EXAMPLE = (FOLDER / "burnin_2xH100.json").read_bytes()
WEIGHTS = {"fp64": 2, "fp32": 1, "fp16": 0.5, "fp8": 0.25, "int8": 0.25}
_GPU = json.dumps(json.loads(EXAMPLE)["gpus"][0])


def healthy_report(host, *, gpus=8, day=1, noise=0.01, seed=0):
    """A cool server at full clock, each rate off by a normal `noise`."""
    chance = random.Random(f"{host} {day} {seed}")
    report = json.loads(EXAMPLE)
    lock = report["normalization"]["gpus"][0]
    report["normalization"]["gpus"] = [lock | {"index": index} for index in range(gpus)]
    report["interconnect"] |= {"selected_gpu_indices": list(range(gpus)), "max_busbw_gbps": 470.0}
    report |= {
        "hostname": host,
        "generated_at": f"2026-05-{day:02}T12:00:00Z",
        "ramp_run_id": f"ramp-{day}",
        "findings": [],
        "gpus": [json.loads(_GPU) for _ in range(gpus)],
    }
    for index, gpu in enumerate(report["gpus"]):
        gpu |= {"index": index, "uuid": f"GPU-{host}-{index}", "degradation_reasons": []}
        gpu["bus_id"] = f"00000000:{0x49 + index:02X}:00.0"
        gpu["steady"] |= {"avg_temp_c": chance.gauss(68, 2), "avg_graphics_clock_mhz": 1900}
        for phase in gpu["precision_steady"]:
            phase["steady"]["avg_power_w"] = chance.gauss(650, 10)
        for rate in _rates(gpu):
            rate["teraops_per_sec"] *= chance.gauss(1, noise)
        rescore(gpu)
    return report


def slow_down(gpu, factor):
    for rate in _rates(gpu):
        rate["teraops_per_sec"] *= factor
    rescore(gpu)


def _rates(gpu):
    rates = gpu["precision_steady"] + gpu["precision_results"]
    return [rate for rate in rates if "teraops_per_sec" in rate]


def rescore(gpu):
    """The design's formulas, written apart from the SQL that they test."""
    synthetic = mixed = 0
    for rate in _rates(gpu):
        weight = rate.get("weight") or WEIGHTS[rate["precision"]]
        rate["weighted_teraops_per_sec"] = weight * rate["teraops_per_sec"]
        if "precision" in rate:
            synthetic += rate["weighted_teraops_per_sec"]
        else:
            mixed += rate["weighted_teraops_per_sec"]
    scores = gpu["scores"]
    compute = synthetic + 0.3 * mixed
    factor = 0.45 + 0.0025 * (scores["thermal_sustain_score"] + scores["stability_score"])
    scores |= {
        "synthetic_score": synthetic,
        "mixed_score": mixed,
        "compute_score": compute,
        "composite_score": compute * factor,
    }


def write_fleet(folder, count, *, reports_per_server=4):
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        server, day = divmod(number, reports_per_server)
        report = healthy_report(f"node{server:05}", day=day + 1)
        (folder / f"{number:05}.json").write_text(json.dumps(report, indent=2))
