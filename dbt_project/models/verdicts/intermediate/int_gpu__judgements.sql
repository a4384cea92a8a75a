{{ config(materialized='quick_view') }}

-- Two tables, as one query would hold all answers in memory while it looks for the missing ones.
select * replace (coalesce(report_id, evidence_id) as evidence_id)
from (
    select * from {{ ref('int_gpu__answers') }}
    union all by name
    select * from {{ ref('int_gpu__unanswered') }}
)
