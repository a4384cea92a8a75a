"""dagster-celery's own worker application, pointed at the broker in the settings."""

import dagster_dbt  # noqa: F401  # once, and not in each step's process
from dagster_celery.app import app

from benchledger.core.home import Home
from benchledger.core.settings import load_settings

if cluster := load_settings(Home.locate()).cluster:
    app.conf.update(broker_url=cluster.broker_url, result_backend=cluster.broker_url)
