# Paths here and of the sources are relative to the home folder, which is where dbt is run.
benchledger:
  target: draft
  outputs:
    draft:
      type: duckdb
      path: dbt/draft/warehouse.duckdb
      threads: 2  # DuckDB plans and runs one model while dbt renders the next
      attach:
        # Its tables are the long ones, which are written twice as fast in larger blocks.
        - {path: dbt/draft/scratch.duckdb, alias: scratch, options: {block_size: 131072}}
      config_options:
        autoinstall_known_extensions: false
        default_block_size: 32768  # at the default, small tables make a build ten times as large
        memory_limit: 1GB  # beyond it, DuckDB spills to disk
        storage_compatibility_version: v1.4.0  # the default opens in no older client
