"""What a roster file may hold. A parser needs many times a file's size in memory, so most are checked first."""

from gitcontribute_server.inputs.errors import InputError

MAX_DEPTH = 50
"""Of lists and mappings within each other."""
MAX_LINES = 1_000_000
MAX_COLUMNS = 1000
MAX_CELLS = 5_000_000
MAX_VALUES_FROM_ALIASES = 500_000
MAX_UNPACKED_MB = 200


class PastLimit(InputError):
    def __init__(self, what: str, limit: int, unit: str) -> None:
        super().__init__(f"{what} more than {limit:,} {unit}, which is the limit.")


class NestedTooDeeply(PastLimit):
    def __init__(self) -> None:
        super().__init__("it is nested", MAX_DEPTH, "levels deep")


class TooManyCells(PastLimit):
    def __init__(self) -> None:
        super().__init__("it spans", MAX_CELLS, "cells")


class AliasesTooLarge(PastLimit):
    def __init__(self) -> None:
        super().__init__("its aliases stand for", MAX_VALUES_FROM_ALIASES, "values")


def check_size(content: str, megabytes: int, name: str) -> None:
    if len(content) > megabytes * 10**6:
        raise PastLimit("it is", megabytes, f"MB of {name}")
