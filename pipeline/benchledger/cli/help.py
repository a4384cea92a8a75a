"""`benchledger --help`, with the commands grouped by the job that they do."""

from typing import Any

from typer.core import TyperGroup

JOBS = {
    "Choose what to buy": ("rank", "plan", "training", "serving", "leaderboard"),
    "Accept a delivery": ("kit", "gpus", "loadgen", "waive", "sign", "verify", "retire"),
    "Follow MLPerf's rounds": ("digest", "pairs", "changes"),
    "Bring evidence in": ("add", "template", "serve", "retract"),
    "Query and trace": ("sql", "tables", "explain", "export"),
    "Run the pipeline": ("init", "run", "status", "ui", "rebuild", "worker"),
}


class CommandsByJob(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        listed = {name for names in JOBS.values() for name in names}
        others = tuple(name for name in self.commands if name not in listed)
        width = max(map(len, self.commands))
        formatter.write_paragraph()
        formatter.write_heading("Commands")
        for job, names in (JOBS | {"Others": others}).items():
            if names:
                with formatter.section(job):
                    formatter.write_dl(
                        [(name.ljust(width), self.commands[name].help or "") for name in names]
                    )
