"""The serving curves that InferenceX publishes, fetched by model."""
