{{ config(meta={'parameters': "
    for_order := null, allow_warn := false, expect_gpus := null, tested_since := null,
    doubt := null, each_order := false, as_of := null
"}) }}

with views as (
    select
        server_name,
        order_name as shown_order,
        ordered_gpus
    from {{ ref('order_servers') }}
    where each_order or lower(order_name) = lower(for_order)
    union all by name
    select server_name from {{ ref('gpu_servers') }}
    where for_order is null
),

checks as (
    {{ all_checks() }}
),

-- A server in several orders is summed up anew for each, from the checks that its vendor may see.
visible as (
    select
        views.shown_order,
        checks.*
    from views
    inner join checks using (server_name)
    inner join {{ ref('gpu_servers') }} as servers using (server_name)
    where
        len(servers.order_names) > 1 and views.shown_order is not null
        and {{ is_visible('checks', 'views.shown_order') }}
),

own as (
    {{ standing('visible', 'server_name, shown_order') }}
),

own_gpus as (
    select
        server_name,
        shown_order,
        count(distinct gpu_id) filter (outcome = 'fail') as failing_gpus,
        count(distinct gpu_id) filter (outcome in ('fail', 'warn', 'missing')) - failing_gpus
            as warning_gpus
    from visible
    group by server_name, shown_order
),

seen as (
    select
        servers.* replace (
            {%- for name in ('rules_tripped', 'rules_not_judged', 'rules_waived', 'caveats') %}
            coalesce(own.{{ name }}, servers.{{ name }}) as {{ name }},
            {%- endfor %}
            coalesce(own_gpus.failing_gpus, servers.failing_gpus) as failing_gpus,
            coalesce(own_gpus.warning_gpus, servers.warning_gpus) as warning_gpus,
            coalesce(nullif(own.verdict, 'pass'), servers.verdict) as verdict,
            coalesce(views.ordered_gpus, servers.gpus_expected) as gpus_expected,
            case
                when views.shown_order is null then servers.order_names else [views.shown_order]
            end as order_names
        ),
        views.shown_order,
        own.objections as own_objections
    from views
    inner join {{ ref('gpu_servers') }} as servers using (server_name)
    left join own using (server_name, shown_order)
    left join own_gpus using (server_name, shown_order)
),

judged as (
    select
        *,
        {%- for name in ('objections', 'own_objections') %}
        list_filter({{ name }}, lambda each: not coalesce(
            case each['waived_by']
                when 'allow_warn' then allow_warn
                when 'expect_gpus' then expect_gpus = gpus
            end,
            false
        )) as standing_{{ name }},
        {%- endfor %}
        -- Another order's objection still stands, but says nothing of itself.
        standing_own_objections = [] and standing_objections <> [] and status <> 'retired'
            as is_held_elsewhere,
        case
            when status = 'retired' and standing_own_objections is not null
                then list_prepend(objections[1], standing_own_objections)
            when len(standing_own_objections) > 0 then standing_own_objections
            else standing_objections
        end as deciding,
        list_filter(
            [
                {{ objection('expect_gpus', "case when expect_gpus <> gpus then concat(
                    expect_gpus, ' GPUs are expected, but it has ', gpus
                ) end") }},
                {{ objection('max_age', "case
                    when tested_since is not null and oldest_gpu_test_at is null
                        then 'a GPU has no load test with a credible date, as --max-age demands'
                    when oldest_gpu_test_at < tested_since::timestamp then strftime(
                        oldest_gpu_test_at, 'a GPU was last tested on %Y-%m-%d %H:%M UTC, past --max-age'
                    )
                end") }}
            ],
            lambda each: each['reason'] is not null
        ) as of_options,
        case
            when expires_at < as_of::timestamp and status <> 'retired'
                then [{{ objection('retest_due', "strftime(
                    expires_at, 'its tests expired on %Y-%m-%d %H:%M UTC; test it again'
                )") }}]
            else []
        end as of_age
    from seen
)

select
    * exclude (
        own_objections, standing_objections, standing_own_objections, is_held_elsewhere, deciding,
        of_options, of_age
    )
    replace (
        case
            when status = 'retired' then status
            when deciding = [] and of_options = [] and of_age = [] and doubt is null
                then 'accepted'
            when
                len(list_filter(deciding, lambda each: not {{ is_gap('each') }})) > 0
                or (deciding = [] and of_options <> [])
                then 'refused'
            else 'untested'
        end as status,
        case when is_held_elsewhere then 'warn' else verdict end as verdict,
        list_concat(
            case
                when is_held_elsewhere
                    then [{{ objection('elsewhere', "'it is held for an outside reason'") }}]
                else deciding
            end,
            of_options,
            of_age,
            case when doubt is not null then [{{ objection('unsure', 'doubt::varchar') }}] end
        ) as objections
    )
from judged
