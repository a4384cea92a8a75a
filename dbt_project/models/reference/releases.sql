{{ extended_seed('releases', key='release') }}
