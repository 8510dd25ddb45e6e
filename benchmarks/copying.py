"""Makes large corpora from recorded ones in SQL, which takes a tenth of the time that recording them would."""

from contextlib import closing, contextmanager

from sqlalchemy import text

from gitcontribute_server.corpus import schema
from gitcontribute_server.corpus.history.deleting import TABLES
from gitcontribute_server.corpus.migrations.format_0002.tallies import COUNT_ALL
from gitcontribute_server.corpus.projects.schema import project_items
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.model.times import DAY, SECOND, to_datetime

_OF_ACTORS = [
    schema.actor_ids,
    schema.actor_nodes,
    schema.actor_logins,
    schema.actor_versions,
    schema.actor_words,
    schema.observations,
    schema.facet_heads,
    schema.coverage,
    schema.known_facets,
    schema.set_members,
]
_INTERNAL_IDS = ("id", "actor_id", "observation_id", "held_id", "attempt_id")
_BULK_SETTINGS = {
    "sqlite": ["PRAGMA cache_size = -1000000", "PRAGMA synchronous = OFF", "PRAGMA journal_mode = OFF"],
    "postgresql": ["SET maintenance_work_mem = '1GB'", "SET enable_seqscan = on"],
}


def copy_corpus(source, target):
    with closing(Corpus(source)) as original, original.database.reading() as session, _loading(target, TABLES) as into:
        cursor = into.connection.cursor()
        for table in TABLES:
            into.execute(table.delete())
            with cursor.copy(f"COPY {table.name} FROM STDIN") as rows:
                for row in session.cursor.execute(f"SELECT * FROM {table.name}"):
                    rows.write_row(row)


def multiply_actors(location, copies):
    """A copy has its own IDs and login, and its original's profile, sets and history. It has no contributions."""
    changed = {
        **{name: f"{name} + n * :ids" for name in _INTERNAL_IDS},
        **{name: f"{name} || '-' || n" for name in ("login", "login_key", "node_id", "key")},
        "database_id": "database_id + n * 10000000000",
    }
    with _loading(location, _OF_ACTORS) as connection:
        _multiply(connection, _OF_ACTORS, copies, changed)
        connection.execute(schema.revisions.update().values(actors=schema.revisions.c.actors * copies))


def multiply_project_items(location, copies, span):
    """Each copy of an item lies a further step on in the span, which wraps around."""
    start, end = span
    moved = f"({start} + (occurred_at - {start} + n * {(end - start) // copies // SECOND * SECOND}) % {end - start})"
    months = [{"day": at // DAY, "month": int(f"{to_datetime(at):%Y%m}")} for at in range(start, end, DAY)]
    changed = {
        "id": "id + n * :ids",
        "thread": "thread + n * :ids",
        "node_id": "node_id || n",
        "occurred_at": moved,
        "month": f"(SELECT months.month FROM months WHERE day = {moved} / {DAY})",
    }
    with _loading(location, [project_items]) as connection:
        connection.execute(text("CREATE TEMPORARY TABLE months (day INTEGER PRIMARY KEY, month INTEGER)"))
        connection.execute(text("INSERT INTO months VALUES (:day, :month)"), months)
        _multiply(connection, [project_items], copies, changed)


def _multiply(connection, tables, copies, changed):
    """`changed` has SQL for the columns that differ in copy number `n`. No ID so far is above `:ids`."""
    ids = connection.scalar(schema.corpus.select().with_only_columns(schema.corpus.c.last_id))
    numbers = " UNION ALL ".join(f"SELECT CAST({n} AS BIGINT) AS n" for n in range(1, copies))
    for table in tables:
        columns = ", ".join(changed.get(name, f'"{name}"') for name in table.c.keys())  # noqa: SIM118
        copied = f"SELECT {columns} FROM ({numbers}) copies CROSS JOIN {table.name}"
        connection.execute(text(f"INSERT INTO {table.name} {copied}"), {"ids": ids})
    connection.execute(schema.corpus.update().values(last_id=ids * copies))
    connection.execute(schema.tallies.delete())
    for statement in COUNT_ALL:
        connection.exec_driver_sql(statement)


@contextmanager
def _loading(location, tables):
    """A connection on which the tables have no indexes but their keys. The others are built afterwards."""
    indexes = [index for table in tables for index in table.indexes]
    with closing(Corpus(location)) as corpus, corpus.database.engine.connect() as connection:
        for setting in _BULK_SETTINGS[connection.dialect.name]:
            connection.exec_driver_sql(setting).close()
        for index in indexes:
            index.drop(connection)
        yield connection
        for index in indexes:
            index.create(connection)
    Corpus(location).close()  # which gives SQLite its log back
