{{ extended_seed('accuracy_targets', key='release, lower(model), lower(scenario), lower(metric)') }}
