"""How evidence comes into the ledger, and from there into staged tables."""
