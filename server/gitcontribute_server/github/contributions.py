"""Reads a period of contributions whole: in windows that GitHub can answer, trimmed to the exact instants."""

import asyncio
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from datetime import date, timedelta
from itertools import count

from gitcontribute import v1 as pb
from gitcontribute_server.github.access import Access
from gitcontribute_server.github.reader import Account, Bounds, ReadingDraft
from gitcontribute_server.github.windows import COMMIT, Cursors, Window, WindowRead
from gitcontribute_server.model import payloads, times
from gitcontribute_server.model.commit_days import counted_at
from gitcontribute_server.model.readings import Item
from gitcontribute_server.model.shortfalls import CountMismatch, Forbidden, Glitch, Gone, Shortfall, TooHeavy
from gitcontribute_server.model.times import Span

_MAX_DAYS = 366
_HEAVY_COST = 3000
"""What a part of a window that proved too heavy is guessed to cost, so that it gets a query nearly to itself."""


async def by_graphql(
    account: Account, read: ReadingDraft, span: Span, organization_node_id: str | None, bounds: Bounds, access: Access
) -> None:
    first, last = (times.to_datetime(instant).date() for instant in (span[0], span[1] - 1))
    whole = Window(first, last, organization_node_id)
    # GitHub files an item under its local date, which can be the day before or after its UTC date.
    margins = [Window(day, day, organization_node_id, True) for day in (first - timedelta(1), last + timedelta(1))]
    windows = [*whole.split(1 + (whole.days > _MAX_DAYS), whole.contributions_per_day), *margins]
    reader = _Windows(account, bounds)
    parts = await reader.read_all(windows)
    for part in parts:
        if part.shortfall:
            read.fall_short(part.shortfall)
    inner = [part for part in parts if not part.window.is_margin]
    if not any(part.tick for part in inner):
        return

    reading = read.begin(min(part.tick for part in parts if part.tick))
    items = {key: item for part in parts for key, item in part.items.items()}
    earlier, still_hidden = await _uncover_reviews(reader, inner, items, span)
    items |= {key: item for part in earlier for key, item in part.items.items()}
    reading.items = [item for item in items.values() if span[0] <= _counted_at(item) < span[1]]
    if len(reading.items) > bounds.max_items:
        del reading.items[bounds.max_items :]
        read.fall_short(bounds.too_many_items)
    reading.repositories = [repository for part in parts + earlier for repository in part.repositories.values()]
    today = times.to_datetime(times.micros(reading.observation.observed_at)).date()
    reading.period = _period(inner, str(today))
    reading.period.hidden_reviews_at_most = still_hidden
    is_own = (access.viewer or "").lower() == (await account.identify()).login.lower()
    reading.period.lacks_own_private_work = is_own and not _sees_private_work(access.scopes)
    if all(part.totals for part in parts):
        margin_totals = (part.totals for part in parts if part.window.is_margin)
        reading.period.restricted_in_margins.value = sum(totals["restricted_count"] for totals in margin_totals)
    if not read.shortfall and not any(total for part in parts for total in part.totals.values()):
        # A private profile is empty throughout. Any activity in the whole year, anywhere, rules that out.
        year_end = min(today, date(last.year, 12, 31))
        year = Window(year_end - timedelta(364), year_end, None)
        is_whole_year = not organization_node_id and whole.days >= year.days
        reading.period.possibly_private = is_whole_year or not await reader.shows_activity(year)
    reading.payload = payloads.serialized(
        [{"from": str(part.window.first), "to": str(part.window.last), "pages": part.pages} for part in parts + earlier]
    )


def _counted_at(item: Item) -> int:
    return counted_at(item.facts.kind, times.micros(item.facts.occurred_at))


def _sees_private_work(scopes: frozenset[str] | None) -> bool:
    """Restricted work is what the token's holder may not see, so what only the token may not is in no count."""
    return scopes is not None and "repo" in scopes and not scopes.isdisjoint({"read:user", "user"})


async def _uncover_reviews(
    reader: _Windows, parts: list[WindowRead], items: dict[str, Item], span: Span
) -> tuple[list[WindowRead], int]:
    """GitHub shows only a pull request's latest review, and may file one from just past the period's end within it.

    So the reviews are read again with a day less, and then two. Returns those reads, and how many pull requests may
    still have a review in the period that does not show.
    """

    def suspects(reviews: Iterable[Item]) -> set[str | None]:
        late = (item for item in reviews if item.pull_request and _counted_at(item) >= span[1])
        return {item.pull_request for item in late if (item.pull_request_opened_at or 0) < span[1]}

    def found(reviews: Iterable[Item]) -> set[str | None]:
        return {item.pull_request for item in reviews if span[0] <= _counted_at(item) < span[1]}

    hidden = suspects(items.values()) - found(items.values())
    again: list[WindowRead] = []
    for part in parts:
        latest = [part]
        for days_less in range(1, min(3, part.window.days)):
            if hidden.isdisjoint(suspects(item for each in latest for item in each.items.values())):
                break
            shorter = replace(
                part.window, last=part.window.last - timedelta(days_less), is_margin=True, reviews_only=True
            )
            latest = await reader.read_all([shorter])
            again += latest
            hidden -= found(item for each in latest for item in each.items.values())
    return again, len(hidden)


class _Windows:
    def __init__(self, account: Account, bounds: Bounds) -> None:
        self._account = account
        self._bounds = bounds
        self._pages_read = count()
        self._kept: list[WindowRead] = []

    async def read_all(self, windows: list[Window]) -> list[WindowRead]:
        """In the order of the windows, with those that had to be split replaced by their parts."""
        outcomes = await asyncio.gather(*map(self._read, windows), return_exceptions=True)
        parts = []
        for outcome in outcomes:
            if isinstance(outcome, BaseException):
                raise outcome
            parts += outcome
        return parts

    async def shows_activity(self, window: Window) -> bool:
        """False also where GitHub does not say."""
        try:
            self._bounds.check_pages(next(self._pages_read))
            answer = await self._account.select(window.calendar_total())
            return bool(
                payloads.count(answer.fields, "contributionsCollection.contributionCalendar.totalContributions")
            )
        except Shortfall:
            return False

    async def _read(self, window: Window, *, again_if_moved: bool = True) -> list[WindowRead]:
        part = WindowRead(window)
        self._kept.append(part)
        try:
            await self._page_through(part)
        except Gone:
            raise
        except Shortfall as shortfall:
            is_heavy = isinstance(shortfall, TooHeavy) or (isinstance(shortfall, Glitch) and shortfall.maybe_too_heavy)
            if is_heavy and window.days > 1:
                return await self._instead_of(part, window.split(2, 2 * _HEAVY_COST / window.days))
            part.fall_short(shortfall)
            return [part]
        if part.is_capped and window.days > 1:
            per_day = part.totals["calendar_total"] / window.days
            return await self._instead_of(part, window.split(max(2, part.commit_repositories // 40), per_day))
        part.check_totals()
        if isinstance(part.shortfall, CountMismatch) and len(part.pages) > 1 and again_if_moved:
            self._kept.remove(part)
            return await self._read(window, again_if_moved=False)
        return [part]

    async def _instead_of(self, part: WindowRead, windows: list[Window]) -> list[WindowRead]:
        self._kept.remove(part)
        parts = await self.read_all(windows)
        if part.tick and not any(each.tick for each in parts):  # what it saw is better than nothing
            part.fall_short(parts[0].shortfall or TooHeavy())
            return [part]
        return parts

    async def _page_through(self, part: WindowRead) -> None:
        window = part.window
        cursors: Cursors = dict.fromkeys(window.kinds)
        while cursors and not (part.is_capped and window.days > 1):
            if sum(len(kept.items) for kept in self._kept if not kept.window.is_margin) > self._bounds.max_items:
                raise self._bounds.too_many_items
            self._bounds.check_pages(next(self._pages_read))
            selection = window.selection(cursors, with_calendar=not part.pages and not window.is_margin)
            try:
                cursors = part.add(await self._account.select(selection), cursors)
            except Forbidden as forbidden:
                # One guarded repository among the commits nulls the whole account. The other lists only get holes.
                if COMMIT not in cursors:
                    raise
                part.fall_short(forbidden)
                if window.has_guarded_commits:
                    cursors = {kind: cursor for kind, cursor in cursors.items() if kind != COMMIT}
                window = replace(window, has_guarded_commits=True)


def _period(parts: list[WindowRead], today: str) -> pb.ContributionPeriod:
    """GitHub's own figures for the dates of the period, without the margins."""
    period = pb.ContributionPeriod(days=[day for part in parts for day in part.days if day.date <= today])
    if len(parts) > 1:  # a level is relative to its window
        for day in period.days:
            day.ClearField("level")
    if all(part.totals for part in parts):
        for name in parts[0].totals:
            getattr(period, name).value = sum(part.totals[name] for part in parts)
    if not any(part.shortfall for part in parts):
        totals: Counter[tuple[int, pb.ContributionKind.ValueType]] = Counter()
        for item in (item for part in parts for item in part.items.values()):
            totals[item.repository_id, item.facts.kind] += item.facts.count
        for (repository_id, kind), total in totals.items():
            period.repositories.add(repository=pb.Repository(database_id=repository_id), kind=kind, count=total)
    return period
