"""Users' own runs of the serving benchmarks of vLLM, SGLang, GuideLLM and AIPerf."""
