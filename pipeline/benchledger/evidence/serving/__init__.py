"""Users' own runs of vLLM's and SGLang's serving benchmarks."""
