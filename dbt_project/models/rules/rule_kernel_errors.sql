with logs as (
    select * from {{ ref('int_gpu__timeline') }}
    where report_id in (
        select reports.report_id from {{ ref('stg_gpu_tests__runs') }} as reports
        inner join {{ ref('seed_gpu_tools') }} as tools using (tool)
        where tools.reads_kernel
    )
),

errors as (
    select
        errors.report_id,
        errors.code,
        errors.bus_id,
        codes.meaning,
        codes.action,
        case
            when codes.class = 'hardware' then 'fail'
            when codes.class = 'reset' or codes.class is null then 'warn'
        end as outcome,
        -- Of the cards that a slot has held, the last that was seen before the log.
        coalesce(by_uuid.gpu_id, (
            select
                arg_max(slots.gpu_id, if(
                    slots.first_report_number <= logs.report_number,
                    slots.first_report_number, -slots.first_report_number
                ))
            from {{ ref('int_gpu__addresses') }} as slots
            where
                slots.server_name = logs.server_name
                and slots.address = {{ pci_address('errors.bus_id') }}
        )) as gpu_id
    from {{ ref('stg_gpu_tests__kernel_errors') }} as errors
    inner join logs using (report_id)
    left join {{ ref('seed_kernel_errors') }} as codes using (code)
    left join {{ ref('int_gpu__roster') }} as by_uuid on errors.uuid = by_uuid.gpu_id
),

-- One incident prints many lines and several codes. It is one finding.
faults as (
    select
        report_id,
        gpu_id,
        {{ worst('outcome') }} as outcome,
        array_to_string(list_sort(list(distinct concat(
            code, ' (', coalesce(meaning, 'an unknown code'), ')',
            case when gpu_id is null then ' at ' || bus_id end
        )))[:8], ', ') as observed,
        'The kernel logged a fault. ' || coalesce(
            'The usual action: ' || arg_max(action, ({{ badness('outcome') }}, code)) || '.',
            'Look its code up, and test again.'
        ) as message,
        bool_or(outcome = 'fail') as is_lasting
    from errors
    where outcome is not null
    group by report_id, gpu_id
),

subjects as (
    select
        logs.report_id,
        roster.gpu_id
    from logs
    inner join {{ ref('int_gpu__roster') }} as roster using (server_name)
    where roster.is_installed
    union
    select
        report_id,
        null as gpu_id
    from logs
    union
    select
        report_id,
        gpu_id
    from faults
)

select
    subjects.report_id,
    subjects.gpu_id,
    coalesce(faults.outcome, 'pass') as outcome,
    coalesce(faults.observed, 'no fault') as observed,
    'no fault in the kernel log' as expected,
    faults.message,
    faults.is_lasting
from subjects
left join faults
    on subjects.report_id = faults.report_id and subjects.gpu_id is not distinct from faults.gpu_id
