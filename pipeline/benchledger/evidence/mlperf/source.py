"""The declaration of this source."""

from benchledger.source import Mart, Releases, Source

SOURCE = Source(
    name="mlperf",
    title="MLPerf",
    description="Summaries, logs and system files of every fetched revision of MLPerf Inference.",
    marts=(
        Mart("mlperf_results", "MLPerf results", "result_id", history="mlperf_result_history"),
        Mart("mlperf_pairs", "Server/Offline pairs"),
    ),
    main_tables=(
        "mlperf_results",
        "platform_rankings",
        "mlperf_pairs",
        "mlperf_release_gains",
        "mlperf_anomalies",
    ),
    concerns={
        "MLPerf results that fail a check: {}; see `failed_checks` in `mlperf_checks`.": (
            "from mlperf_results where failed_checks <> []"
        )
    },
    releases=Releases(
        followed=lambda settings: settings.mlperf,
        published="""
            select
                release, revision, count(*) as results,
                count(*) filter (log_status = 'agrees') as results_agreeing_with_logs
            from mlperf_results group by all
        """,
        suite="MLPerf Inference",
        official_prefix="mlcommons/inference_results_",
        see_new="`benchledger digest --release {release}`",
        see_moved="`benchledger changes`",
    ),
)
