select * from {{ source('mlperf_training', 'evaluations') }}
