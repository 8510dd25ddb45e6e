"""Erasure reaches an actor's rows through indexes, and finds a token's owner who is no actor."""

from alembic import op

from gitcontribute_server.corpus.migrations.ddl import create_index, create_table


def upgrade() -> None:
    create_index("actor_nodes", "by_actor", "actor_id")
    create_index("observations", "by_organization", "organization_id", where="organization_id IS NOT NULL")
    create_index("total_versions", "by_repository", "repository_id")
    create_table("viewers", "login_key:text database_id", key="login_key database_id")
    op.execute("INSERT INTO viewers SELECT DISTINCT lower(viewer), 0 FROM observations WHERE viewer IS NOT NULL")
    if op.get_bind().dialect.name == "sqlite":
        # 0.1.0 did not zero the pages that it freed. A new corpus has no row in `corpus` yet, and no such pages.
        op.execute("INSERT INTO pending_wipes SELECT 2 FROM corpus")
