"""Results of SAIB, the simple-ai-benchmarking client."""
