"""The work and the baselines that are no command of their own, as Python programs."""

QUERY = """
import sys, duckdb
print(duckdb.connect(sys.argv[1], read_only=True).execute(sys.argv[2]).fetchall())
"""

DBT_BUILD = """
import os, sys
os.chdir(sys.argv.pop(1))
from dbt.cli.main import cli
cli()
"""

STORE_AND_STAGE = """
from benchledger.core.home import Home
from benchledger.core.settings import Settings
from benchledger.ingest.uploads.inbox import Inbox
from benchledger.ingest.uploads.stage import stage_sources, tidy_inbox
Inbox(Home.locate()).collect()
stage_sources(Home.locate(), Settings(), {})
tidy_inbox(Home.locate())
"""

READ_HASH_AND_DECODE = """
import hashlib, json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).iterdir():
    data = path.read_bytes()
    hashlib.sha256(data).hexdigest()
    json.loads(data)
"""

IMPORT_THE_STACK = "import dagster, dagster_dbt, pandera.polars"
