{{ extended_seed('accelerator_aliases', key=accelerator_key('alias')) }}
