"""Users' own, unverified runs of MLPerf's LoadGen."""
