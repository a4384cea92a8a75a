-- Each server's latest run of a setup, as one figure, so that no server outvotes another.
select
    setup_id,
    precision,
    server_name,
    {%- for column in (
        'family_key', 'accelerator', 'tool', 'benchmark_profile', 'matrix_size', 'gpus_under_load',
        'power_limit_w'
    ) %}
    any_value({{ column }}) as {{ column }},
    {%- endfor %}
    count(*) as gpus,
    -- A retired server is still compared with the fleet, but is no part of it.
    case when {{ is_in_service('server_name') }} then median(tops) end as tops
from {{ ref('int_gpu__rates') }}
where is_counted and not is_brief and not shows_other_chip and setup_id is not null and tops > 0
group by setup_id, precision, server_name, report_number
qualify report_number = max(report_number) over (partition by setup_id, server_name)
