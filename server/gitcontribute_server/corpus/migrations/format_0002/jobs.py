"""Jobs."""


def upgrade() -> None:
    pass
