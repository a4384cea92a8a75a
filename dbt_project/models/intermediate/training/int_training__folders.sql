with files as (
    select * from {{ ref('stg_mlperf_training__files') }}
),

folders as (
    select
        release,
        revision,
        round,
        repo,
        tree_url,
        is_official,
        retrieved_at,
        is_latest as is_current,
        last_sequence + 1 as revision_number,
        owner_path as result_path,
        {{ round_order('round') }} as round_order,
        split_part(owner_path, '/', 1) as published_organization,
        split_part(owner_path, '/', 3) as platform,
        split_part(owner_path, '/', 4) as published_benchmark,
        any_value(scaling_factor) as scaling_factor,
        bool_or(role = 'scaling' and is_rejected) as has_unread_scaling,
        list(struct_pack(path, sha256) order by role, path) as files
    from files
    where role <> 'system'
    group by all
    having bool_or(role = 'log')
),

-- A round that the seed does not list is judged by the nearest one that has the benchmark.
ruled as (
    select
        folders.*,
        coalesce(rules.benchmark, folders.published_benchmark) as benchmark,
        rules.round as rules_round,
        rules.runs_required,
        list_filter([rules.rule_change], lambda change: change is not null) as rule_changes
    from folders
    left join {{ ref('seed_training_benchmarks') }} as rules
        on lower(folders.published_benchmark) in (rules.benchmark, rules.folder)
    qualify row_number() over (
        partition by folders.release, folders.revision, folders.result_path
        order by abs(({{ round_order('rules.round') }}) - folders.round_order), rules.round desc
    ) = 1
),

names as (
    {{ accelerator_names_and_bundled([('stg_mlperf_training__files', 'accelerator_model_name')]) }}
)

-- The path and the system file are trusted. A log's own words on them are often placeholders.
select
    ruled.* exclude (files),
    {{ stable_id("'training', ruled.release, ruled.result_path") }} as result_id,
    coalesce(submitters.organization, ruled.published_organization) as organization,
    systems.system_name,
    lower(systems.division) as division,
    systems.status as published_status,
    case
        when regexp_matches(systems.status, '(?i)^preview') then 'preview'
        when regexp_matches(systems.status, '(?i)^(rdi|research)') then 'rdi'
        when regexp_matches(systems.status, '(?i)^(available|on-?prem|cloud)') then 'available'
    end as availability,
    case
        when availability = 'available' and systems.status ilike '%cloud%' then 'cloud'
        when availability = 'available' then 'on-premise'
    end as deployment,
    names.accelerator,
    systems.accelerator_model_name as published_accelerator,
    {{ whole_count('systems.number_of_nodes') }} as nodes,
    {{ whole_count('systems.accelerators_per_node') }} as chips_per_node,
    nodes * chips_per_node as total_accelerators,
    systems.host_processor_model_name as host_processor,
    systems.framework,
    {{ renames({
        'chip': ('names.accelerator', 'names.bundled_accelerator'),
        'submitter': (
            'coalesce(submitters.organization, ruled.published_organization)',
            'coalesce(bundled.organization, ruled.published_organization)'
        ),
    }) }} as renames,
    {{ source_link('ruled.tree_url', 'ruled.result_path') }} as source_url,
    list_filter(
        list_append(ruled.files, struct_pack(systems.path, systems.sha256)),
        lambda file: file['path'] is not null
    ) as files
from ruled
left join files as systems
    on
        (ruled.release, ruled.revision) = (systems.release, systems.revision)
        and systems.role = 'system'
        and ruled.published_organization || '/results/' || ruled.platform = systems.owner_path
left join names on systems.accelerator_model_name = names.name
left join {{ ref('organization_aliases') }} as submitters
    on lower(ruled.published_organization) = lower(submitters.alias)
left join {{ ref('seed_organization_aliases') }} as bundled
    on lower(ruled.published_organization) = lower(bundled.alias)
