{{ extended_seed('models', key='lower(model)') }}
