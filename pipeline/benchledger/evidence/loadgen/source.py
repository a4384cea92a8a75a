"""The declaration of this source."""

from benchledger.source import Mart, Source

SOURCE = Source(
    name="loadgen",
    title="LoadGen runs",
    description="Users' own, unverified runs of MLPerf's LoadGen.",
    marts=(Mart("loadgen_runs", "LoadGen runs", id_column="run_id"),),
    borrows=("evidence/mlperf/logs.py", "evidence/mlperf/schema.py"),
    tests_hosts=True,
)
