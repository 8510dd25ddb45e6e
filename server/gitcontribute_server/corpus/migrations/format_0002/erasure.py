"""Erasure."""


def upgrade() -> None:
    pass
