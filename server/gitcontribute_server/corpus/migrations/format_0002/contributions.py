"""Contributions."""


def upgrade() -> None:
    pass
