"""Projects."""


def upgrade() -> None:
    pass
