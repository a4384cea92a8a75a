with answered as (
    select
        report_id,
        gpu_id,
        list(rule) as rules
    from {{ ref('int_gpu__answers') }}
    group by report_id, gpu_id
)

select
    gpus.report_id,
    gpus.gpu_id,
    unnest(list_filter(
        split(tools.rules, ' '), lambda owed: list_contains(answered.rules, owed) is not true
    )) as rule,
    'missing' as outcome,
    'no reading' as observed,
    'a reading that can be judged' as expected,
    'The report does not show this. Run `' || tools.command || '` as root, and add all of it.'
        as message
from {{ ref('int_gpu__readings') }} as gpus
inner join {{ ref('seed_gpu_answers') }} as tools
    on
        gpus.tool = tools.tool
        and (gpus.has_rates or gpus.benchmark_profile is not distinct from tools.profile)
left join answered using (report_id, gpu_id)
-- A GPU that is lost or has failed its test has its finding, and owes nothing more.
where
    (gpus.is_tested or not gpus.has_rates) and gpus.is_lost is not true
    and ({{ is_good_status('gpus.gpu_status') }}) is not false
