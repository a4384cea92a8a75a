"""The jobs, the nightly schedule, the inbox sensor and the webhook."""

import time
from datetime import UTC, datetime, timedelta

import dagster as dg

from benchledger.files import sha256
from benchledger.health import source_problems
from benchledger.ledger import Ledger
from benchledger.notify import notify
from benchledger.settings import Settings
from benchledger.uploads.inbox import Inbox
from benchledger.warehouse.builds import unpublished_entries
from benchledger_assets.instance import describe_failure
from benchledger_assets.resources import HomeResource
from benchledger_assets.uploads import INBOX

SENSOR_INTERVAL_S = 15
LONGEST_BATCH_S = 300
# A killed run stays "started" for ever, so an old one must not hold the sensor back.
ABANDONED_AFTER = timedelta(hours=1)


@dg.failure_hook(required_resource_keys={"folder"})
def notify_of_failure(context: dg.HookContext) -> None:
    folder = context.resources.folder
    cause = describe_failure(context.op_exception)
    notify(folder.home, folder.settings, "failed", [f"{context.op.name} failed: {cause}"])


@dg.success_hook(required_resource_keys={"folder"})
def notify_of_stale_sources(context: dg.HookContext) -> None:
    if context.op.name == "warehouse":
        home, settings = context.resources.folder.home, context.resources.folder.settings
        notify(home, settings, "stale", source_problems(home, settings))


_from_the_ledger = dg.AssetSelection.groups("3_staged", "5_reference").downstream()
nightly = dg.define_asset_job(
    "nightly",
    description="Fetches every release, collects the inbox, and publishes.",
    hooks={notify_of_failure, notify_of_stale_sources},
)
publish_uploads = dg.define_asset_job(
    "publish_uploads",
    description="Collects the inbox and publishes, without fetching.",
    selection=dg.AssetSelection.assets(INBOX).downstream() | _from_the_ledger,
    hooks={notify_of_failure},
)
rebuild = dg.define_asset_job(
    "rebuild",
    description="Stages and publishes what the ledger holds, offline.",
    selection=_from_the_ledger,
)
JOBS = (nightly, publish_uploads, rebuild)


def nightly_schedule(settings: Settings) -> dg.ScheduleDefinition:
    return dg.ScheduleDefinition(
        job=nightly,
        cron_schedule=settings.schedule.cron,
        execution_timezone=settings.schedule.timezone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )


@dg.sensor(
    job=publish_uploads,
    minimum_interval_seconds=SENSOR_INTERVAL_S,
    default_status=dg.DefaultSensorStatus.RUNNING,
)
def inbox_sensor(
    context: dg.SensorEvaluationContext, folder: HomeResource
) -> dg.RunRequest | dg.SkipReason:
    """Starts one run for each batch of new evidence, from any route, once it stops growing."""
    home = folder.home
    home.heartbeat.touch()
    waiting, unpublished = Inbox(home).waiting(), unpublished_entries(home)
    if not waiting and not unpublished:
        context.update_cursor(None)
        return dg.SkipReason("Nothing is waiting.")
    running = dg.RunsFilter(
        statuses=[
            dg.DagsterRunStatus.QUEUED,
            dg.DagsterRunStatus.STARTING,
            dg.DagsterRunStatus.STARTED,
        ],
        updated_after=datetime.now(UTC) - ABANDONED_AFTER,
    )
    if context.instance.get_runs_count(running):
        return dg.SkipReason("A run is under way.")

    batch = sha256(ascii([len(Ledger(home.ledger).entries()), waiting]).encode())
    seen, _, since = (context.cursor or f" {time.time()}").partition(" ")
    if batch != seen and time.time() - float(since) < LONGEST_BATCH_S:
        context.update_cursor(f"{batch} {since}")
        return dg.SkipReason("Waiting for the batch to stop growing.")
    context.update_cursor(None)
    return dg.RunRequest(run_key=batch)  # a batch that failed is not retried until the night
