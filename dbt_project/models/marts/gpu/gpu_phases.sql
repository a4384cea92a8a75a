select * exclude (index, peak_precision) from {{ ref('int_gpu__phases') }}
