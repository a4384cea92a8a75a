select * from {{ source('mlperf', 'rejections') }}
