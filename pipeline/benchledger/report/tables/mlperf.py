"""MLPerf's rankings, plans and digests, as the marts and macros give them."""

_RANKED = """
    select
        rank, organization, platform, system_name, accelerator, accelerator_kind,
        total_accelerators, nodes, perf, unit, perf_per_accelerator, release, model, scenario,
        is_stricter_tier, weight_data_types, log_status, failed_checks, doubts, caveats,
        is_best_of_chip, is_lower_better, is_official, is_excerpt, round_order, group_id, result_id,
        renames
    from ranked_results(unofficial := {})
"""
_CHIP_KINDS = "(select result_id, accelerator_kind from mlperf_results) as kinds"
_RELEASES = "(select distinct release from mlperf_results) as rounds"
# Only a benchmark that counts work per second can size a plan.
_PLANNED = """(
    select distinct standings.model, results.scenario
    from mlperf_standings as standings join mlperf_results as results using (result_id)
    where results.is_official and results.division = 'closed' and not results.is_lower_better
) as asked"""

QUERIES = {
    "plan_options": "from plan_options() order by group_id, accelerator, total_accelerators",
    "chips_without_results": f"""
        from {_PLANNED}, chips_without_results(asked.model, asked.scenario)
        order by model, scenario, reason = 'none submitted', reason, accelerator
    """,
    "ranking": f"""
        from ({_RANKED.format("false")} union all {_RANKED.format("true")})
        order by
            is_official desc, max(round_order) over (partition by group_id) desc,
            count(*) over (partition by group_id) desc, group_id, rank, result_id
    """,
    "leaders": f"""
        select rounds.release, leaders.*, results.system_name, results.is_lower_better
        from {_RELEASES} cross join round_leaders(rounds.release) as leaders
        join mlperf_results as results using (result_id)
        order by
            rounds.release, leaders.model, leaders.scenario, basis, is_available desc, result_id
    """,
    "gains": f"""
        select rounds.release, gains.* exclude (source_url, from_source_url), is_lower_better
        from {_RELEASES} cross join round_gains(rounds.release) as gains
        join mlperf_results using (result_id)
        order by rounds.release, gain_pct desc, result_id, gains.model desc
    """,
    "chip_history": """
        with best as (
            from ranked_results(superseded := true, availability_name := null)
            where perf_per_accelerator is not null and failed_checks = [] and not is_stricter_tier
            qualify 1 = row_number() over (
                partition by group_id, accelerator, round_order
                order by perf_per_accelerator desc, result_id
            )
        )
        select
            accelerator, total_accelerators, model, scenario, release, round_order, organization,
            perf_per_accelerator, unit, count(*) over alike as rounds, doubts, renames, caveats,
            100 * perf_per_accelerator / arg_min(perf_per_accelerator, round_order) over alike
                as of_first_pct,
            group_id, result_id
        from best window alike as (partition by group_id, accelerator)
        order by accelerator, model, group_id, round_order
    """,
    "scenario_limits": """
        from (select distinct model, scenario from mlperf_standings
            join (select result_id, scenario from mlperf_results) using (result_id)) as asked,
            scenario_limits(asked.model, asked.scenario)
        order by model, scenario, metric desc, release
    """,
    "ambiguous_prices": "select name from unmapped_names where kind = 'ambiguous price' order by 1",
    "result_sources": """
        select result_id, source_url from mlperf_results
        union all select result_id, source_url from training_results order by 2, 1
    """,
    "rounds": """
        select
            release, revision, is_official, is_excerpt, round_order, count(*) as results,
            count(distinct organization) as submitters, count(distinct system_path) as systems,
            count(*) filter (log_status = 'agrees') as results_with_logs, tree_url
        from mlperf_results join (select release, revision, tree_url from mlperf_revisions
            where is_current) using (release, revision)
        group by all order by is_official desc, round_order desc, release
    """,
    "round_changes": "from mlperf_round_changes order by release, kind, lower(name), name",
    "vendor_spread": """
        select spread.*, worst.organization as worst_organization
        from mlperf_vendor_spread as spread
        join mlperf_results as worst on spread.worst_result_id = worst.result_id
        order by spread.release, spread_pct desc, best_result_id
    """,
    "pairs": f"""
        select
            organization, platform, system_name, model, accelerator, total_accelerators, nodes,
            offline_tokens_per_second, server_tokens_per_second, server_over_offline,
            accelerator_kind, failed_checks, release, offline_result_id, server_result_id, renames
        from mlperf_pairs join {_CHIP_KINDS} on server_result_id = result_id
        order by release, lower(organization), platform, model, pair_id
    """,
    "retention": f"""
        with ends as (
            select
                release, model, accelerator, scenario,
                arg_min(result_id, (share_of_offline, result_id)) as lowest_result_id,
                arg_max(result_id, (share_of_offline, result_id)) as highest_result_id,
                max(accelerator_kind) as accelerator_kind
            from mlperf_scenario_ratios join {_CHIP_KINDS} using (result_id) group by all
        )
        select kept.*, accelerator_kind, lowest_result_id, highest_result_id
        from mlperf_scenario_retention as kept
        join ends on (kept.release, kept.model, kept.scenario, kept.accelerator)
            is not distinct from (ends.release, ends.model, ends.scenario, ends.accelerator)
        order by
            kept.release, kept.model, kept.scenario, median_share_of_offline desc, kept.accelerator
    """,
    "anomalies": f"""
        from mlperf_anomalies join {_CHIP_KINDS} using (result_id)
        order by organization, model, scenario, result_id, kind
    """,
    "failed_checks": """
        select
            organization, platform, accelerator, accelerator_kind, total_accelerators, release,
            division, model, scenario, failed_checks, result_id, renames
        from mlperf_results where failed_checks <> []
        order by organization, model, scenario, result_id
    """,
    "unlisted_runs": """
        select *, submitted_model as model from mlperf_unlisted_runs order by release, result_path
    """,
}
