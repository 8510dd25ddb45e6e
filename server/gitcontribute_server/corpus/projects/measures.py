"""What a rule's tests measure of project items, beyond a plain sum."""

from functools import lru_cache
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, func, literal_column, or_, select

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.projects.schema import project_items
from gitcontribute_server.corpus.projects.selection import ProjectSelection
from gitcontribute_server.corpus.read.item_selection import Matching
from gitcontribute_server.corpus.read.paging import bounded
from gitcontribute_server.corpus.schema import actor_ids
from gitcontribute_server.corpus.sql import Query, Row, one_of, unindexed

_item = project_items.c
_THREAD_KINDS = [pb.CONTRIBUTION_KIND_ISSUE, pb.CONTRIBUTION_KIND_PULL_REQUEST]


class _Shape(NamedTuple):
    matching: Matching
    measure: pb.RuleMeasure.ValueType
    has_states: bool

    @property
    def amount(self) -> ColumnElement[Any]:
        return func.coalesce(_item.commits, 0) if self.measure == pb.RULE_MEASURE_COMMITS else literal_column("1")

    def where(self) -> list[ColumnElement[bool]]:
        where = self.matching.every_match()
        if self.has_states:
            is_review = unindexed(_item.kind) == pb.CONTRIBUTION_KIND_PULL_REQUEST_REVIEW
            where.append(or_(~is_review, one_of(_item.state, "states")))
        if self.measure == pb.RULE_MEASURE_THREADS:
            where.append(_item.thread_kind.in_(_THREAD_KINDS))
        return where


def measured(asked: ProjectSelection, test: pb.RuleTest) -> list[Row]:
    """Each row is an actor's ID and a count. Where the test needs them apart, an actor has one for each repository."""
    by_repository = bool(test.in_repositories) or test.measure == pb.RULE_MEASURE_THREADS
    query = _measure(_Shape(asked.matching, test.measure, bool(test.states)), by_repository)
    return asked.view.rows(query, **asked.values, states=list(test.states))


def items_of(asked: ProjectSelection, test: pb.RuleTest, actor_id: int) -> list[Row]:
    """Each row is an item's ID, repository, time, month, amount and thread. The selection must name actors."""
    query = _items(_Shape(_led_by_actor(asked.matching), test.measure, bool(test.states)))
    return asked.view.rows(query, **asked.values | {"actors": [actor_id]}, states=list(test.states))


def latest_times(asked: ProjectSelection) -> dict[int, int]:
    """When the latest item happened, for each of the selection's actors who has one."""
    rows = asked.view.rows(_latest(_led_by_actor(asked.matching)), **asked.values)
    return {actor_id: occurred_at for actor_id, occurred_at in rows if occurred_at is not None}


def _led_by_actor(matching: Matching) -> Matching:
    return matching._replace(leader=matching.items.actors)


@lru_cache(128)
def _measure(shape: _Shape, by_repository: bool) -> Query:
    count = func.count(_item.thread.distinct()) if shape.measure == pb.RULE_MEASURE_THREADS else func.sum(shape.amount)
    is_in_order = shape.matching.leader is shape.matching.items.actors  # then its index gives the groups unsorted
    actor = _item.actor_id if is_in_order else unindexed(_item.actor_id)
    keys = [actor, *([unindexed(_item.repository_id)] if by_repository else [])]
    return Query(select(actor, count).where(*shape.where()).group_by(*keys))


@lru_cache(128)
def _items(shape: _Shape) -> Query:
    columns = *_item["id", "repository_id", "occurred_at", "month"], shape.amount, _item.thread
    return Query(select(*columns).where(*shape.where()))


@lru_cache(32)
def _latest(matching: Matching) -> Query:
    """Reads each actor's index from its end, and so only one item of most."""
    own = select(_item.occurred_at).where(_item.actor_id == actor_ids.c.id, *matching.beside_leader())
    own = own.where(*bounded(_item.occurred_at, resumed=False, descending=True))
    latest = own.order_by(_item.occurred_at.desc()).limit(1).correlate(actor_ids).scalar_subquery()
    return Query(select(actor_ids.c.id, latest).where(one_of(actor_ids.c.id, "actors")))
