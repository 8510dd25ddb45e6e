"""The migrations make the tables that the code expects, and a corpus of every format opens whole."""

import sqlite3
from importlib import import_module
from pathlib import Path

import pytest
from alembic.script import ScriptDirectory

from gitcontribute_server import embedded
from gitcontribute_server.corpus import formats, tables
from gitcontribute_server.corpus.database import Database
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.runtime.admin import Admin
from support.reading import SETS, actor, names

STORED = Path(__file__).parent / "formats"
SQLITE_CATALOGUE = "SELECT tbl_name, sql FROM sqlite_master WHERE type <> 'view' AND sql IS NOT NULL"
POSTGRESQL_CATALOGUE = """
    SELECT tablename::text, indexdef FROM pg_indexes WHERE schemaname = 'public' UNION ALL
    SELECT table_name, concat_ws(' ', ordinal_position, column_name, data_type, is_nullable, collation_name)
    FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)
    WHERE table_schema = 'public' AND table_type = 'BASE TABLE'
"""


def catalogue(database):
    with database.engine.connect() as connection:
        rows = connection.exec_driver_sql(SQLITE_CATALOGUE if database.path else POSTGRESQL_CATALOGUE).all()
    database.close()
    return sorted((table, " ".join(sql.split())) for table, sql in rows if table != formats.VERSION_TABLE)


def test_the_migrations_make_the_declared_tables(new_database):
    for module in Path(tables.__file__).parent.glob("*/schema.py"):
        import_module(f"gitcontribute_server.corpus.{module.parent.name}.schema")
    declared = Database(new_database())
    declared.open_file(create=True)
    tables.metadata.create_all(declared.engine)

    assert catalogue(Corpus(new_database()).database) == catalogue(declared)


def test_every_migration_is_listed():
    scripts = ScriptDirectory(str(formats.MIGRATIONS)).walk_revisions()

    assert [script.revision for script in scripts][::-1] == list(formats.FORMATS)


@pytest.mark.parametrize("name", [dump.stem for dump in STORED.glob("*.sql")])
def test_a_stored_corpus_opens_whole(name, tmp_path):
    """Each file is a dump of ada's eight facets, named `first` before she was renamed, and begins with that token."""
    dump = (STORED / f"{name}.sql").read_text()
    sqlite3.connect(tmp_path / "old.db").executescript(dump).connection.close()
    Admin(str(tmp_path / "old.db")).migrate()

    with embedded(database=tmp_path / "old.db") as client:
        first = client.corpus.get_snapshot("first").snapshot
        assert dump.startswith(f"-- {first}\n")
        assert (actor(client, "ada", snapshot=first).login, actor(client, "ada").login) == ("ada", "countess")
        assert [found.profile.bio for found in client.corpus.search_actors("engines")] == ["Builds engines"]
        assert [names(client, "ada", facet, snapshot=first) for facet in SETS] == [
            ["https://ada.example"],
            ["guild"],
            ["ada/engine"],
            ["ada/engine"],
            [],
            [],
        ]
        assert [(item.login, item.count) for item in client.corpus.search_contributions()] == [("countess", 3)]
        assert all(seen.payload for seen in client.corpus.list_observations("ada"))
