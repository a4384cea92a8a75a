{{ extended_seed('interconnect_marks', key=accelerator_key('accelerator') ~ ', gpu_count') }}
