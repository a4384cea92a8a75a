{{ config(
    materialized='incremental',
    incremental_strategy='append',
    pre_hook="{% if is_incremental() %}
        delete from {{ this }} where digest not in (select digest from {{ ref('int_gpu__test_digests') }})
    {% endif %}"
) }}

with unjudged as (
    select * from {{ ref('int_gpu__test_digests') }}
    {%- if is_incremental() %}
    where digest not in (select kept.digest from {{ this }} as kept)
    {%- endif %}
)

select
    answers.*,
    unjudged.digest
from ({{ answers_of(rules_of_one_test().split()) }}) as answers
inner join unjudged using (report_id)
