"""What a view that hides private names serves in their place. Reads and exports all go through these."""

import re

from gitcontribute import v1 as pb

_REPOSITORY_PAGE = re.compile(r"(https?://[^/]+/)[^/]+/[^/#?]+(.*)", re.DOTALL)


def repository(named: pb.Repository) -> pb.Repository:
    return pb.Repository(is_private=True) if named.is_private else named


def target_url(home: pb.Repository, as_read: str | None) -> str | None:
    """None in a private repository, where the target's node ID must go too.

    A URL holds the repository's name as it was when the item was read, which may be a private one. So it gets today's.
    """
    parts = None if home.is_private else _REPOSITORY_PAGE.fullmatch(as_read or "")
    return f"{parts[1]}{home.full_name}{parts[2]}" if parts else None
