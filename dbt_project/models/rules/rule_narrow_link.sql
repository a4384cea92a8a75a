-- A healthy PCIe card may get half of its lanes, as on cloud hosts. An SXM or OAM module needs all.
with gpus as (
    select
        *,
        greatest(
            max(link_width) over (partition by report_id, published_accelerator),
            max_link_width // if(is_module, 1, 2)
        ) as due_width
    from {{ ref('int_gpu__readings') }}
    where link_width is not null
)

select
    report_id,
    gpu_id,
    {{ outcome_if('link_width < due_width', 'warn') }} as outcome,
    format('a PCIe link of {}x', link_width) as observed,
    format('{}x, by its siblings and its own width', due_width) as expected
from gpus
