"""A job's GitHub search, past the cap on results."""

from datetime import UTC, datetime, timedelta

import pytest

from gitcontribute_server.jobs import listing, slicing

pytestmark = pytest.mark.parametrize("new_database", ["sqlite"], indirect=True)

NEW_YEAR = datetime(2020, 1, 1, tzinfo=UTC)


@pytest.fixture(autouse=True)
def ample_searches(hub):
    hub.search_quota = 10_000


@pytest.fixture
def found(client):
    return lambda job: sorted(result.login for result in client.github.list_job_results(job.id, page_size=1000))


def test_every_match_is_found_once_within_the_given_dates(hub, run, found):
    made = {f"user{n}": NEW_YEAR + timedelta(hours=n - 200) for n in range(1500)}
    for login, created_at in made.items():
        hub.add_user(login, location="Atlantis", created_at=created_at)
    hub.add_user("elsewhere", created_at=NEW_YEAR)

    job = run(github_search="location:Atlantis")
    assert (job.state, job.matches, found(job)) == ("complete", 1500, sorted(made))
    assert hub.stats.requests == hub.stats.searches

    job = run(github_search="created:>2019-12-31 location:Atlantis")
    assert (job.state, found(job)) == ("complete", sorted(login for login in made if made[login] >= NEW_YEAR))


def test_too_many_in_one_second_are_owned_up_to(crowd, run):
    crowd(1005, location="Atlantis", created_at=NEW_YEAR)
    job = run(github_search="location:Atlantis created:2020-01-01T00:00:00Z..2020-01-01T00:00:05Z")
    assert (job.state, job.reason, job.matches, job.accounts) == ("partial", "count_mismatch", 1005, 1000)
    assert "same second" in job.detail


def test_incomplete_results_are_asked_for_again(hub, crowd, run, found):
    def give_up(reply):
        reply.body.update(incomplete_results=True, items=reply.body["items"][:1], total_count=1)

    logins = crowd(3, location="Atlantis")
    hub.script(hub.rewrite(give_up), hub.rewrite(give_up))
    job = run(github_search="location:Atlantis", facets="profile")
    assert (job.state, found(job)) == ("complete", logins)

    hub.default_step = hub.rewrite(give_up)
    job = run(github_search="location:Atlantis")
    assert (job.state, job.reason, job.accounts) == ("partial", "count_mismatch", 1)


def test_nobody_slips_between_pages_when_a_match_leaves(hub, run, found):
    logins = [
        hub.add_user(f"user{n}", location="Atlantis", created_at=NEW_YEAR + timedelta(days=n)).login for n in range(150)
    ]
    hub.script(None, lambda: hub.delete("user3"))
    assert found(run(github_search="location:Atlantis")) == sorted(logins)


def test_a_search_stops_at_the_most_accounts_and_says_so(crowd, run, monkeypatch):
    monkeypatch.setattr(listing, "MAX_ACCOUNTS", 120)
    crowd(250, location="Atlantis")
    job = run(github_search="location:Atlantis")
    assert (job.state, job.reason, job.accounts) == ("partial", "max_items", 120)


@pytest.mark.parametrize(
    ("written", "sliced"),
    [
        ("2020", "2020-01-01T00:00:00Z..2020-12-31T23:59:59Z"),
        ("2019-02..2020-02", "2019-02-01T00:00:00Z..2020-02-29T23:59:59Z"),
        ("<2020-03-05", "1970-01-01T00:00:00Z..2020-03-04T23:59:59Z"),
        ("*..2020-03-05", "1970-01-01T00:00:00Z..2020-03-05T23:59:59Z"),
        (">=2019-03-05T10:00:00+02:00", "2019-03-05T08:00:00Z..2021-01-02T00:00:00Z"),
    ],
)
def test_slices_keep_to_the_range_that_was_written(new_database, written, sliced):
    query = f'"created:by me" Created:{written} -created:2015-01-01'
    part = slicing.whole(query, now=int(datetime(2021, 1, 1, tzinfo=UTC).timestamp()))
    assert slicing.query_of(query, part._replace(is_whole=False)) == (
        f'"created:by me" -created:2015-01-01 created:{sliced}'
    )
