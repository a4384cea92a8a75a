"""What a plan on measured curves rests on: its points, and what to measure for a better answer."""

import shlex
from collections.abc import Iterable, Sequence

from benchledger.answers import remarks
from benchledger.answers.choosing import inferencex
from benchledger.answers.choosing.plan_tables import each_need, marked, setup, system
from benchledger.answers.choosing.plan_terms import Grounds, Need
from benchledger.answers.names import close_names
from benchledger.answers.view import table
from benchledger.core.connection import Record, Warehouse
from benchledger.core.errors import UsageError
from benchledger.core.output import counted, fixed, rounded

ASSUMPTION = (
    "The plan assumes that replicas add up, also within one server. An estimate lies between two"
    " measured loads of one setup; beside it stands the count at the faster of them."
)
LOWER_BOUND = "A lower bound is from a curve with a longer prompt, so fewer systems may do."
FIRST_LOADS = (4, 8, 16, 32, 64)
_SOURCES = {"own runs": "your own runs", "inferencex": "InferenceX"}
_ADVICE = """
    from curve_advice(
        $curve_needs, chips := $chips::varchar[], max_ttft_ms := $max_ttft_ms::double,
        precision_name := $precision::varchar, software_name := $software::varchar,
        any_setup := $any_setup
    )
    order by basis desc nulls last, gap, note
"""


def grounds(
    warehouse: Warehouse,
    needs: Sequence[Need],
    arguments: Record,
    options: list[Record],
    shown: list[Record],
) -> Grounds:
    wanted = {(need.model, need.scenario): None for need in needs}
    limit = {"max_tpot_ms": arguments["max_tpot_ms"]}
    curve_needs = [{"model": model, "scenario": lengths} | limit for model, lengths in wanted]
    advice = warehouse.records(_ADVICE, arguments | {"curve_needs": curve_needs})
    gaps, to_measure = [], []
    for model, lengths in wanted:
        its = [each for each in advice if (each["model"], each["scenario"]) == (model, lengths)]
        about = f"For {model}, {lengths}: " * (len(wanted) > 1)
        gaps += [about + each["note"] + _in_words(each["loads"]) for each in its]
        loads = sorted({load for each in its for load in each["loads"]})
        if loads or not options:
            name = _measured_name(warehouse, model, lengths)
            command = measuring_command(name, lengths, loads or FIRST_LOADS)
            to_measure.append({"model": model, "lengths": lengths, "command": command})
    workloads = [each for option in shown for each in option["workloads"]]
    bases = [name for name in _SOURCES if any(each["basis"] == name for each in workloads)]
    is_public = "inferencex" in bases or any("InferenceX" in note for note in gaps)
    asked = " and ".join(f"{model} at {lengths} tokens" for model, lengths in wanted)
    return Grounds(
        source=f"curves of {' and '.join(map(_SOURCES.__getitem__, bases))}.",
        gaps=[*gaps, *_runs_in_no_curve(warehouse)],
        commands=[each["command"] for each in to_measure],
        assumptions=[_limits(arguments), *([ASSUMPTION] if shown else [])],
        caveats=[LOWER_BOUND] * any(each["curve"]["is_lower_bound"] for each in workloads),
        credits=[inferencex.CREDIT] * is_public,
        unused_prices=warehouse.column(remarks.UNUSED_ON_CURVES),
        no_answer=f"No measured curve answers {asked} within these limits and filters.",
        document={"advice": advice, "to_measure": to_measure},
        evidence=[table(list(map(_evidence, shown)))],
        sources=["The points behind each rate.", table(list(_points(shown)))],
    )


def measuring_command(model: str, lengths: str, loads: Iterable[int]) -> str:
    taken, made = lengths.split("/")
    return (
        f"for cap in {' '.join(map(str, loads))}; do vllm bench serve --model={shlex.quote(model)}"
        f" --dataset-name random --ignore-eos --random-input-len {taken} --random-output-len {made}"
        " --max-concurrency $cap --num-prompts $((10 * cap)) --seed $(date +%s)"
        " --save-result --append-result --result-filename sweep.json; done"
    )


def _measured_name(warehouse: Warehouse, model: str, lengths: str) -> str:
    """A hub's name for it, if any curve has one."""
    names = "from curve_models($model) order by contains(model, '/') desc, model"
    if measured := warehouse.column(names, {"model": model}):
        return str(measured[0])
    known = warehouse.column("select distinct model from curve_points order by 1")
    others = ", ".join(close_names(model, known) or known[:20])
    sentences = [
        f"There is no curve of '{model}', and none is guessed from another model.",
        *([f"There are curves of: {others}."] if others else []),
        *_runs_in_no_curve(warehouse),
        "Measure it, then `benchledger add sweep.json --chip NAME --accelerators N --precision P`:",
    ]
    error = UsageError(" ".join(sentences))
    error.add_note(measuring_command(model, lengths, FIRST_LOADS))
    raise error


def _runs_in_no_curve(warehouse: Warehouse) -> list[str]:
    [count] = warehouse.column("select count(*) from serving_runs where group_id is null")
    runs = counted(count, "run of yours is", "runs of yours are")
    return [f"{runs} in no curve, as broken or unlabelled; see `benchledger serving`."] * (
        count > 0
    )


def _in_words(loads: list[int]) -> str:
    return f" Measure at {', '.join(map(str, loads))} at a time." if loads else ""


def _limits(arguments: Record) -> str:
    tpot_ms, ttft_ms = arguments["max_tpot_ms"], arguments["max_ttft_ms"]
    wait = f"{ttft_ms:,g} ms" if ttft_ms else "10 s"
    if not tpot_ms:
        return (
            f"The median user gets the first token within {wait}, and the rest at any speed:"
            " set one with --max-tpot-ms."
        )
    return (
        f"The median user gets at least {rounded(1000 / tpot_ms)} tok/s, and the first token"
        f" within {wait}."
    )


def _evidence(option: Record) -> Record:
    def lengths(workload: Record) -> str:
        return "{input_tokens}/{output_tokens}".format(**workload["curve"])

    return {
        "system": marked(option),
        "setup": each_need(option, setup, "; "),
        "model": each_need(option, lambda each: each["curve"]["measured_model"]),
        "measured lengths": each_need(option, lengths, "; "),
        "tok/s of a system": each_need(option, lambda each: rounded(each["median_perf"])),
        "systems at the measured point": option["systems_needed_at_min"],
        "above the need": each_need(option, lambda each: f"{fixed(each['headroom_pct'], 0)}%"),
    }


def _points(options: list[Record]) -> Iterable[Record]:
    for option in options:
        for workload in option["workloads"]:
            for point in workload["curve"]["points"]:
                yield {
                    "system": system(option),
                    "setup": setup(workload),
                    "model": workload["model"],
                    "at a time": point["concurrency"],
                    "tok/s per user": point["tokens_per_s_per_user"],
                    "tok/s": point["output_tokens_per_s"],
                    "median TTFT ms": point["median_ttft_ms"],
                    "id": point["point_id"][:8],
                }
