"""Expected failures. Each message gives the cause and, where there is one, the remedy."""


class BenchledgerError(Exception):
    """The work could not be done."""

    exit_status = 1


class UsageError(BenchledgerError):
    """The command or the settings are wrong."""

    exit_status = 2


class RejectedError(BenchledgerError):
    """A file cannot be read as evidence."""


class SourceError(BenchledgerError):
    """A remote source did not deliver."""
