{{ rows_of_runs(ref('stg_gpu_tests__listed_gpus')) }}
