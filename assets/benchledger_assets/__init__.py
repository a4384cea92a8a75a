"""Benchledger's Dagster code location: thin assets over the `benchledger` library."""
