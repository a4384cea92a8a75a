{{ config(materialized='quick_table') }}

{%- set withheld = '[\W_]*(n/?a|none|null|unknown|not.supported|redacted|masked|removed|hidden|uuid'
    ~ '|unknown error|gpu is lost)?[\W_]*' %}

with devices as (
    select
        *,
        regexp_replace(lower(trim(uuid)), '^gpu-', '') as uuid_body
    from {{ source('gpu_tests', 'gpu_devices') }}
)

-- Placeholders collide between servers, so none may identify a card.
select
    sha256,
    report_id,
    index,
    name,
    pci_device_id,
    case when is_index_known is not false then index end as gpu_index,
    uuid as stated_uuid,
    case
        when
            not regexp_full_match(uuid_body, '{{ withheld }}|x+')
            and not regexp_matches(
                uuid_body, 'xxxx|[*?#•]{3}|\.\.\.|…|-0000-0000-0000-|^(12345678|aaaaaaaa)-|/gpu'
            )
            and not {{ is_one_character_repeated('uuid_body') }}
            and count(*) over (partition by sha256, report_id, uuid_body) = 1
            then trim(uuid)
    end as real_uuid,
    case
        when
            regexp_matches(serial, '[1-9]')
            and not regexp_matches(serial, '(?i)xxx|\*|\.\.\.|^123456789')
            and not {{ is_one_character_repeated('serial') }}
            then trim(serial)
    end as serial,
    -- The partitions of one GPU share its serial.
    is_known_by_serial is true and count(*) over (partition by sha256, report_id, serial) = 1
        as is_known_by_serial
from devices
