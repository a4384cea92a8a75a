select * exclude (is_current) from {{ ref('inferencex_point_history') }}
where is_current
