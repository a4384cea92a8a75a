{{ extended_seed('accelerators', key=accelerator_key('accelerator')) }}
