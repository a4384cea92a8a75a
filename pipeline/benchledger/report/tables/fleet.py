"""Orders, servers and their sheets. Only a server that is not accepted brings its rates along."""

from benchledger.answers.accepting.fleet import AS_OF_NOW, WORST_FIRST

SERVERS = f"(select * exclude (shown_order) from gate({AS_OF_NOW})) as servers"
# The table knows no expiry, so its counts are taken anew.
ORDERS = f"""
    with counts as (
        select
            order_name, count_if(servers.status = 'accepted')::bigint as accepted,
            count_if(servers.status = 'untested')::bigint as untested
        from order_servers join {SERVERS} using (server_name) group by order_name
    )
    select orders.* replace (
        coalesce(counts.accepted, 0) as accepted, coalesce(counts.untested, 0) as untested,
        is_accepted and counts.accepted = orders.servers as is_accepted
    )
    from order_progress as orders left join counts using (order_name)
"""
_IS_HELD = "server_name in (select server_name from gpu_servers where status <> 'accepted')"

QUERIES = {
    "orders": f"from ({ORDERS}) order by is_accepted, order_name",
    "signoffs": """
        select
            orders.order_name, signoff_id, signed_by, signed_at, reason,
            list(server_name || ': ' || changes order by server_name) filter (changes is not null)
                as changes
        from signoffs
        join order_progress as orders on lower(orders.order_name) = lower(signoffs.order_name)
        where is_latest group by all order by all
    """,
    "servers": f"""
        with evidence as (
            select server_name, list(distinct report_id order by report_id) as report_ids
            from (
                select server_name, unnest(report_ids) as report_id
                from gpu_states where is_installed
                union all
                select server_name, report_id from gpu_findings where is_current
            )
            where report_id is not null group by all
        )
        select
            server_name, hostname, status, verdict, accelerator, gpus, gpus_expected, failing_gpus,
            warning_gpus, untested_gpus, server_model, driver_version, busbw_gb_per_s, tested_at,
            order_names, rules_tripped, caveats, report_ids, to_watch,
            [each.reason for each in objections if each.rule in ('retired', 'retest_due')]
                as notes
        from {SERVERS} left join evidence using (server_name) order by {WORST_FIRST}
    """,
    # As text, which the page reads only for a sheet that it shows.
    "sheets": f"""
        select server_name, order_name, to_json(sheets)::varchar as sheet
        from server_sheets(each_order := true, {AS_OF_NOW}) as sheets
        order by server_name, order_name
    """,
    # Each GPU's weakest precision against each kind of peer.
    "rates": f"""
        with shares as (
            select
                states.server_name, states.gpu_id, states.gpu_index, states.gpu_uuid,
                rates.precision, unnest(['siblings', 'fleet']) as peers,
                100 * tops / nullif(unnest([sibling_median_tops, fleet_median_tops]), 0) as share
            from (from gpu_states where is_installed and {_IS_HELD}) as states
            join gpu_scores as scores using (gpu_id)
            join gpu_rates as rates
                on (rates.report_id, rates.gpu_uuid) = (scores.report_id, scores.gpu_uuid)
            where list_contains(states.report_ids, scores.report_id)
        )
        select
            server_name, gpu_index, gpu_uuid, peers, round(min(share), 1) as share_pct,
            arg_min(precision, (share, precision)) as precision
        from shares where isfinite(share)
        group by server_name, gpu_id, gpu_index, gpu_uuid, peers
        order by server_name, peers, gpu_index, gpu_id
    """,
}
