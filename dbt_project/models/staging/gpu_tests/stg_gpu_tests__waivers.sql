select * from {{ source('gpu_tests', 'waivers') }}
