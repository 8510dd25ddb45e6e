"""Short forms for migrations. Released migrations depend on exactly what these make."""

from typing import Any

import sqlalchemy as sa
from alembic import op

_TYPES: dict[str, Any] = {
    "": sa.BigInteger().with_variant(sa.Integer, "sqlite"),
    "text": sa.Text().with_variant(sa.Text(collation="C"), "postgresql"),
    "bytes": sa.LargeBinary(),
}


def create_table(name: str, columns: str, *, key: str, clustered: bool = True) -> None:
    """A column is an integer, or `name:text` or `name:bytes`. A `?` after it allows null."""
    made: list[sa.Column[Any]] = []
    for spelled in columns.split():
        column, _, kind = spelled.removesuffix("?").partition(":")
        made.append(sa.Column(column, _TYPES[kind], nullable=spelled.endswith("?"), autoincrement=False))
    op.create_table(name, *made, sa.PrimaryKeyConstraint(*key.split()), sqlite_with_rowid=not clustered)


def create_index(table: str, name: str, columns: str, *, unique: bool = False, where: str | None = None) -> None:
    only = sa.text(where) if where else None
    op.create_index(f"{table}_{name}", table, columns.split(), unique=unique, sqlite_where=only, postgresql_where=only)
