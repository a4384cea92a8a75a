select * from {{ source('gpu_tests', 'unread_files') }}
