{{ extended_seed('model_aliases', key='lower(alias)') }}
