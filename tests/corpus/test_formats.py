"""The migrations make the tables that the code expects."""

from importlib import import_module
from pathlib import Path

import pytest
from alembic.script import ScriptDirectory

from gitcontribute_server.corpus import formats, tables
from gitcontribute_server.corpus.database import Database
from gitcontribute_server.corpus.store import Corpus

pytestmark = pytest.mark.bare_database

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
