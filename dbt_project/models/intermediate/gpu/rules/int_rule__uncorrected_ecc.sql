select
    report_id,
    gpu_uuid,
    if(ecc_uncorrected > 0, 'fail', 'pass') as severity,
    format('{} uncorrected ECC errors', ecc_uncorrected) as observed,
    '0' as expected,
    'Its memory corrupted data under load. Suspect faulty memory, and have the GPU replaced.'
        as message
from {{ ref('int_gpu__scores') }}
where ecc_uncorrected is not null
