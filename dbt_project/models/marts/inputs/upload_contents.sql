-- Of each source that declares a mart with an `id_column`.
select
    null::varchar as evidence_id,
    null::varchar as current_id,
    null::varchar as mart,
    null::varchar as upload_id,
    null::bigint as source_row,
    null::boolean as is_retracted
where false
{%- for name in listed(env_var('BENCHLEDGER_SOURCES_WITH_IDS', '')).split() %}
union all by name
select distinct * from {{ ref('int_' ~ name ~ '__contents') }}
{%- endfor %}
