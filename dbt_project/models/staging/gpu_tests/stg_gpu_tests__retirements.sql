select * from {{ source('gpu_tests', 'retirements') }}
