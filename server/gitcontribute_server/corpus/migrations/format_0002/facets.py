"""Facets."""


def upgrade() -> None:
    pass
