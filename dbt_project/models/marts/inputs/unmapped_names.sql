with fits as (
    {{ price_fits() }}
)

select
    'accelerator' as kind,
    accelerator as name
from {{ ref('accelerator_evidence') }}
where
    accelerator in (
        select names.name from {{ ref('accelerator_names') }} as names
        where not names.is_mapped
    )
union
select
    'accelerator' as kind,
    accelerator as name
from {{ ref('inferencex_points') }}
anti join {{ ref('accelerators') }} using (accelerator)
union
select
    'model' as kind,
    model as name
from {{ ref('mlperf_results') }}
where task is null
union
select
    'model' as kind,
    model as name
from {{ ref('saib_runs') }}
where size_class is null
union
select
    'release' as kind,
    release as name
from {{ ref('platform_rankings') }}
where is_official and published_on is null
union
select
    'priced system' as kind,
    concat_ws(' ', organization, platform, '(' || accelerators || ' chips)') as name
from {{ ref('prices') }}
anti join fits using (priced_id)
where platform is not null
union
select
    'ambiguous price' as kind,
    ambiguity as name
from {{ ref('mlperf_price_matches') }}
where ambiguity is not null
