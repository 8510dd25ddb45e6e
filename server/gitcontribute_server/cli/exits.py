"""How a command ends."""

from enum import IntEnum


class ExitCode(IntEnum):
    """The command's exit status. Scripts rely on these numbers."""

    COMPLETE = 0
    """Everything that was asked for was read or answered."""
    FAILED = 1
    """Nothing was: the account, GitHub, the server or the corpus was out of reach."""
    USAGE = 2
    """An option, ref, roster or lock file is wrong. Nothing was changed."""
    PARTIAL = 3
    """Some of it was. The output says what is missing."""

    # The findings of `audit`, gravest first. With several, it exits with the gravest.
    TAKEN_OVER = 10
    """A login now belongs to another account."""
    GONE = 11
    """GitHub shows no such account: deleted, suspended, hidden or misspelt."""
    RENAMED = 12
    """An account now has another login."""
    NOT_A_USER = 13
    """A login names an organization or a bot."""
    COULD_NOT_CHECK = 14
    """GitHub gave no answer about a login, which says nothing about the account."""

    UNEXPECTED_ANSWER = 20
    """`doctor` got an answer from GitHub that is not of the expected form."""

    @classmethod
    def of(cls, *, anything: bool, everything: bool) -> ExitCode:
        """The code for a command that did everything, something or nothing of what it was asked."""
        if everything:
            return cls.COMPLETE
        return cls.PARTIAL if anything else cls.FAILED


class CommandError(Exception):
    """Ends the command with a message that names the cause, and no traceback."""
