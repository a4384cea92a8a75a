# Paths here and of the sources are relative to the home folder, which is where dbt is run.
benchledger:
  target: draft
  outputs:
    draft:
      type: duckdb
      path: dbt/draft/warehouse.duckdb
      threads: 2  # DuckDB plans and runs one model while dbt renders the next
      attach:
        - {path: dbt/draft/scratch.duckdb, alias: scratch, options: {block_size: 262144}}
      config_options:
        autoinstall_known_extensions: false
        # Half the default, which wastes room on small tables. Less makes long ones slow to write.
        default_block_size: 131072
        disabled_optimizers: projection_pullup  # it takes a third of all planning, and gains nothing
        memory_limit: "{{ var('memory_limit', '80%') }}"  # beyond it, DuckDB spills to disk
        storage_compatibility_version: v1.4.0  # the default opens in no older client
        threads: 2  # each needs memory that cannot spill, so one per core can exceed the limit
