select * from {{ source('mlperf', 'performance_logs') }}
union all by name
-- The endpoints harness gives no verdict of its own.
select
    * exclude (is_complete, failed_samples),
    case
        when not is_complete then 'INCOMPLETE'
        when failed_samples > 0 then 'FAILED SAMPLES'
        else 'VALID'
    end as validity
from {{ source('mlperf', 'endpoints_logs') }}
