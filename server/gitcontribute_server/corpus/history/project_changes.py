"""How projects' items differ between two snapshots, in the time that both had read whole."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import batched

from sqlalchemy import exists, select, union_all

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.history.ends import EARLIER, LATER, Ends
from gitcontribute_server.corpus.projects.coverage import covered_spans, last_reads
from gitcontribute_server.corpus.projects.items import ITEM_COLUMNS, Item, named_items
from gitcontribute_server.corpus.projects.schema import UNATTRIBUTED, project_items, project_spans
from gitcontribute_server.corpus.read import names
from gitcontribute_server.corpus.schema import is_closed
from gitcontribute_server.corpus.sql import Query, afterwards, number, unindexed
from gitcontribute_server.model import times

type _Sides = dict[str, Item]

_AT_ONCE = 200
_item, _span = project_items.c, project_spans.c
_was_covered = exists().where(
    _span.repository_id == unindexed(_item.repository_id),
    _span.start_at <= unindexed(_item.occurred_at),
    _span.end_at > unindexed(_item.occurred_at),
    _span.since <= EARLIER,
    _span.until > EARLIER,
    unindexed(_span.audience) != number("hidden"),
)
_COMPARED = select(_item.since, *ITEM_COLUMNS).where(
    unindexed(_item.audience) != number("hidden"),
    unindexed(_item.actor_id) != UNATTRIBUTED,
    afterwards(_was_covered.correlate(project_items)),
)
_AT_ONE_END = Query(
    union_all(
        _COMPARED.where(
            is_closed(project_items), _item.until > EARLIER, _item.until <= LATER, unindexed(_item.since) <= EARLIER
        ),
        _COMPARED.where(_item.since > EARLIER, _item.since <= LATER, unindexed(_item.until) > LATER),
    )
)


def project_changes(ends: Ends, actor_ids: Collection[int], first: int | None) -> Iterator[tuple[int, list[pb.Change]]]:
    """By actor, from the actor `first` on. Private repositories are left out where their names are hidden."""
    if ends.later.hides_private_names:
        ends = Ends(*(end.as_public() for end in ends))
    by_actor = _differences(ends)
    wanted = (each for each in by_actor if (not actor_ids or each in actor_ids) and each >= (first or 0))
    for ids in batched(sorted(wanted), _AT_ONCE, strict=False):
        changes = _changes(ends, [sides for actor_id in ids for sides in by_actor[actor_id]])
        for actor_id in ids:
            yield actor_id, [next(changes) for _ in by_actor[actor_id]]


def _any_side(sides: _Sides) -> Item:
    return next(iter(sides.values()))


def _differences(ends: Ends) -> dict[int, list[_Sides]]:
    """An item has two versions if its facts changed, and also if only its audience did."""
    earlier = ends.earlier.commit.revision
    versions: dict[tuple[int | str, ...], _Sides] = defaultdict(dict)
    for since, *row in ends.between(_AT_ONE_END):
        item = Item(*row)
        versions[item.identity()]["before" if since <= earlier else "after"] = item
    still_covered = covered_spans(ends.later, {_any_side(sides).repository_id for sides in versions.values()})
    by_actor = defaultdict(list)
    for _, sides in sorted(versions.items()):
        item = _any_side(sides)
        is_covered = times.within(item.occurred_at, still_covered[item.repository_id])
        if is_covered and sides.get("before") != sides.get("after"):
            by_actor[item.actor_id].append(sides)
    return by_actor


def _changes(ends: Ends, differences: list[_Sides]) -> Iterator[pb.Change]:
    items = [_any_side(sides) for sides in differences]
    actors = names.summaries(ends.later, (item.actor_id for item in items))
    reads = [last_reads(end, {item.repository_id for item in items}) for end in ends]
    named = {
        side: named_items(end, [sides[side] for sides in differences if side in sides])
        for side, end in zip(("before", "after"), ends, strict=True)
    }
    for item, sides in zip(items, differences, strict=True):
        change = pb.Change(kind=pb.CHANGE_KIND_CONTRIBUTION, actor=actors[item.actor_id])
        for side in sides:
            contribution = next(named[side])
            getattr(change, side).contribution.CopyFrom(contribution)
        is_private = contribution.repository.is_private
        change.authorization_scope = pb.AUTHORIZATION_SCOPE_VIEWER if is_private else pb.AUTHORIZATION_SCOPE_PUBLIC
        then, now = (read[item.repository_id].began_at for read in reads)
        change.between.CopyFrom(times.interval((then or times.NO_START, now or times.NO_END)))
        yield change
