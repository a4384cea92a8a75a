"""MLPerf Inference results, fetched by revision."""
