{%- set remedies = [
    're-test', 'reconfigure', 'reset', 'reseat', 'replace', 'fix the power supply', 'fix the cooling'
] -%}

with renamed as (
    {{ former_names_by_server() }}
),

-- A waiver covers a finding as it stood: not a worse or later one, and no term raised since.
waived as (
    select
        findings.*,
        -- What one vendor is told must not follow from another's terms.
        case
            when findings.server_name in (
                select ordered.server_name from {{ ref('int_orders__lines') }} as ordered
                group by ordered.server_name
                having count(*) > 1
            ) then findings.order_name
        end as apart_as,
        (
            select arg_max(waivers, (waivers.waived_at, waivers.waiver_id))
            from {{ ref('stg_gpu_tests__waivers') }} as waivers
            where
                not waivers.is_retracted and findings.is_current
                and (
                    {{ is_same_host('waivers.host', 'findings.server_name') }}
                    or list_contains(renamed.former_names, waivers.host)
                )
                and waivers.rule in (findings.rule, findings.first_rule)
                {%- for column in ('gpu_index', 'evidence_id', 'order_name') %}
                and waivers.{{ column }} is not distinct from findings.{{ column }}
                {%- endfor %}
                and {{ badness('waivers.outcome') }} >= {{ badness('findings.outcome') }}
                and (findings.received_at > waivers.waived_at) is not true
                and coalesce(
                    {{ asks_no_more('findings.term', 'waivers.term') }},
                    -- Waivers of ledger format 3 have no term, so any amendment may have raised it.
                    orders.received_at < waivers.waived_at,
                    true
                )
        ) as given
    from {{ ref('int_gpu__described_findings') }} as findings
    left join {{ ref('int_orders__lines') }} as lines using (server_name, order_name)
    left join renamed using (server_name)
    left join {{ ref('stg_orders__uploads') }} as orders on lines.upload_id = orders.upload_id
)

select
    * exclude (nvidia_message, remedy, given, apart_as),
    -- One fault trips several rules. They share the remedy that best addresses its root cause.
    if(
        is_current,
        arg_max(remedy, (is_lasting is true, list_position({{ remedies }}, remedy)))
            over (partition by server_name, gpu_id, topic, is_current, given is null, apart_as),
        remedy
    ) as remedy,
    given.waiver_id,
    'waived by ' || given.waived_by || strftime(given.waived_at, ' on %Y-%m-%d: ') || given.reason
        as waiver,
    is_standing and not is_current and not shows_other_chip as has_left
from waived
