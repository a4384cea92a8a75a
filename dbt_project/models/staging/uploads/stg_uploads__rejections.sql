select * from {{ source('uploads', 'rejections') }}
