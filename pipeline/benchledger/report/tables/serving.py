"""Users' own serving and LoadGen runs, the public curves, and the plans that curves allow."""

from functools import partial

from benchledger.core.connection import Rows, Warehouse
from benchledger.report.packing import Query

MOST_WORKLOADS = 40
SPEEDS = (10, 20, 30, 40, 50, 75, 100, 150)
"""In tokens/s per user. The page interpolates nothing, so SQL gives the rates at these."""
# The user's workloads first, and then those with the most points.
_NEEDS = f"""
    with lengths as (
        select
            model_key, input_tokens, output_tokens, bool_or(basis = 'own runs') as is_own,
            min((basis <> 'own runs', model)) as name, count(*) as points
        from curve_points where is_ordinary and left_out_as is null group by all
        order by is_own desc, points desc, name, input_tokens, output_tokens limit {MOST_WORKLOADS}
    )
    select
        (min(name) over (partition by model_key))[2] as model,
        input_tokens || '/' || output_tokens as scenario, is_own, speed,
        1000 / speed as tpot_limit_ms
    from lengths, unnest({[*SPEEDS]} || [null]) as speeds (speed)
"""


def _for_needs(query: str, warehouse: Warehouse) -> Rows:
    needs = f"select model, scenario, tpot_limit_ms as max_tpot_ms from ({_NEEDS})"
    found = warehouse.records(needs)
    return warehouse.rows(query, {"needs": found}) if found else Rows(["model"], [])


QUERIES: dict[str, Query] = {
    "curve_needs": f"{_NEEDS} order by is_own desc, model, scenario, speed nulls last",
    # Where a server holds whole replicas, the fastest setup needs the fewest, whatever is typed.
    "curve_options": partial(
        _for_needs,
        """
        select *, curve.tpot_limit_ms as tpot_limit_ms from plan_options(curve_needs := $needs)
        qualify row_number() over (
            partition by
                model, scenario, tpot_limit_ms, accelerator, total_accelerators, precisions,
                least(replicas_per_system, 1)
            order by remoteness, median_perf desc, curve.curve_id
        ) = 1
        order by model, scenario, tpot_limit_ms, accelerator, total_accelerators, curve.curve_id
    """,
    ),
    "curve_advice": partial(
        _for_needs,
        """
        select model, scenario, tpot_limit_ms, note from curve_advice($needs)
        order by all
    """,
    ),
    "public_points": """
        select
            title, group_ids, accelerator, total_accelerators, precision, software, measured_on,
            concurrency, tokens_per_s_per_user, output_tokens_per_s_per_gpu, median_ttft_ms,
            usd_per_million_tokens, price_basis, price_date, price_id, point_id
        from public_curves()
    """,
    "serving_points": """
        select
            group_title, accelerator, total_accelerators, hostname, concurrency,
            request_rate_per_s, completed_requests, output_tokens_per_second,
            output_tokens_per_second_per_accelerator, tokens_per_second_per_user, median_ttft_ms,
            p99_ttft_ms, median_tpot_ms, p99_tpot_ms, usd_per_million_tokens, price_basis,
            price_source, price_date, price_id, caveats, is_best, is_on_frontier, rank,
            group_id, run_id
        from serving_curves()
        order by
            lower(group_title), group_id, accelerator, total_accelerators, concurrency,
            request_rate_per_s, output_tokens_per_second, run_id
    """,
    "serving_findings": """
        select server_name, severity, rule, observed, expected, message, evidence_id
        from serving_judgements where severity <> 'pass'
        order by severity, shortfall_pct desc, server_name, rule, evidence_id
    """,
    "unranked_runs": """
        select file_name, problem, missing_labels, run_id
        from serving_runs where not is_ranked order by run_order desc
    """,
    "loadgen_runs": """
        select
            hostname, accelerator, total_accelerators, model, scenario, result_value, unit,
            is_verified, problem, meets_limits, tested_at, run_id
        from loadgen_runs order by run_order desc
    """,
}
