"""Core statements, compiled once and run on the driver's own cursor.

A read is several small queries, and SQLAlchemy's work for each execution costs more than the query itself. The schema
holds only integers, text and bytes, so no value needs converting on the way.
"""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from sqlalchemy import (
    ARRAY,
    BigInteger,
    BindParameter,
    ClauseElement,
    ColumnElement,
    Dialect,
    FromClause,
    Join,
    Select,
    Table,
    Text,
    bindparam,
    func,
    select,
    true,
)
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

Row = tuple[Any, ...]


def number(name: str) -> BindParameter[Any]:
    return bindparam(name, None, type_=BigInteger)


def string(name: str) -> BindParameter[Any]:
    return bindparam(name, None, type_=Text)


class _OneOf(FunctionElement[bool]):
    inherit_cache: ClassVar[bool] = True  # type: ignore[misc]


class _Unindexed(FunctionElement[Any]):
    inherit_cache: ClassVar[bool] = True  # type: ignore[misc]


class _Afterwards(FunctionElement[bool]):
    inherit_cache: ClassVar[bool] = True  # type: ignore[misc]


class _Among(FunctionElement[bool]):
    inherit_cache: ClassVar[bool] = True  # type: ignore[misc]


class _JoinInOrder(Join):
    inherit_cache: ClassVar[bool] = True  # type: ignore[misc]


def join_in_order(outer: FromClause, inner: FromClause) -> Join:
    """SQLite has no statistics, and might otherwise search all of `outer` again for each row of `inner`."""
    return _JoinInOrder(outer, inner, true())


def one_of(column: ColumnElement[Any], name: str) -> ColumnElement[bool]:
    """`column IN` the list that is passed as `name`: one statement, whatever the list's length."""
    return _OneOf(column, list_for(column, name))


def among(column: ColumnElement[Any], candidates: Select[Any]) -> ColumnElement[bool]:
    """`column IN` a subquery that runs first, and whose rows are then looked up."""
    return _Among(column, candidates.scalar_subquery())


def distinct_values(column: ColumnElement[Any], *where: ColumnElement[bool], above: Any) -> Select[Any]:
    """For an indexed column with few values: this steps through the index from each to the next."""
    first = select(func.min(column).label("value")).where(*where, column > above).correlate(None)
    found = first.cte(recursive=True)
    following = select(func.min(column)).where(*where, column > found.c.value).correlate(found).scalar_subquery()
    found = found.union_all(select(following).where(found.c.value.is_not(None)))
    return select(found.c.value).where(found.c.value.is_not(None))


def list_for(column: ColumnElement[Any], name: str) -> BindParameter[Any]:
    return bindparam(name, None, type_=ARRAY(column.type))


def unindexed(column: ColumnElement[Any]) -> ColumnElement[Any]:
    """The column, hidden from the planner, so that another index leads the query."""
    hidden = _Unindexed(column)
    hidden.type = column.type
    return hidden


def afterwards(condition: ColumnElement[bool]) -> ColumnElement[bool]:
    """The condition as a test of each row that is found. PostgreSQL would plan around its guess of how few pass."""
    return _Afterwards(condition)


@compiles(_JoinInOrder)
def _compile_join_in_order(element: _JoinInOrder, compiler: SQLCompiler, **options: Any) -> str:
    return " CROSS JOIN ".join(compiler.process(side, **options) for side in (element.left, element.right))


@compiles(_OneOf)
def _compile_one_of(element: _OneOf, compiler: SQLCompiler, **options: Any) -> str:
    column, values = (compiler.process(clause, **options) for clause in element.clauses)
    if compiler.dialect.name == "sqlite":
        return f"({column} IN (SELECT value FROM json_each({values})))"
    return f"({column} = ANY({values}))"


@compiles(_Among)
def _compile_among(element: _Among, compiler: SQLCompiler, **options: Any) -> str:
    column, rows = (compiler.process(clause, **options) for clause in element.clauses)
    return f"({column} IN {rows})" if compiler.dialect.name == "sqlite" else f"({column} = ANY(ARRAY{rows}))"


@compiles(_Unindexed)
def _compile_unindexed(element: _Unindexed, compiler: SQLCompiler, **options: Any) -> str:
    column = compiler.process(element.clauses, **options)
    return f"(+{column})" if compiler.dialect.name == "sqlite" else f"COALESCE({column})"


@compiles(_Afterwards)
def _compile_afterwards(element: _Afterwards, compiler: SQLCompiler, **options: Any) -> str:
    condition = compiler.process(element.clauses, **options)
    return f"({condition})" if compiler.dialect.name == "sqlite" else f"COALESCE({condition}, false)"


class Query:
    """A statement that is built once, at import or in a cached function. PostgreSQL may be given its own."""

    def __init__(self, statement: ClauseElement, *, postgresql: ClauseElement | None = None) -> None:
        self._statements = {"sqlite": statement, "postgresql": statement if postgresql is None else postgresql}
        self._compiled: dict[str, tuple[str, dict[str, Any]]] = {}

    def compiled(self, dialect: Dialect) -> tuple[str, dict[str, Any]]:
        """Its SQL, and the constants that it binds."""
        if dialect.name not in self._compiled:
            statement = self._statements[dialect.name]
            compiled = statement.compile(dialect=dialect, compile_kwargs={"render_postcompile": True})
            assert isinstance(compiled, SQLCompiler)
            constants = compiled.construct_params(_check=False) or {}
            # Given a bare parameter as its limit, SQLite plans the statement anew for each execution.
            sql = re.sub(r"\bLIMIT :\w+", r"\g<0> + 0", str(compiled))
            self._compiled[dialect.name] = sql, {k: v for k, v in constants.items() if v is not None}
        return self._compiled[dialect.name]


def _array(values: list[Any]) -> Any:
    """For PostgreSQL. The driver takes longer to spell a list of numbers than the database takes to look them up."""
    return f"{{{json.dumps(values)[1:-1]}}}" if values and type(values[0]) is int else values


class Session:
    """One transaction. `ambient` values are bound in every query that names them."""

    def __init__(self, cursor: Any, dialect: Dialect) -> None:
        self.cursor = cursor
        self.dialect = dialect
        self.ambient: dict[str, Any] = {}

    def run(self, query: Query, /, **values: Any) -> Any:
        sql, constants = query.compiled(self.dialect)
        as_list = json.dumps if self.dialect.name == "sqlite" else _array
        values = {name: as_list(value) if type(value) is list else value for name, value in values.items()}
        return self.cursor.execute(sql, {**constants, **self.ambient, **values})

    def rows(self, query: Query, /, **values: Any) -> list[Row]:
        rows: list[Row] = self.run(query, **values).fetchall()
        return rows

    def records(self, query: Query, /, **values: Any) -> list[dict[str, Any]]:
        rows = self.rows(query, **values)
        names = [column[0] for column in self.cursor.description]
        return [dict(zip(names, row, strict=True)) for row in rows]

    def scalar(self, query: Query, /, **values: Any) -> Any:
        rows = self.rows(query, **values)
        return rows[0][0] if rows else None

    def run_many(self, query: Query, rows: Sequence[Mapping[str, Any]], **shared: Any) -> None:
        if rows:
            sql, constants = query.compiled(self.dialect)
            self.cursor.executemany(sql, ({**constants, **self.ambient, **row, **shared} for row in rows))

    def insert(self, table: Table, rows: Sequence[Mapping[str, Any]], **shared: Any) -> None:
        """The columns that the rows lack take ambient values, and `shared` values overrule the rows' own."""
        if not rows:
            return
        names, fixed = table.c.keys(), {**self.ambient, **shared}
        own = [name for name in names if name in rows[0] and name not in shared]
        others = {name: fixed[name] for name in names if name not in own}
        quote, tail = self.dialect.identifier_preparer.quote, tuple(others.values())
        target = f"{quote(table.name)} ({', '.join(map(quote, [*own, *others]))})"
        values = ((*map(row.__getitem__, own), *tail) for row in rows)
        if self.dialect.name == "sqlite":
            self.cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join('?' * len(names))})", values)
        else:
            with self.cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for value in values:
                    copy.write_row(value)
