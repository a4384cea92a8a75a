"""The jobs, the nightly schedule, the inbox sensor and the webhook."""

import time

import dagster as dg

from benchledger.core.files import sha256
from benchledger.core.ledger import Ledger, digest_entries
from benchledger.core.notify import notify
from benchledger.core.settings import Settings
from benchledger.ingest.fetching.health import source_problems
from benchledger.ingest.uploads.inbox import Inbox
from benchledger.warehouse.builds import unpublished_entries
from benchledger_assets.dbt_build import STEP
from benchledger_assets.instance import describe_failure
from benchledger_assets.resources import REBUILD_JOB, HomeResource
from benchledger_assets.runs import KILLED_TAG, UNDER_WAY, fail_killed_runs
from benchledger_assets.uploads import INBOX, LEDGER

SENSOR_INTERVAL_S = 15
LONGEST_BATCH_S = 300


@dg.failure_hook(required_resource_keys={"folder"})
def notify_of_failure(context: dg.HookContext) -> None:
    folder = context.resources.folder
    cause = describe_failure(context.op_exception)
    notify(folder.home, folder.settings, "failed", [f"{context.op.name} failed: {cause}"])


@dg.success_hook(required_resource_keys={"folder"})
def notify_of_stale_sources(context: dg.HookContext) -> None:
    if context.op.name == STEP:
        home, settings = context.resources.folder.home, context.resources.folder.settings
        notify(home, settings, "stale", source_problems(home, settings))


_from_the_ledger = dg.AssetSelection.all() - dg.AssetSelection.groups("1_sources", "2_ledger")
nightly = dg.define_asset_job(
    "nightly",
    description="Fetches every release, collects the inbox, and publishes.",
    hooks={notify_of_failure, notify_of_stale_sources},
)
publish_uploads = dg.define_asset_job(
    "publish_uploads",
    description="Collects the inbox and publishes, without fetching.",
    # Each asset and check that is planned delays the build by 3 ms, and `events.py` tells of the
    # tables that changed all the same. `rejected_inputs` makes the build wait for all staging.
    selection=dg.AssetSelection.assets(INBOX, LEDGER, "rejected_inputs")
    | dg.AssetSelection.groups("3_staged", "9_published"),
    hooks={notify_of_failure},
)
rebuild = dg.define_asset_job(
    REBUILD_JOB,
    description="Reads all that the ledger holds anew, and builds and publishes it, offline.",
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
    fail_killed_runs(home, context.instance)
    waiting, unpublished = Inbox(home).waiting(), unpublished_entries(home)
    if not waiting and not unpublished:
        context.update_cursor(None)
        return dg.SkipReason("Nothing is waiting.")
    running = dg.RunsFilter(statuses=[dg.DagsterRunStatus.QUEUED, *UNDER_WAY])
    if context.instance.get_runs_count(running):
        return dg.SkipReason("A run is under way.")

    # A run that was killed, or a restored journal, makes the same batch due again.
    killed = context.instance.get_run_ids(dg.RunsFilter(tags={KILLED_TAG: "true"}), limit=1)
    journal = digest_entries(Ledger(home.ledger).entries())
    batch = sha256(ascii([journal, waiting, killed]).encode())
    seen, _, since = (context.cursor or f" {time.time()}").partition(" ")
    if batch != seen and time.time() - float(since) < LONGEST_BATCH_S:
        context.update_cursor(f"{batch} {since}")
        return dg.SkipReason("Waiting for the batch to stop growing.")
    context.update_cursor(None)
    return dg.RunRequest(run_key=batch)  # a batch that failed is not retried until the night
