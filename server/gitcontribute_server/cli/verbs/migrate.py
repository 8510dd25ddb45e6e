from gitcontribute_server.cli.connection import OwnDatabase
from gitcontribute_server.cli.exits import ExitCode
from gitcontribute_server.cli.output import say


def migrate(corpus: OwnDatabase) -> ExitCode:
    """Bring a corpus from an older version to this one's format. Stop its servers first.

    PostgreSQL needs this. A SQLite corpus is also migrated by the first command that opens it.
    """
    before, after = corpus.admin().migrate()
    say(f"The corpus is at format {after} already." if before == after else f"Migrated from {before} to {after}.")
    return ExitCode.COMPLETE
