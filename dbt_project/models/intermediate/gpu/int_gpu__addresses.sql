{{ config(materialized='quick_view') }}

-- Tools number GPUs in PCI order, so an all-reduce over all of them gives each index's address.
with slots as (
    select
        timeline.server_name,
        arg_max(runs.bus_ids, timeline.report_number) as addresses
    from {{ ref('stg_gpu_tests__runs') }} as runs
    inner join {{ ref('int_gpu__timeline') }} as timeline using (report_id)
    inner join {{ ref('int_gpu__hosts') }} as hosts using (server_name)
    where len(runs.bus_ids) = hosts.most_gpus
    group by timeline.server_name
)

select
    roster.server_name,
    roster.gpu_id,
    roster.first_report_number,
    {{ pci_address('coalesce(roster.bus_id, slots.addresses[roster.gpu_index + 1])') }} as address
from {{ ref('int_gpu__roster') }} as roster
left join slots using (server_name)
where not roster.shows_other_chip
