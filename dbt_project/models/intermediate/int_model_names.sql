with spellings as (
    select unnest([benchmark, submitted_model]) as name from {{ ref('stg_mlperf__summary_rows') }}
    union
    select unnest([benchmark, submitted_model]) as name from {{ ref('stg_mlperf__tree_rows') }}
    union
    select model as name from {{ ref('stg_saib__llm_rows') }}
),

known as (
    select
        model as alias,
        model
    from {{ ref('models') }}
    union all
    select
        alias,
        model
    from {{ ref('model_aliases') }}
)

select
    spellings.name,
    coalesce(models.model, known.model) as model,
    models.* exclude (model, defined_by)
from spellings
inner join known on lower(spellings.name) glob lower(known.alias)
left join {{ ref('models') }} as models on lower(known.model) = lower(models.model)
-- An exact name beats a pattern, and a longer pattern a shorter one.
qualify row_number() over (
    partition by spellings.name
    order by contains(known.alias, '*'), length(known.alias) desc, known.alias = known.model
) = 1
