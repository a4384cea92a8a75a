with spellings as (
    select accelerator as name from {{ ref('stg_mlperf__summary_rows') }}
    union
    select accelerator as name from {{ ref('stg_mlperf__tree_rows') }}
    union
    select device as name from {{ ref('stg_saib__llm_rows') }}
    union
    select device as name from {{ ref('stg_saib__vision_rows') }}
    union
    select name from {{ source('burnin', 'gpu_devices') }}
    union
    select gpu_name as name from {{ source('burnin', 'gpu_reports') }}
    union
    select accelerator as name from {{ source('reference', 'prices') }}
    union
    select accelerator as name from {{ ref('interconnect_marks') }}
),

chips as (
    select
        accelerator,
        vendor,
        {{ accelerator_key('accelerator') }} as name_key
    from {{ ref('accelerators') }}
),

known as (
    select
        name_key,
        accelerator,
        2 as precedence
    from chips
    union all
    select
        {{ accelerator_key('aliases.alias') }} as name_key,
        coalesce(chips.accelerator, aliases.accelerator) as accelerator,
        1 as precedence
    from {{ ref('accelerator_aliases') }} as aliases
    left join chips on {{ accelerator_key('aliases.accelerator') }} = chips.name_key
),

-- People also leave the vendor out: "H100 SXM".
lookup as (
    select
        unnest([
            known.name_key, regexp_replace(known.name_key, '^(nvidia|amd(instinct)?|intel)', '')
        ]) as name_key,
        known.accelerator,
        known.precedence + unnest([0, 2]) as precedence
    from known
),

classified as (
    select
        spellings.name,
        lookup.accelerator as known_accelerator,
        case
            when lookup.accelerator is not null then 'single'
            when
                regexp_matches(
                    spellings.name, '(?i)^(n/a.*|na|-|none|cpu|unknown|undefined|tbd|todo|unset)$'
                )
                then 'none'
            when regexp_matches(spellings.name, ',|\+| and ') then 'mixed'
            else 'single'
        end as accelerator_kind
    from spellings
    left join lookup on {{ accelerator_key('spellings.name') }} = lookup.name_key
    where spellings.name is not null
    qualify row_number() over (
        partition by spellings.name order by lookup.precedence, lookup.accelerator
    ) = 1
)

select
    name,
    case when accelerator_kind <> 'none' then coalesce(known_accelerator, name) end as accelerator,
    accelerator_kind,
    known_accelerator is not null or accelerator_kind <> 'single' as is_mapped
from classified
