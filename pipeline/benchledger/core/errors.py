"""Expected failures. Each message gives the cause and, where there is one, the remedy."""

from collections.abc import Sequence


class BenchledgerError(Exception):
    """The work could not be done."""

    exit_status = 1


class UsageError(BenchledgerError):
    """The command or the settings are wrong."""

    exit_status = 2


class RejectedError(BenchledgerError):
    """A file cannot be read as evidence."""

    def __init__(self, *message: object, hosts: Sequence[str] = ()) -> None:
        super().__init__(*message)
        self.hosts = hosts
        """The servers that the file names, which its rejection counts against."""
        self.source: str | None = None
        """The source that claimed the file."""


class ForbiddenError(BenchledgerError):
    """A sender who may only hand in evidence asked for more. Nothing was stored."""


class SourceError(BenchledgerError):
    """A remote source did not deliver."""
