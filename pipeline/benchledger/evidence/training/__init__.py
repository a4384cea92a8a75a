"""MLPerf Training, whose repositories have logs and no summary."""
