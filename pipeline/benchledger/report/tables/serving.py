"""Users' own serving and LoadGen runs."""

QUERIES = {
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
