"""What a person decides of published evidence, written to the ledger."""
