"""Contributions are whole, counted once, and honest about gaps."""

import json
import random
import zlib
from datetime import UTC, date, datetime, timedelta

import pytest

from gitcontribute import InvalidIntervalError, OrganizationNotFoundError
from support.reading import YEAR_2025, between, coverage, only, slow_read, utc, verdict

MARCH = between("2025-03-01", "2025-04-01")


@pytest.fixture
def ada(hub):
    return hub.add_user("ada")


@pytest.fixture
def tool(hub):
    return hub.add_repository(hub.add_organization("guild"), "tool")


def sync(client, period, **options):
    return client.github.sync_user_contributions(["ada"], **period, **options)


def stored(client, **filters):
    items = client.corpus.search_contributions(["ada"], page_size=1000, **filters)
    return sorted((item.occurred_at, item.kind, item.repository.database_id, item.count) for item in items)


def true(contributions, start=None, end=None):
    inside = (c for c in contributions if start is None or start <= c.occurred_at < end)
    return sorted((c.occurred_at, c.kind, c.repository.id, c.count) for c in inside)


def gaps(client, **window):
    return [(gap.start, gap.end) for gap in client.corpus.search_contributions(["ada"], **window).coverage[0].gaps]


def period(client, **filters):
    [found] = client.corpus.list_contribution_periods("ada", **filters).items
    return found


def test_a_period_has_items_totals_a_calendar_and_restricted_work_as_a_number(hub, client, ada, tool):
    hub.contribute(ada, "commit", tool, "2025-03-02", 4)
    made = [
        hub.contribute(ada, kind, tool, f"2025-03-0{day}T12:00")
        for day, kind in enumerate(["issue", "pull_request", "pull_request_review", "repository"], 3)
    ]
    ada.restricted[date(2025, 3, 9)] = 7
    hub.contribute(ada, "issue", tool, "2025-04-01T12:00")  # in the margin

    assert verdict(sync(client, MARCH)) == ("complete", None)

    commits, *others = client.corpus.search_contributions(order="ascending")
    assert (commits.count, commits.target_node_id, commits.source) == (4, None, "github_profile")
    assert [(i.kind, i.target_node_id, i.target_url, i.restricted) for i in others] == [
        (c.kind, c.node_id, c.url, False) for c in made
    ]
    march = period(client)
    assert (march.total_commits, march.total_issues, march.restricted_count, march.calendar_total) == (4, 1, 7, 15)
    assert (march.authorization_scope, march.viewer, march.covered_until) == ("viewer", "sandbox-viewer", MARCH["end"])
    assert [(day.date, day.count, day.level) for day in march.days][7:9] == [("2025-03-08", 0, 0), ("2025-03-09", 7, 4)]
    assert (len(march.days), march.repositories[0].repository.full_name) == (31, "guild/tool")


@pytest.mark.parametrize("utc_offset", [-11, 13])
def test_twelve_months_cover_the_year_with_nothing_lost_or_doubled(hub, client, ada, tool, utc_offset):
    ada.utc_offset = utc_offset
    starts = [utc(f"2024-{month:02}-01") for month in range(1, 13)] + [utc("2025-01-01")]
    for start in starts:
        for hours in (-13.5, -12.5, -0.5, 0, 0.5, 10.5, 11.5):
            hub.contribute(ada, "pull_request", tool, start + timedelta(hours=hours))
        hub.contribute(ada, "commit", tool, start)

    for n in random.Random(1).sample(range(12), 12):
        sync(client, {"start": starts[n], "end": starts[n + 1]})

    assert stored(client) == true(ada.contributions, starts[0], starts[-1])
    assert gaps(client, start=starts[0], end=starts[-1]) == []
    assert gaps(client) == [(None, starts[0]), (starts[-1], None)]
    assert [(span.start, span.end) for span in coverage(client, "ada", "contributions").covered] == [
        (starts[0], starts[-1])
    ]


def test_a_leap_year_from_mid_day_touches_367_dates(hub, client, ada, tool):
    year = between("2024-01-15T12:00", "2025-01-15T12:00")
    for at in ("2024-01-15T11:59", "2024-01-15T12:00", "2025-01-15T11:59", "2025-01-15T12:00"):
        hub.contribute(ada, "issue", tool, at)

    assert verdict(sync(client, year)) == ("complete", None)
    assert stored(client) == true(ada.contributions[1:3])


@pytest.mark.parametrize("resource_limit", [None, 300])
def test_a_heavy_year_is_read_whole(hub, client, ada, tool, resource_limit):
    hub.resource_limit = resource_limit
    for n in range(250):
        day = utc("2025-01-01T12:00") + timedelta(days=n)
        hub.contribute(ada, "commit", tool, day, 2)
        hub.contribute(ada, "commit", hub.add_repository("guild", f"r{n}"), day)
        hub.contribute(ada, "pull_request", tool, day)

    assert verdict(sync(client, YEAR_2025)) == ("complete", None)
    assert stored(client) == true(ada.contributions)
    year = period(client)
    assert (year.total_commits, len(year.days), {day.level for day in year.days}) == (750, 365, {None})


def test_commit_days_and_lists_are_paged_and_read_again_if_they_move(hub, client, ada, tool):
    for n in range(230):
        day = utc("2025-01-01T12:00") + timedelta(days=n)
        hub.contribute(ada, "commit", tool, day)
        hub.contribute(ada, "issue", tool, day)
    hub.script(None, lambda: ada.contributions.pop(1))

    assert verdict(sync(client, YEAR_2025)) == ("complete", None)
    assert stored(client) == true(ada.contributions)
    assert period(client).days[0].level is not None


def test_a_payload_too_large_for_a_page_comes_compressed(hub, client, ada, tool):
    tool.name = "x" * 200
    for n in range(1600):
        hub.contribute(ada, "issue", tool, utc("2025-03-02") + timedelta(minutes=n))
    sync(client, MARCH)

    [observation] = client.corpus.list_observations("ada").items

    assert observation.payload is None
    assert len(json.loads(zlib.decompress(observation.compressed_payload))[0]["pages"]) == 16


def test_more_than_a_hundred_repositories_in_one_day_is_partial(hub, client, ada, tool):
    for n in range(101):
        hub.contribute(ada, "commit", hub.add_repository("guild", f"r{n}"), "2025-03-05")

    assert verdict(sync(client, MARCH)) == ("partial", "count_mismatch")
    assert (len(stored(client)), gaps(client, **MARCH)) == (100, [tuple(MARCH.values())])


def test_a_day_that_always_fails_is_never_stored_as_zero(hub, client, ada, tool):
    ada.broken_days.add(date(2025, 3, 3))
    hub.contribute(ada, "issue", tool, "2025-03-01T12:00")

    assert verdict(sync(client, between("2025-03-01", "2025-03-05"))) == ("retryable", "github_unavailable")

    seen = period(client)
    assert (seen.complete, seen.total_issues, seen.covered_until) == (False, None, None)
    assert [day.date for day in seen.days] == ["2025-03-01", "2025-03-02", "2025-03-04"]
    assert stored(client) == true(ada.contributions)


@pytest.mark.parametrize("hidden_kind", ["issue", "commit"])
def test_saml_makes_a_period_partial_with_its_visible_items(hub, client, ada, tool, hidden_kind):
    hub.contribute(ada, "pull_request", tool, "2025-03-05T12:00")
    hub.contribute(ada, hidden_kind, hub.add_repository(hub.add_organization("walled", saml=True), "x"), "2025-03-06")

    assert verdict(sync(client, MARCH)) == ("partial", "github_forbidden")
    assert stored(client) == true(ada.contributions[:1])
    assert coverage(client, "ada", "contributions").status == "partial"


def test_a_new_sync_of_a_month_corrects_that_month_alone(hub, client, ada, tool):
    for month in ("03", "04"):
        hub.contribute(ada, "commit", tool, f"2025-{month}-10", 2)
        hub.contribute(ada, "issue", tool, f"2025-{month}-11")
    before, old = sync(client, YEAR_2025).snapshot, true(ada.contributions)
    ada.contributions[:] = [each for each in ada.contributions if each.kind == "commit"]
    for each in ada.contributions:
        each.count = 5

    sync(client, MARCH)

    assert stored(client) == true(ada.contributions, **MARCH) + old[2:]
    assert stored(client, snapshot=before) == old


@pytest.mark.parametrize("hub_shows", ["window", "overall"])
def test_a_review_hidden_by_a_later_one_stays_until_both_are_gone(hub, client, ada, tool, hub_shows):
    hub.latest_review = hub_shows
    hub.contribute(ada, "pull_request_review", tool, "2025-03-05T12:00", pull_request=1)
    sync(client, MARCH)
    hub.contribute(ada, "pull_request_review", tool, "2025-05-05T12:00", pull_request=1)

    sync(client, YEAR_2025)
    sync(client, MARCH)
    assert stored(client) == true(ada.contributions)
    ada.contributions.clear()
    hub.contribute(ada, "issue", tool, "2025-08-05T12:00")
    sync(client, YEAR_2025)
    assert stored(client) == true(ada.contributions)


def test_today_and_the_future_are_never_covered(hub, client, ada, tool):
    now = datetime.now(UTC).replace(microsecond=0)
    window = {"start": now - timedelta(days=10), "end": now + timedelta(days=10)}
    hub.contribute(ada, "issue", tool, now)

    sync(client, {"start": now, "end": window["end"]})
    assert coverage(client, "ada", "contributions").status == "partial"
    sync(client, window)

    seen = client.corpus.list_contribution_periods("ada").items[0]
    read_on = seen.observed_at.replace(hour=0, minute=0, second=0, microsecond=0)
    assert gaps(client, **window) == [(read_on - timedelta(days=1), window["end"])]
    assert seen.days[-1].date == str(read_on.date())
    assert stored(client) == true(ada.contributions)


def test_an_organizations_periods_and_global_ones_never_mix(hub, client, ada, tool):
    guild = hub.account("guild")
    hub.contribute(ada, "issue", tool, "2025-03-05")
    hub.contribute(ada, "issue", hub.add_repository(ada, "own"), "2025-03-06")

    sync(client, MARCH, organization_node_id=guild.legacy_node_id)

    assert (stored(client), coverage(client, "ada", "contributions").status) == ([], "unknown")
    assert client.corpus.search_contributions(["ada"], **MARCH).coverage[0].status == "unknown"
    sync(client, YEAR_2025)
    assert stored(client) == true(ada.contributions)
    for scope in (guild.node_id, guild.legacy_node_id, "github:login:guild"):
        assert stored(client, organization_node_id=scope) == true(ada.contributions[:1])
        assert period(client, organization_node_id=scope).organization.login == "guild"
    assert gaps(client, organization_node_id=guild.node_id) == [(None, MARCH["start"]), (MARCH["end"], None)]


def test_an_organization_has_no_contributions_in_any_scope(client, tool):
    reply = client.github.sync_user_contributions(["guild"], organization_node_id="github:login:guild", **MARCH)

    assert verdict(reply) == ("not_applicable", None)


def test_max_age_skips_a_period_that_recent_complete_ones_span(client, ada):
    sync(client, YEAR_2025)
    hour = timedelta(hours=1)

    assert only(sync(client, MARCH, max_age=hour)).status == "fresh"
    assert only(sync(client, between("2024-12-01", "2025-02-01"), max_age=hour)).status == "complete"


def test_max_age_does_not_skip_what_another_token_read(hub, client, connect, ada):
    sync(client, MARCH)

    assert only(sync(connect(github_token=hub.add_token(ada)), MARCH, max_age=timedelta(hours=1))).status == "complete"


def window_coverage(client, window, **filters):
    return client.corpus.search_contributions(["ada"], **window, **filters).coverage[0]


def test_only_the_same_read_can_rule_out_a_private_profile(hub, client, ada, tool):
    hub.contribute(ada, "commit", hub.add_repository(ada, "own"), "2025-08-01")
    hub.contribute(ada, "commit", tool, "2024-08-01")
    guild = {"organization_node_id": tool.owner.node_id}

    for ada.private_profile in (False, True):
        for window, scope in ((MARCH, {}), (YEAR_2025, guild), (between("2025-01-01", "2025-07-01"), {})):
            sync(client, window, **scope)
            assert window_coverage(client, window, **scope).possibly_private == ada.private_profile
    ada.private_profile = False
    sync(client, between("2024-01-01", "2025-01-01"))
    assert window_coverage(client, MARCH).possibly_private


def test_restricted_work_filed_under_the_day_before_may_lie_in_the_period(client, ada):
    ada.restricted.update({date(2025, 2, 28): 1, date(2025, 3, 10): 2, date(2025, 2, 27): 40})
    sync(client, MARCH)

    assert (period(client).restricted_count, window_coverage(client, MARCH).restricted_at_most) == (2, 3)


def test_a_window_within_a_longer_period_says_how_many_reviews_may_be_hidden(hub, client, ada, tool):
    for at, pull_request in (("2025-03-05", 1), ("2025-04-05", 1), ("2025-04-06", 2)):
        hub.contribute(ada, "pull_request_review", tool, at, pull_request=pull_request)

    sync(client, YEAR_2025)
    assert (len(stored(client, **MARCH)), window_coverage(client, MARCH).hidden_reviews_at_most) == (0, 1)
    assert window_coverage(client, MARCH, kinds=["commit"]).hidden_reviews_at_most == 0
    sync(client, MARCH)
    assert (len(stored(client, **MARCH)), window_coverage(client, MARCH).hidden_reviews_at_most) == (1, 0)


def test_a_bad_interval_or_organization_is_refused_and_stores_nothing(hub, client, ada):
    for start, end in [("2025-03-01", "2025-03-01"), ("2025-03-02", "2025-03-01"), ("2025-01-01", "2026-01-01T00:01")]:
        with pytest.raises(InvalidIntervalError):
            sync(client, between(start, end))
    with pytest.raises(InvalidIntervalError, match="both start and end"):
        client.github.sync_actors(["ada"], facets=["contributions"], start=MARCH["start"])
    with pytest.raises(InvalidIntervalError, match="offset"):
        sync(client, {**MARCH, "start": MARCH["start"].replace(tzinfo=None)})
    for organization in ("github:login:nowhere", "github:node:O_nothing", ada.node_id):
        with pytest.raises(OrganizationNotFoundError):
            sync(client, MARCH, organization_node_id=organization)

    assert client.corpus.get_stats().observations == 0


class Model:
    """Hour by hour: which complete read has the last word, and what it saw."""

    def __init__(self):
        self.last_word = {}
        self.items = {}

    def read(self, began, hours, seen, complete):
        for hour in hours:
            if complete and self.last_word.get(hour, -1) < began:
                self.last_word[hour] = began
                self.items[hour] = dict(seen.get(hour, {}))
            elif not complete and hour not in self.last_word:
                self.items.setdefault(hour, {}).update(seen.get(hour, {}))


@pytest.mark.parametrize("seed", range(4))
def test_random_overlapping_partial_and_out_of_order_periods_equal_a_plain_model(hub, client, ada, tool, seed, request):
    rng, model = random.Random(seed), Model()
    origin, hour_count = utc("2025-01-28"), 8 * 24
    ada.utc_offset = rng.choice([-11, 0, 13])
    walled = hub.add_repository(hub.add_organization("walled", saml=True), "x")
    order = iter(range(10_000))
    ada.restricted[date(2025, 6, 1)] = 1  # so that no empty read looks like a private profile

    def hour_of(moment):
        hour = (moment - origin) // timedelta(hours=1)
        return hour + 2 * (moment.hour == 8 and moment.minute == 0)  # a commit, at Pacific midnight, counts at 10:30

    def change_the_source():
        ada.contributions[:] = [each for each in ada.contributions if rng.random() < 0.8]
        for hour in rng.sample(range(hour_count), 8):
            is_commit = hour % 24 == 10
            ada.contributions[:] = [each for each in ada.contributions if hour_of(each.occurred_at) != hour]
            kind, count = ("commit", rng.randint(1, 9)) if is_commit else (rng.choice(["issue", "pull_request"]), 1)
            hub.contribute(ada, kind, tool, origin + timedelta(hours=hour, minutes=1), count)

    def begin(complete):
        """A sync to run, and what the model makes of it once it has ended."""
        first, last = sorted(rng.sample(range(hour_count + 1), 2))
        span = {"start": origin + timedelta(hours=first), "end": origin + timedelta(hours=last)}
        seen, began = {hour_of(c.occurred_at): {c.node_id: true([c])[0]} for c in ada.contributions}, next(order)
        hidden = None if complete else hub.contribute(ada, "issue", walled, span["start"])

        def run():
            assert only(sync(client, span)).status == ("complete" if complete else "partial")
            model.read(began, range(first, last), seen, complete)

        return run, hidden

    def step(complete):
        change_the_source()
        run, hidden = begin(complete)
        run()
        if hidden:
            ada.contributions.remove(hidden)

    for _ in range(200 if request.config.getoption("--long") else 12):
        if rng.random() < 0.35:
            with slow_read(hub, begin(complete=True)[0]):
                step(complete=rng.random() < 0.7)
        else:
            step(complete=rng.random() < 0.5)

        assert stored(client) == sorted(row for rows in model.items.values() for row in rows.values())
        found = gaps(client, start=origin, end=origin + timedelta(hours=hour_count))
        in_gaps = [hour for start, end in found for hour in range(hour_of(start), hour_of(end))]
        assert in_gaps == [hour for hour in range(hour_count) if hour not in model.last_word]
