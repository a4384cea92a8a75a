"""The declaration of this source."""

from benchledger.source import Mart, Source

SOURCE = Source(
    name="serving",
    title="Serving runs",
    description="Users' own runs of vLLM's and SGLang's serving benchmarks.",
    marts=(Mart("serving_runs", "Serving runs", id_column="run_id"),),
    main_tables=("serving_runs",),
    tests_hosts=True,
    borrows=("core/addresses.py",),
)
