select * from {{ source('gpu_tests', 'signoffs') }}
