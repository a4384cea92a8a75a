"""The declaration of this source."""

from benchledger.source import Mart, Source

SOURCE = Source(
    name="saib",
    title="SAIB",
    description="SAIB's LLM and vision results.",
    marts=(
        Mart("saib_runs", "SAIB LLM runs", id_column="run_id"),
        Mart("saib_vision_runs", "SAIB vision runs", id_column="run_id"),
    ),
    main_tables=("saib_leaderboard",),
)
