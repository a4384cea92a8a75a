"""The ways in for users' files: the inbox, `add` and HTTP."""
