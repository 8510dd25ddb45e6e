"""Where on PostgreSQL the queue's tables go, given the rights of the database's user."""

from gitcontribute import StorageUnavailableError
from gitcontribute_server.corpus.database import Database

_OWN_SCHEMA = "dbos"
_FACTS = f"""
    SELECT current_schema(),
        (SELECT schemaname FROM pg_tables WHERE tablename = 'dbos_migrations'
            AND schemaname IN ('{_OWN_SCHEMA}', current_schema()) ORDER BY schemaname = current_schema() LIMIT 1),
        coalesce(
            has_schema_privilege(to_regnamespace('{_OWN_SCHEMA}')::oid, 'CREATE'),
            has_database_privilege(current_database(), 'CREATE')),
        has_schema_privilege(current_schema(), 'CREATE')"""


def queue_schema(database: Database) -> str:
    """The one that has them; else one of their own; else the corpus's. Raises if this user can have no queue."""
    if database.path:
        return _OWN_SCHEMA
    with database.outside_transaction() as session:
        corpus_schema, existing, may_have_own, may_share = session.cursor.execute(_FACTS).fetchone()
        if existing:
            session.cursor.execute(f'SELECT FROM "{existing}".dbos_migrations')  # raises if it is another user's
    if not (existing or may_have_own or may_share):
        raise StorageUnavailableError(
            f"Jobs need tables of their own in {database.name}. Grant its user CREATE on the schema {corpus_schema}."
        )
    return str(existing or (_OWN_SCHEMA if may_have_own else corpus_schema))
