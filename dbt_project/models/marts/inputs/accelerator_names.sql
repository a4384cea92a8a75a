select * exclude (bundled_accelerator) from {{ ref('int_mlperf__accelerator_names') }}
union
select * exclude (bundled_accelerator) from {{ ref('int_saib__accelerator_names') }}
union
select * from {{ ref('int_gpu__accelerator_names') }}
union
select * from (
    {{ accelerator_names([
        ('stg_reference__prices', 'accelerator'),
        ('stg_mlperf_training__files', 'accelerator_model_name'),
        ('stg_serving__uploads', 'label_chip'),
        ('stg_loadgen__uploads', 'label_chip'),
    ]) }}
)
