"""`make dbt`: dbt's own command line, on a scratch copy of the home's staged and built tables."""

import os
import shutil
import sys

from benchledger.core.errors import BenchledgerError
from benchledger.core.home import Home
from benchledger.core.installation import PROJECT_DIR
from benchledger.core.settings import load_settings
from benchledger.ingest.fetching.stage import stage_fetched
from benchledger.ingest.uploads.stage import stage_sources
from benchledger.sources import FETCHED
from benchledger.warehouse.builds import is_outdated, published_folder
from benchledger.warehouse.project import environment
from benchledger.warehouse.set_aside import load_set_aside


def scratch_copy(home: Home) -> Home:
    """It stages all that the ledger holds now, and keeps what dbt built in it last time."""
    copy = Home(home.dbt / "scratch")
    if not copy.root.exists():
        copy.draft.mkdir(parents=True)
        with home.lock("build"):
            if home.staged.exists():
                shutil.copytree(home.staged, copy.staged, ignore=shutil.ignore_patterns(".*"))
            for database in () if is_outdated(home) else published_folder(home).glob("*.duckdb"):
                shutil.copy(database, copy.draft)
    for own, linked in ((home.ledger, copy.ledger), (home.settings, copy.settings)):
        linked.unlink(missing_ok=True)
        linked.symlink_to(own)  # staging only reads them
    settings = load_settings(home)
    for source in FETCHED.values():
        stage_fetched(copy, settings, source)
    stage_sources(copy, settings, load_set_aside(home))
    return copy


if __name__ == "__main__":
    try:
        folder = scratch_copy(Home.locate()).root
    except BenchledgerError as error:
        sys.exit(str(error))
    print(f"dbt works in {folder}. Delete that folder to start afresh.", file=sys.stderr)
    os.chdir(folder)
    places = dict.fromkeys(("DBT_PROJECT_DIR", "DBT_PROFILES_DIR"), str(PROJECT_DIR))
    places["DBT_FULL_REFRESH"] = "true"  # or an edited rule would keep its old answers
    places |= {"DBT_TARGET_PATH": str(folder / "target"), "DBT_LOG_PATH": str(folder / "logs")}
    command = [sys.executable, "-P", "-c", "from dbt.cli.main import cli; cli(prog_name='dbt')"]
    os.execve(sys.executable, [*command, *sys.argv[1:]], os.environ | environment() | places)
