"""The declaration of this source."""

from benchledger.source import Mart, Releases, Source

SOURCE = Source(
    name="inferencex",
    title="InferenceX",
    description="Every row of every response fetched from InferenceX, by SemiAnalysis.",
    marts=(Mart("inferencex_points", "InferenceX points", "point_id", "inferencex_point_history"),),
    main_tables=("inferencex_points",),
    releases=Releases(
        followed=lambda settings: settings.inferencex.releases if settings.inferencex else [],
        published="""
            select release, sha256, sum(points)::bigint as points
            from inferencex_responses where is_last_fetched group by all
        """,
        document=lambda release: f"{release.repo}?model={release.release}",
        see_new="the table inferencex_points",
        see_moved="the table inferencex_point_history",
    ),
)
