"""What every other package uses: the home, its settings, its ledger and a connection."""
