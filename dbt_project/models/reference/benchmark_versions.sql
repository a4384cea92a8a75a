{{ extended_seed('benchmark_versions', key='release, lower(model)') }}
