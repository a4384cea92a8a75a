"""The declaration of this source."""

from benchledger.source import Mart, Releases, Source

SOURCE = Source(
    name="mlperf_training",
    title="MLPerf Training",
    description="Logs and system files of every fetched revision of MLPerf Training.",
    marts=(
        Mart(
            "training_results", "Training results", "result_id", history="training_result_history"
        ),
    ),
    main_tables=("training_results",),
    concerns={
        "Training folders without a result: {}; see `problem` in `training_results`.": (
            "from training_results where problem is not null"
        )
    },
    releases=Releases(
        followed=lambda settings: settings.mlperf_training,
        published="""
            select release, revision, count(minutes) as results, sum(runs)::bigint as runs
            from training_results group by all
        """,
        official_prefix="mlcommons/training_results_",
        see_new="`benchledger digest --suite training --release {release}`",
        see_moved="`benchledger changes`",
    ),
)
