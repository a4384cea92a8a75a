"""What a plan on MLPerf's results rests on: latency limits, doubts, gaps and citations."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from benchledger.answers import mlcommons, remarks
from benchledger.answers.choosing import ranking
from benchledger.answers.choosing.plan_tables import each_need, marked, system
from benchledger.answers.choosing.plan_terms import FILTERS, Extent, Grounds, Need
from benchledger.answers.choosing.ranking import Question
from benchledger.answers.view import Block, table
from benchledger.core.connection import Record, Rows, Warehouse
from benchledger.core.errors import UsageError
from benchledger.core.grouping import grouped
from benchledger.core.output import fixed, rounded, terminal_text

ASSUMPTION = (
    "The plan assumes that replicas add up: N systems give N times the median of the newest round"
    " that has the hardware. Your model, prompts and software will differ from the benchmark's."
)
PER_USER = "Tok/s per user is what 99% of MLPerf's requests got at least, where a log gives it."
METRICS = {"ttft": "time to first token", "tpot": "time per output token", "latency": "latency"}


def settle(warehouse: Warehouse, need: Need, filters: Question) -> Question:
    try:
        asked = replace(filters, model=need.model, scenario=need.scenario)
        question = ranking.settle(warehouse, asked)
    except UsageError as error:
        if not str(error).startswith("There is no model"):
            raise
        raise UsageError(
            f"{error} To size on measured curves, give the tokens in and out:"
            f" --need {need.model}:8192/1024:{need.throughput:.15g}"
        ) from error
    if question.scenario in ("SingleStream", "MultiStream"):
        raise UsageError(
            f"{question.scenario} measures latency, not throughput, so it cannot size a plan."
            " Choose Offline, Server or Interactive, or use `benchledger rank`."
        )
    return question


def grounds(
    warehouse: Warehouse,
    questions: Sequence[Question],
    options: list[Record],
    shown: list[Record],
    extent: Extent,
) -> Grounds:
    gaps = [gap for each in questions for gap in _gaps(warehouse, each, len(questions) > 1)]
    limits = [_limits(warehouse, each, options) for each in questions]
    doubts, ids = remarks.doubts(warehouse, _result_ids(options)), _result_ids(shown)
    releases = sorted({release for option in shown for release in option["releases"]})
    asked = " and ".join(dict.fromkeys(f"{each.model}:{each.scenario}" for each in questions))
    is_memo = extent.is_memo and bool(shown)
    return Grounds(
        source=f"MLPerf Inference {', '.join(releases)}, closed.*",
        gaps=[
            *_gap_notes(gaps, names_all=extent.is_whole or bool(questions[0].chips)),
            *remarks.rule_notes(shown),
            *(remarks.doubt_note(each) for each in doubts if each["result_id"] in ids),
            *remarks.ambiguous_prices(warehouse, ids),
        ],
        assumptions=[*dict.fromkeys(map(_limits_note, questions, limits)), ASSUMPTION],
        caveats=_caveats(warehouse, shown) if shown else [],
        credits=[mlcommons.DERIVED] if shown else [],
        unused_prices=warehouse.column(remarks.UNUSED_PRICES),
        no_answer=f"No hardware has a result for {asked}.",
        document={
            "latency_limits": [row for each in limits for row in each],
            "without_results": list(dict.fromkeys(gap["accelerator"] for gap in gaps)),
            "without_results_reasons": _reasons(gaps),
            "doubts": doubts,
        },
        evidence=_evidence_blocks(shown) if is_memo else [],
        sources=["The results behind each median.", _citations(warehouse, shown)]
        if is_memo
        else [],
        trademark=[mlcommons.TRADEMARK],
    )


def _result_ids(options: list[Record]) -> set[str]:
    return {each for row in options for each in (*row["result_ids"], *row["left_out_result_ids"])}


def _limits(warehouse: Warehouse, question: Question, options: list[Record]) -> list[Record]:
    releases = {release for option in options for release in option["releases"]}
    found = warehouse.records("from scenario_limits($model, $scenario)", asdict(question))
    return [each for each in found if each["release"] in releases or not options]


def _limits_note(question: Question, limits: list[Record]) -> str:
    clauses = grouped(
        (each["release"], f"{METRICS[each['metric']]} {each['limit_ms']:,g} ms") for each in limits
    )
    releases = grouped((" and ".join(texts), release) for release, texts in clauses.items())
    if releases:
        stated = "; ".join(f"{text} ({', '.join(names)})" for text, names in releases.items())
        return f"{question.model}, {question.scenario} allows at the 99th percentile: {stated}."
    if question.scenario == "Offline":
        return "Offline has no latency limit: all requests arrive at once."
    return f"The latency limits of {question.model} in {question.scenario} are not known."


def _gaps(warehouse: Warehouse, question: Question, names_the_need: bool) -> list[Record]:
    found = warehouse.records(
        f"from chips_without_results($model, $scenario, {FILTERS})", ranking.arguments(question)
    )
    need = f" for {question.model}:{question.scenario}" if names_the_need else ""
    return [each | {"need": need} for each in found]


def _reasons(gaps: list[Record]) -> dict[str, str]:
    reasons = grouped((gap["accelerator"], gap["reason"] + gap["need"]) for gap in gaps)
    return {chip: "; ".join(dict.fromkeys(each)) for chip, each in reasons.items()}


def _gap_notes(gaps: list[Record], *, names_all: bool) -> list[str]:
    chips: dict[str, dict[str, None]] = {}
    for gap in gaps:
        if names_all or gap["is_notable"]:
            chips.setdefault(f"{gap['need']} ({gap['reason']})", {})[gap["accelerator"]] = None
    return [f"No result{why}: {', '.join(names)}." for why, names in chips.items()]


def _caveats(warehouse: Warehouse, options: list[Record]) -> list[str]:
    [origin] = warehouse.records(
        "select bool_or(is_excerpt) as is_excerpt, bool_and(is_official) as is_official"
        " from mlperf_revisions where list_contains($releases, release)",
        options[0],
    )
    caveats = {
        PER_USER: any(w["tokens_per_s_per_user"] for each in options for w in each["workloads"]),
        remarks.RENAMED: any(each["renamed_results"] for each in options),
        mlcommons.EXCERPT: origin["is_excerpt"],
        mlcommons.UNOFFICIAL: not origin["is_official"],
    }
    return [text for text, applies in caveats.items() if applies]


def _evidence_blocks(options: list[Record]) -> list[Block]:
    prompts = {
        f"The prompts of {each['model']} are {each['prompts'] or 'not described here'}.": None
        for each in options[0]["workloads"]
    }
    return [terminal_text(" ".join(prompts)), table(list(map(_evidence, options)))]


def _evidence(option: Record) -> Record:
    return {
        "system": marked(option),
        "round": each_need(option, lambda each: ", ".join(each["releases"])),
        "precision": each_need(option, lambda each: "; ".join(each["precisions"])) or "not stated",
        "slowest to fastest": each_need(
            option, lambda each: f"{rounded(each['min_perf'])} to {rounded(each['max_perf'])}"
        ),
        "results with logs": f"{option['results_with_logs']} of {option['results']}",
        "of a stricter tier": option["stricter_tier_results"] or None,
        "above the need": each_need(option, lambda each: f"{fixed(each['headroom_pct'], 0)}%"),
    }


def _citations(warehouse: Warehouse, options: list[Record]) -> Rows:
    ids = [each for option in options for each in option["result_ids"]]
    found = warehouse.records(
        "from mlperf_results where list_contains($ids::varchar[], result_id)", {"ids": ids}
    )
    results = {each["result_id"]: each for each in found}
    lines = [
        {
            "system": system(option),
            "benchmark": f"{each['model']}, {each['scenario']}",
            "result": f"{each['result_value']:,.15g} {each['unit']}",
            "submitted as": f"{each['organization']}, {each['system_name'] or each['platform']}",
            "in": mlcommons.source_name(each),
            "source": each["source_url"],
            "id": each["result_id"][:8],
        }
        for option in options
        for workload in option["workloads"]
        for each in map(results.__getitem__, workload["result_ids"])
    ]
    return table(lines)
