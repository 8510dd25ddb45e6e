"""What a key may do."""

from typing import Literal, get_args

Role = Literal["public", "read", "sync", "admin"]

ROLES: tuple[Role, ...] = get_args(Role)
"""Each may do all that those before it may."""


def covers(held: Role, needed: Role) -> bool:
    return held in ROLES[ROLES.index(needed) :]
