select * from {{ source('mlperf', 'power_samples') }}
