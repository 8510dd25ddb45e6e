"""How a table of the corpus is declared."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Column,
    ColumnElement,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    PrimaryKeyConstraint,
    Table,
    Text,
    event,
)

metadata = MetaData()
_INTEGER = BigInteger().with_variant(Integer, "sqlite")
_TEXT = Text().with_variant(Text(collation="C"), "postgresql")  # both stores sort alike


def integers(*names: str, nullable: bool = False) -> list[Column[Any]]:
    return [Column(name, _INTEGER, nullable=nullable, autoincrement=False) for name in names]


def texts(*names: str, nullable: bool = False) -> list[Column[Any]]:
    return [Column(name, _TEXT, nullable=nullable) for name in names]


def blob(name: str) -> Column[Any]:
    return Column(name, LargeBinary, nullable=False)


def plain_table(name: str, *columns: Column[Any], key: str, clustered: bool = True) -> Table:
    """`clustered` stores the rows in their key's order on SQLite, which suits all but wide rows."""
    names = key.split()
    # The key goes first: otherwise SQLite 3.40's integrity check reports nulls in a clustered table that has none.
    ordered = sorted(columns, key=lambda column: names.index(column.name) if column.name in names else len(names))
    return Table(name, metadata, *ordered, PrimaryKeyConstraint(*names), sqlite_with_rowid=not clustered)


def versioned_table(name: str, *columns: Column[Any], key: str, clustered: bool = True) -> Table:
    """A table whose rows hold from revision `since` until just before revision `until`."""
    return plain_table(name, *columns, *integers("since", "until"), key=key, clustered=clustered)


def snapshot_index(table: Table, name: str, columns: str) -> None:
    """An index that ends with the columns of `at_snapshot`, so that it answers for any revision on its own."""
    names = dict.fromkeys([*columns.split(), *(tail for tail in ("until", "since", "audience") if tail in table.c)])
    Index(f"{table.name}_by_{name}", *(table.c[column] for column in names))


def partial_index(table: Table, name: str, columns: str, where: ColumnElement[bool]) -> None:
    index = Index(f"{table.name}_{name}", *table.c[tuple(dict.fromkeys(columns.split()))], sqlite_where=where)

    @event.listens_for(index, "before_create")
    def on_postgresql_too(*_: object, **__: object) -> None:
        """Saying so at once would load PostgreSQL's dialect, which is a tenth of a short command's time."""
        index.dialect_options["postgresql"]["where"] = where
