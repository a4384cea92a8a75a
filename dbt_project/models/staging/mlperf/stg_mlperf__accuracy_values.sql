select * from {{ source('mlperf', 'accuracy_values') }}
