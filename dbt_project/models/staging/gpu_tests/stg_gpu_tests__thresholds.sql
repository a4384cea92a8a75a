select * from {{ source('gpu_tests', 'gpu_thresholds') }}
