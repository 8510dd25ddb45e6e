"""An index that finds the actors who changed without a look at their rows."""

from alembic import op

from gitcontribute_server.corpus.migrations.ddl import create_index


def upgrade() -> None:
    op.drop_index("actor_versions_by_closing")
    create_index("actor_versions", "by_closing", "until since actor_id", where=f"until < {2**62}")
