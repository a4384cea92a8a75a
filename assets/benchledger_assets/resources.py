"""What the assets are given: the home folder, and its published warehouse."""

from datetime import timedelta
from pathlib import Path
from typing import Any

import dagster as dg
from dagster_duckdb import DuckDBResource

from benchledger.core.connection import OFFLINE
from benchledger.core.home import Home
from benchledger.core.settings import Settings, load_settings

REBUILD_JOB = "rebuild"
"""Its steps reuse nothing that was staged or built before."""
PUBLISHED = "The warehouse is published."
"""A run logs it before its report and its results, for those who wait."""


class HomeResource(dg.ConfigurableResource["HomeResource"]):
    """The home folder. Its settings are read anew by each step."""

    root: str

    @property
    def home(self) -> Home:
        return Home(Path(self.root))

    @property
    def settings(self) -> Settings:
        return load_settings(self.home)


def resources_for(home: Home) -> dict[str, Any]:
    return {
        "folder": HomeResource(root=str(home.root)),
        "published": DuckDBResource(
            database=str(home.warehouse), connection_config=OFFLINE | {"access_mode": "READ_ONLY"}
        ),
    }


def nightly_freshness(settings: Settings) -> dg.FreshnessPolicy:
    window = timedelta(hours=settings.schedule.stale_after_hours)
    return dg.FreshnessPolicy.time_window(fail_window=window)
