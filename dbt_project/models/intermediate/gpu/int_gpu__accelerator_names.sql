{{ accelerator_names([
    ('stg_gpu_tests__devices', 'name'),
    ('stg_gpu_tests__runs', 'gpu_name'),
    ('interconnect_marks', 'accelerator'),
]) }}
