"""The declaration of this source."""

from benchledger.source import Mart, Source

SOURCE = Source(
    name="serving",
    title="Serving runs",
    description="Users' own runs of the serving benchmarks of vLLM, SGLang, GuideLLM and AIPerf.",
    marts=(Mart("serving_runs", "Serving runs", id_column="run_id"),),
    main_tables=("serving_runs",),
    tests_hosts=True,
    borrows=("core/addresses.py",),
)
