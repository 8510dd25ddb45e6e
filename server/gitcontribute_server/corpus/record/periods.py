"""The period recorder: an interval's totals and calendar, and the items that it has a say over."""

from collections.abc import Iterable
from typing import Any

from gitcontribute_server.corpus.schema import (
    GLOBAL,
    PERIOD_TOTALS,
    day_versions,
    item_versions,
    period_versions,
    total_versions,
)
from gitcontribute_server.corpus.write import Record, Write
from gitcontribute_server.model import times
from gitcontribute_server.model.commit_days import counted_at
from gitcontribute_server.model.readings import Item, Reading, commit_key
from gitcontribute_server.model.times import Span


def record_period(write: Write, actor_id: int, organization_id: int, observation_id: int, reading: Reading) -> None:
    scope = {"actor_id": actor_id, "organization_id": organization_id}
    periods = write.current(period_versions, **scope)
    unseen = _record_items(write, scope, periods, reading)

    row = _period_row(observation_id, reading)
    where = {**scope, "start_at": row["start_at"], "end_at": row["end_at"]}
    same = [held for held in periods if _span(held) == _span(row)]
    if reading.period is None or any(_rank(held) > _rank(row) for held in same):
        return
    if row["possibly_private"] and any(held["complete"] and held["calendar_total"] for held in same):
        return  # an empty calendar is what a private profile shows, and says nothing against the one that was seen
    write.replace(period_versions, same, [{**scope, **row}])
    days = (
        {"date": day.date, "count": day.count, "level": day.level.value if day.HasField("level") else None}
        for day in reading.period.days
    )
    totals = (
        {"repository_id": total.repository.database_id, "kind": total.kind, "count": total.count}
        for total in reading.period.repositories
    )
    write.reconcile(day_versions, where, days)
    kept = (total for total in write.current(total_versions, **where) if total["repository_id"] in unseen)
    write.reconcile(total_versions, where, [*totals, *kept])


def covered_spans(write: Write, actor_id: int) -> list[Span]:
    return covered_by(write.current(period_versions, actor_id=actor_id, organization_id=GLOBAL))


def covered_by(periods: Iterable[Record]) -> list[Span]:
    return times.union((row["start_at"], row["covered_until"]) for row in periods if row["covered_until"] is not None)


def _span(period: Record) -> Span:
    return period["start_at"], period["end_at"]


def _rank(period: Record) -> tuple[int, int]:
    return period["complete"], period["sequence"]


def _period_row(observation_id: int, reading: Reading) -> dict[str, Any]:
    observation, period = reading.observation, reading.period
    start, end = times.span_of(observation.period)
    observed_at = times.micros(observation.observed_at)
    # Commits arrive up to a day late, so only what lies before yesterday has settled.
    settled = min(end, (observed_at // times.DAY - 1) * times.DAY)
    return {
        **{name: getattr(period, name).value if period and period.HasField(name) else None for name in PERIOD_TOTALS},  # type: ignore[arg-type]
        "start_at": start,
        "end_at": end,
        "observation_id": observation_id,
        "sequence": observation.observation_sequence,
        "observed_at": observed_at,
        "complete": int(observation.complete),
        "reason": observation.reason,
        "possibly_private": int(bool(period and period.possibly_private)),
        "hidden_reviews_at_most": period.hidden_reviews_at_most if period else 0,
        "lacks_own_private_work": int(bool(period and period.lacks_own_private_work)),
        "covered_until": settled if observation.complete and settled > start else None,
        "viewer": observation.viewer.value or None,
    }


def _record_items(write: Write, scope: Record, periods: list[dict[str, Any]], reading: Reading) -> set[int]:
    """Returns the repositories whose items stay although the read did not list them."""
    observation = reading.observation
    later = [period for period in periods if period["sequence"] > observation.observation_sequence]
    overruled = [_span(period) for period in later if period["complete"]]
    if not observation.complete:
        overruled += covered_by(periods)
    mine = times.without(times.span_of(observation.period), overruled)
    # Between partial reads, too, the later one has the last word on an item that both saw.
    settled = overruled if observation.complete else overruled + [_span(period) for period in later]

    held = {_key(row): row for row in write.current(item_versions, **scope)}
    seen = {item.key: _item_row(item) for item in reading.items}
    seen = {key: row for key, row in seen.items() if times.within(_counted_at(row), mine)}
    for key, row in seen.items():
        if before := held.get(key):
            if all(before[name] == value for name, value in row.items()) or times.within(_counted_at(before), settled):
                continue
            write.close(item_versions, before)
        write.dated(row["occurred_at"])
        write.add(item_versions, {**scope, **row, "id": write.new_id()})

    if not observation.complete or (reading.period and reading.period.possibly_private):
        return set()
    absent = {key for key, row in held.items() if key not in seen and times.within(_counted_at(row), mine)}
    # No scope or viewer proves that a read could see into a repository. Only its naming that one does.
    unseen = {held[key]["repository_id"] for key in absent} - {each.database_id for each in reading.repositories}
    absent = {key for key in absent if held[key]["repository_id"] not in unseen}
    latest_reviews = _latest_reviews([*seen.values(), *(row for key, row in held.items() if key not in absent)])
    for row in (held[key] for key in absent):
        # GitHub shows only the latest review of a pull request, so an earlier one is hidden, not gone.
        if row["occurred_at"] >= latest_reviews.get(row["pull_request"], times.NO_START):
            write.close(item_versions, row)
    return unseen


def _counted_at(item: Record) -> int:
    return counted_at(item["kind"], item["occurred_at"])


def _latest_reviews(rows: list[dict[str, Any]]) -> dict[str, int]:
    reviews = sorted((row["occurred_at"], row["pull_request"]) for row in rows if row["pull_request"])
    return {pull_request: occurred_at for occurred_at, pull_request in reviews}


def _key(row: Record) -> str:
    return row["target_node_id"] or commit_key(row["repository_id"], row["occurred_at"] // times.SECOND)


def _item_row(item: Item) -> dict[str, Any]:
    facts = item.facts
    occurred_at = times.micros(facts.occurred_at)
    moment = times.to_datetime(occurred_at)
    return {
        "occurred_at": occurred_at,
        "month": moment.year * 100 + moment.month,
        "kind": facts.kind,
        "repository_id": item.repository_id,
        "count": facts.count,
        "restricted": int(facts.restricted),
        "target_node_id": facts.target_node_id.value or None,
        "target_url": facts.target_url.value or None,
        "pull_request": item.pull_request,
        "pull_request_opened_at": item.pull_request_opened_at,
        "facts": facts.SerializeToString(),
    }
