"""How contributions differ between two snapshots, in the time that both had read whole."""

from collections import defaultdict
from collections.abc import Iterator

from sqlalchemy import and_, select

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.history.ends import EARLIER, LATER, Ends, WholeRead, at_one_end, provenance
from gitcontribute_server.corpus.read import names
from gitcontribute_server.corpus.read.contributions import ITEM_COLUMNS, named_items
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import GLOBAL, at_snapshot, item_versions, observations, period_versions
from gitcontribute_server.corpus.sql import Query, Row, afterwards, one_of
from gitcontribute_server.model.commit_days import counted_at
from gitcontribute_server.model.readings import commit_key
from gitcontribute_server.model.times import SECOND

_item, _period, _observation = item_versions.c, period_versions.c, observations.c
_AT_ONE_END = and_(_item.organization_id == GLOBAL, at_one_end(item_versions))
_READ_AGAIN = select(_period.actor_id).where(_period.since > EARLIER, _period.since <= LATER)
WITH_OTHER_ITEMS = select(_item.actor_id).where(_item.actor_id.in_(_READ_AGAIN), _AT_ONE_END)

_READ_BETWEEN = Query(
    select(_period.actor_id).where(one_of(_period.actor_id, "ids"), afterwards(at_one_end(period_versions))).distinct()
)
_ITEMS = Query(
    select(*ITEM_COLUMNS, *_item["since", "occurred_at", "target_node_id", "kind", "count"]).where(
        one_of(_item.actor_id, "ids"), _AT_ONE_END
    )
)
_PERIODS = Query(
    select(
        *_period["actor_id", "start_at", "end_at", "covered_until", "possibly_private"],
        *_observation["scope", "grant_key", "observed_at"],
    )
    .join(observations, and_(_observation.actor_id == _period.actor_id, _observation.id == _period.observation_id))
    .where(one_of(_period.actor_id, "ids"), _period.organization_id == GLOBAL, at_snapshot(period_versions))
    .where(_period.complete == 1)
    .order_by(_period.sequence.desc())
)


class _Periods:
    """Some actors' complete periods at one snapshot."""

    def __init__(self, view: View, ids: list[int]) -> None:
        self.of: dict[int, list[Row]] = defaultdict(list)
        for row in view.rows(_PERIODS, ids=ids):
            self.of[row[0]].append(row[1:])

    def read_of(self, actor_id: int, instant: int) -> WholeRead | None:
        """The read that has the last word on an instant, if that had settled by then."""
        for start, end, covered_until, _, *read in self.of[actor_id]:
            if start <= instant < end:
                return WholeRead(*read) if instant < (covered_until or start) else None
        return None

    def may_be_private(self, actor_id: int, instant: int) -> bool:
        """Whether that read was wholly empty, as a private profile is to all but its owner."""
        return next(bool(is_empty) for start, end, _, is_empty, *_ in self.of[actor_id] if start <= instant < end)


def contribution_changes(ends: Ends, ids: list[int]) -> Iterator[tuple[int, pb.Change]]:
    """Each with its actor's ID, in the order of time."""
    ids = [actor_id for (actor_id,) in ends.between(_READ_BETWEEN, ids=ids)]
    if not ids:
        return iter(())
    then = _Periods(ends.earlier, ids)
    now = _Periods(ends.later, list(then.of))
    earlier = ends.earlier.commit.revision
    versions: dict[Row, dict[str, Row]] = defaultdict(dict)
    for row in ends.between(_ITEMS, ids=list(now.of)):
        actor_id, repository_id, _, since, occurred_at, target, *_ = row
        key = actor_id, target or commit_key(repository_id, occurred_at // SECOND)
        versions[key]["before" if since <= earlier else "after"] = row

    repositories = names.repositories(ends.later, (row[1] for sides in versions.values() for row in sides.values()))
    found = []
    for (actor_id, key), sides in versions.items():
        if len(sides) == 2 and sides["before"][-1] == sides["after"][-1]:
            continue  # only its URL moved, with a name
        occurred_at = max(counted_at(row[-2], row[4]) for row in sides.values())
        first, second = then.read_of(actor_id, occurred_at), now.read_of(actor_id, occurred_at)
        if not (first and second):
            continue
        # A read removes or recounts only what it could see. But what it adds, another token may have been blind to.
        if first.grant != second.grant and "before" not in sides:
            is_private = repositories[sides["after"][1]].is_private
            if is_private or then.may_be_private(actor_id, occurred_at):
                continue
        change = pb.Change(kind=pb.CHANGE_KIND_CONTRIBUTION, facet=pb.FACET_CONTRIBUTIONS, **provenance(first, second))
        found.append((actor_id, occurred_at, key, change))
    for side, view in zip(("before", "after"), ends, strict=True):
        rows = [
            (change, row[:3]) for actor_id, _, key, change in found if (row := versions[actor_id, key].get(side, ()))
        ]
        for (change, _), item in zip(rows, named_items(view, [row for _, row in rows]), strict=True):
            getattr(change, side).contribution.MergeFromString(item)
    return ((actor_id, change) for actor_id, _, _, change in sorted(found, key=lambda each: each[:3]))
