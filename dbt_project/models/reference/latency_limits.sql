{{ extended_seed('latency_limits', key='release, lower(model), lower(scenario), metric') }}
