"""Keeps what was read in private from callers who see only what is public, and leaves them what they had."""

from collections.abc import Iterable, Sequence
from typing import Any

from gitcontribute_server.corpus.schema import EVERYONE, PUBLIC_READERS, VIEWER_READERS
from gitcontribute_server.corpus.write import Record

type Facts = dict[str, Any]


def public_facts(rows: Iterable[Record], columns: Sequence[str]) -> list[Facts]:
    return [{name: row[name] for name in columns} for row in rows if row["audience"] != VIEWER_READERS]


def viewer_facts(rows: Iterable[Record], columns: Sequence[str]) -> list[Facts]:
    return [{name: row[name] for name in columns} for row in rows if row["audience"] != PUBLIC_READERS]


def with_audiences(viewer: list[Facts], public: list[Facts]) -> list[Facts]:
    """The rows that tell each kind of caller its facts."""
    return [
        *({**facts, "audience": EVERYONE if facts in public else VIEWER_READERS} for facts in viewer),
        *({**facts, "audience": PUBLIC_READERS} for facts in public if facts not in viewer),
    ]
