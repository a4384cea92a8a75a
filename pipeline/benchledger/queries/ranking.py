"""Ranks MLPerf results anew after filtering: one comparable group, or a size class's overview."""

from dataclasses import asdict, dataclass, replace
from datetime import date
from typing import Any

from benchledger.queries.names import resolve
from benchledger.warehouse.reader import Record, Rows, Warehouse


@dataclass(frozen=True)
class Question:
    model: str | None = None
    scenario: str | None = None
    size_class: str | None = None
    group: str | None = None
    release: str | None = None
    division: str | None = None
    availability: str | None = None
    system_type: str | None = None
    unofficial: bool = False
    superseded: bool = False
    chip: str | None = None
    accelerators: int | None = None
    nodes: int | None = None
    max_ttft_ms: float | None = None
    by: str = "merit"
    """`merit`, `perf_per_accelerator`, `perf_per_usd` or `perf_per_w`."""
    min_perf: float | None = None
    max_power: float | None = None
    max_price: float | None = None
    as_of: date | None = None

    @property
    def names_a_group(self) -> bool:
        return bool(self.group or (self.model and self.scenario))


_POOL = """
    select * from platform_rankings
    where
        coalesce(
            release = $release, is_official <> $unofficial and ($superseded or not is_superseded)
        )
        and coalesce(starts_with(group_id, $group), true)
        and ($model is null or model = $model)
        and ($scenario is null or scenario = $scenario)
        and ($division is null or division = $division)
        and ($availability is null or availability = $availability)
        and ($system_type is null or list_contains(string_split(system_type, ','), $system_type))
        and ($chip is null or accelerator = $chip)
        and ($accelerators is null or total_accelerators = $accelerators)
        and ($nodes is null or nodes = $nodes)
        and ($max_ttft_ms is null or p99_ttft_ms <= $max_ttft_ms)
"""
_IN_SIZE_CLASS = "($size_class is null or coalesce(size_class, 'unknown') = $size_class)"


def settle(warehouse: Warehouse, question: Question) -> Question:
    """The question with the warehouse's spellings, and with its defaults."""
    names: dict[str, Any] = {}
    for column in ("model", "scenario", "size_class", "release", "division", "availability"):
        if (typed := getattr(question, column)) not in (None, "all"):
            known = warehouse.column(
                f"select distinct coalesce({column}, 'unknown') from platform_rankings"
            )
            names[column] = resolve(typed.removeprefix("MLPerf "), known, column.replace("_", " "))
    if question.chip:
        names["chip"] = _chip(warehouse, question.chip)
    if question.system_type:
        names["system_type"] = resolve(question.system_type, ("datacenter", "edge"), "system type")
    settled = replace(question, **names)
    if question.group:  # the id says all that tells groups apart
        official = warehouse.column(
            "select distinct is_official from platform_rankings where group_id ^@ $group",
            {"group": question.group},
        )
        settled = replace(settled, unofficial=official == [False])
    # The overview shows all that exists; a ranking is for buying.
    is_overview = bool(question.size_class) and not question.names_a_group
    division = settled.division or ("all" if is_overview or question.group else "closed")
    availability = settled.availability or ("all" if is_overview else "available")
    return replace(
        settled,
        division=None if division == "all" else division,
        availability=None if availability == "all" else availability,
        as_of=question.as_of or date.today(),
    )


def _chip(warehouse: Warehouse, typed: str) -> str:
    """The chip that `typed` is any published spelling of, with or without its vendor."""
    rows = warehouse.records(
        """
        select accelerator, unnest([
            name, accelerator, regexp_replace(accelerator, '^(NVIDIA|AMD( Instinct)?|Intel) ', '')
        ]) as spelling
        from accelerator_names where accelerator_kind = 'single'
        """
    )
    chips: dict[str, str] = {row["spelling"]: row["accelerator"] for row in rows}
    return chips[resolve(typed, chips, "chip")]


def groups(warehouse: Warehouse, question: Question) -> Rows:
    """The comparable groups among the chosen results; for one model and scenario, newest first."""
    return warehouse.rows(
        f"""
        select
            model, scenario, unit, division,
            any_value(submitted_model) filter (division = 'open') as submitted_model,
            any_value(size_class) as size_class,
            list(distinct release order by release) as releases,
            count(*) as results, group_id
        from ({_POOL}) where {_IN_SIZE_CLASS}
        group by model, scenario, unit, division, group_id, benchmark_version
        order by model, scenario, division, max(published_on) desc nulls first,
            benchmark_version desc, results desc, group_id
        """,
        asdict(question),
    )


def size_classes(warehouse: Warehouse, question: Question) -> list[Record]:
    return warehouse.records(
        f"""
        select coalesce(size_class, 'unknown') as size, 'unknown' as batch,
            count(distinct system_id) as platforms, count(*) as rows
        from ({_POOL}) group by all order by platforms desc, size
        """,
        asdict(question),
    )


def ranked(warehouse: Warehouse, question: Question) -> list[Record]:
    """Those that meet every limit come first, then the unknown, then those that miss one."""
    return warehouse.records(
        f"""
        with chosen as (
            select *, {question.by} as ranked_value
            from ({_POOL}) where {_IN_SIZE_CLASS}
            -- Throughputs and latencies share no scale, so an overview of both shows throughputs.
            qualify is_lower_better = min(is_lower_better) over ()
        ),
        best as (
            select * from chosen
            window by_system as (
                partition by system_id order by ranked_value desc, merit desc, confidence, result_id
            )
            qualify row_number() over by_system = 1 or $group is not null
        ),
        judged as (
            select
                * exclude (rank, rank_score),
                if(ranked_value is null, null, rank() over (order by ranked_value desc)) as rank,
                ranked_value / max(ranked_value) over () as rank_score,
                published_on + interval 18 month < $as_of::date as older_than_18_months,
                if(is_lower_better, 1 - perf / $min_perf, perf / $min_perf - 1) as perf_headroom,
                1 - stated_power_w / $max_power as power_headroom,
                1 - price_usd / $max_price as budget_headroom,
                ($min_perf is not null)::int + ($max_power is not null)::int
                + ($max_price is not null)::int
                - list_count([perf_headroom, power_headroom, budget_headroom]) as unknowns,
                least(perf_headroom, power_headroom, budget_headroom) as least_headroom,
                coalesce(least_headroom >= 0, true) as eligible,
                eligible and unknowns = 0 as meets_all
            from best
        )
        from judged order by meets_all desc, eligible desc, rank, merit desc, result_id
        """,
        asdict(question),
    )
