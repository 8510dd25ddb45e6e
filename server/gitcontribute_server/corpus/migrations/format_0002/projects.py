"""Adds the tables of projects: their items, each owner's repositories, what is covered, and a sync's progress."""

from gitcontribute_server.corpus.migrations.ddl import create_index, create_table

_OPEN = 2**62


def upgrade() -> None:
    create_table(
        "project_items",
        "id repository_id actor_id occurred_at kind audience month thread thread_kind mark target_number? state? "
        "commits? node_id:text? sha:text? since until",
        key="id",
    )
    create_index("project_items", "by_actor", "actor_id occurred_at id repository_id kind month until since audience")
    create_index(
        "project_items", "by_repository", "repository_id occurred_at id actor_id kind month until since audience"
    )
    create_index("project_items", "by_kind", "kind occurred_at id actor_id repository_id month until since audience")
    create_index("project_items", "open_by_thread", "repository_id thread", where=f"until = {_OPEN}")
    create_index("project_items", "by_opening", "since")
    create_index("project_items", "by_closing", "until", where=f"until < {_OPEN}")

    create_table("project_lists", "owner_id audience until reason listed_at? since", key="owner_id audience until")
    create_table(
        "project_repositories",
        "owner_id repository_id audience until left_at? since",
        key="owner_id repository_id audience until",
    )
    create_table(
        "project_spans",
        "repository_id audience start_at until end_at since",
        key="repository_id audience start_at until",
    )
    create_table(
        "project_reads", "repository_id audience until reason observed_at? since", key="repository_id audience until"
    )
    create_table(
        "project_forgotten_authors",
        "repository_id audience digest:text until since",
        key="repository_id audience digest until",
    )
    create_table("project_progress", "repository_id version state:bytes", key="repository_id", clustered=False)
