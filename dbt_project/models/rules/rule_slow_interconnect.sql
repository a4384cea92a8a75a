-- Between nodes, `slow_fabric` judges the speed.
with tests as (
    select
        *,
        case when fills_links then greatest(fleet_floor_gb_per_s, mark_floor_gb_per_s) end
            as floor_gb_per_s
    from {{ ref('int_gpu__allreduces') }}
)

select
    report_id,
    gpus,
    case
        when is_dead then 'fail'
        when nodes = 1 and busbw_gb_per_s < floor_gb_per_s then 'warn'
        else 'pass'
    end as outcome,
    coalesce(format('{:.1f} GB/s', busbw_gb_per_s), 'a failed all-reduce')
    || format(' over {} GPUs', gpus) || if(nodes > 1, format(' on {} nodes', nodes), '')
        as observed,
    case
        when nodes > 1 then 'more than 0 GB/s'
        when floor_gb_per_s = fleet_floor_gb_per_s
            then format(
                'at least {:.0f} GB/s: {} other hosts of this size reach {:.0f}',
                floor_gb_per_s, fleet_runs, fleet_gb_per_s
            )
        when floor_gb_per_s is not null
            then format(
                'at least {:.0f} GB/s: the {} mark is {:.0f}',
                floor_gb_per_s, if(is_mark_derived, 'derived', 'published'), mark_gb_per_s
            )
        else 'more than 0 GB/s'
    end as expected,
    case
        when is_dead then 'The GPUs could not exchange data. Check NVLink and the fabric manager.'
        when has_links and 8 * busbw_gb_per_s < mark_gb_per_s
            then
                'All-reduce is far slower than these GPUs allow. Traffic is probably crossing PCIe:'
                || ' check that NVLink is fitted and up.'
    end as message
from tests
where is_dead or fills_links
