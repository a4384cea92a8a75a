# For `dagster dev -w workspace.yaml` in a checkout. The commands write their own, inside the home.
telemetry:
  enabled: false
