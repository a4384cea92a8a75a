load_from:
  - python_module: benchledger_assets.definitions
