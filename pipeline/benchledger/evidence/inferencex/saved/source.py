"""The declaration of this source. Its rows go into the marts of the fetched one."""

from benchledger.source import Source

SOURCE = Source(
    name="inferencex_saved",
    title="InferenceX",
    description="Every row of every saved response of InferenceX, by SemiAnalysis.",
    needs_admin=True,
    borrows=("evidence/inferencex/parse.py",),
)
