{{ config(materialized='quick_view') }}

select * exclude (digest) from {{ ref('int_gpu__kept_answers') }}
union all
select * from {{ ref('int_gpu__fresh_answers') }}
