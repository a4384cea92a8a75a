with steps as (
    select
        release,
        revision_number,
        previous_revision as from_revision,
        revision as to_revision
    from {{ ref('mlperf_revisions') }}
    where previous_revision is not null
),

compared as (
    select
        steps.*,
        history.result_id,
        history.result_path,
        any_value(history.published) filter (history.revision = steps.from_revision) as old_row,
        any_value(history.published) filter (history.revision = steps.to_revision) as new_row
    from steps
    inner join {{ ref('mlperf_result_history') }} as history
        on
            steps.release = history.release
            and history.revision in (steps.from_revision, steps.to_revision)
    group by all
    having old_row::varchar is distinct from new_row::varchar
),

fields as (
    select
        *,
        case
            when old_row is null then 'added'
            when new_row is null then 'removed'
            else 'changed'
        end as change,
        unnest(if(change = 'changed', json_keys(new_row), [null])) as field
    from compared
)

select
    release,
    revision_number,
    from_revision,
    to_revision,
    result_id,
    result_path,
    change,
    field,
    old_row ->> field as old_value,
    new_row ->> field as new_value
from fields
-- Location is a link, and the path that it names is the key.
where field is null or (field <> 'Location' and old_value is distinct from new_value)
