-- An SXM module should have every link up. Bridged PCIe cards use only some, and a lone GPU none.
with gpus as (
    select
        links.*,
        gpus.gpu_id,
        gpus.is_module and (hosts.gpus > 1 or links.index > 0) as is_wired,
        max(links.active_links) over siblings as due_links,
        max(links.slowest_gb_per_s) over siblings as due_gb_per_s,
        links.active_links < due_links or links.slowest_gb_per_s < 0.95 * due_gb_per_s as is_behind
    from {{ ref('stg_gpu_tests__nvlinks') }} as links
    inner join {{ ref('int_gpu__readings') }} as gpus using (report_id, index)
    left join {{ ref('int_gpu__hosts') }} as hosts using (server_name)
    window siblings as (partition by links.report_id, gpus.published_accelerator)
)

select
    report_id,
    gpu_id,
    case
        when is_wired and (is_behind or active_links = 0) then 'fail'
        when is_behind or (is_wired and inactive_links <> []) then 'warn'
        else 'pass'
    end as outcome,
    concat(
        format('{} links up', active_links),
        format(' at {:g} GB/s', slowest_gb_per_s),
        '; inactive: ' || nullif(array_to_string(inactive_links, ', '), '')
    ) as observed,
    case
        when is_behind
            then format('{} links at {:g} GB/s, as its siblings', due_links, due_gb_per_s)
        when is_wired then 'every link up'
        else 'as many links as its siblings'
    end as expected
from gpus
