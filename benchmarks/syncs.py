"""Syncs and jobs on the sandbox, beside one request for each account. Quota is by the sandbox's model of GitHub."""

from contextlib import closing
from datetime import UTC, date, datetime, timedelta
from functools import partial

import grpc
from github import Auth, Github

from benchmarks.population import YEAR
from benchmarks.stores import environment, serving
from benchmarks.timing import Figure, Meter
from gitcontribute import Client
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.sandbox import Sandbox, Stats, add_project, populate

_PROJECT = "benchmark-project"
_PINS = "pinnedItems(first: 6) { nodes { ... on Repository { id name } ... on Gist { name } } }"
_LISTS = ("issue", "pullRequest", "pullRequestReview")
_YEAR = f"""contributionsCollection(from: "{YEAR[0]:%FT%TZ}", to: "{YEAR[1]:%FT%TZ}") {{
    contributionCalendar {{ weeks {{ contributionDays {{ date contributionCount }} }} }}
    commitContributionsByRepository(maxRepositories: 100) {{
        repository {{ id name }} contributions(first: 100) {{ nodes {{ occurredAt commitCount }} }}
    }}
    {" ".join(f"{kind}Contributions(first: 100) {{ nodes {{ occurredAt {kind} {{ id url }} }} }}" for kind in _LISTS)}
}}"""


def syncs(folder, store, accounts, patience):
    with Sandbox(quota=10**6) as hub, store.scratch(empty=True) as location:
        logins = [each.login for each in populate(hub, crowd=accounts, today=date(2026, 2, 1))[-accounts:]]
        options = {"per_page": 100, "seconds_between_requests": 0, "seconds_between_writes": 0}
        with (
            serving(location, environment(folder, hub.url, hub.token)) as address,
            grpc.insecure_channel(address) as channel,
            Client(address) as client,
            closing(Github(auth=Auth.Token(hub.token), base_url=hub.url, **options)) as pygithub,
        ):
            meter = Meter(channel, patience)
            client.github.sync_actors([hub.viewer.login])  # learns what the token may read
            yield "SearchUsers", meter.once_each(*[partial(client.github.search_users, "user")] * 3)
            for name, (sync, one_by_one) in _pairs(client.github, pygithub).items():
                yield from _beside(hub, meter, f"{name}, {accounts} accounts", sync, one_by_one, logins)
            yield f"AuditActors, {accounts} accounts", meter.once_each(partial(client.github.audit_actors, logins))
            with closing(Corpus(location)) as corpus:
                size_before = store.size(corpus)
                yield from _projects(hub, meter, client.github, items=100 * accounts if patience else 30 * accounts)
                growth = (store.size(corpus) - size_before) / client.corpus.get_stats().project_items
                yield "Growth by a project's item", Figure(growth, "bytes", at_most=600)
            yield from _jobs(meter, client.github, logins)
            yield "Diagnose", meter.once_each(partial(client.github.diagnose, user=logins[0], project=_PROJECT))


def _pairs(github, pygithub):
    def graphql(selection):
        query = f"query($login: String!) {{ user(login: $login) {{ {selection} }} }}"
        return lambda login: pygithub.requester.graphql_query(query, {"login": login})

    baselines = {
        "profile": lambda login: pygithub.get_user(login),
        "social_accounts": lambda login: pygithub.requester.requestJsonAndCheck(
            "GET", f"/users/{login}/social_accounts"
        ),
        "organizations": lambda login: list(pygithub.get_user(login, lazy=True).get_orgs()),
        "pinned_items": graphql(_PINS),
        "repositories_owned": lambda login: list(pygithub.get_user(login, lazy=True).get_repos()),
    }
    return {
        "SyncUsers": (github.sync_users, baselines["profile"]),
        "SyncUserSocialAccounts": (github.sync_user_social_accounts, baselines["social_accounts"]),
        "SyncUserOrganizations": (github.sync_user_organizations, baselines["organizations"]),
        "SyncUserPinnedItems": (github.sync_user_pinned_items, baselines["pinned_items"]),
        "SyncUserRepositories": (
            partial(github.sync_user_repositories, relationship="owned"),
            baselines["repositories_owned"],
        ),
        "SyncUserContributions": (partial(github.sync_user_contributions, start=YEAR[0], end=YEAR[1]), graphql(_YEAR)),
        "SyncActors, five facets": (
            partial(github.sync_actors, facets=list(baselines)),
            lambda login: [baseline(login) for baseline in baselines.values()],
        ),
    }


def _beside(hub, meter, name, sync, one_by_one, logins):
    def whole():
        short = [result for result in sync(logins).results if result.status != "complete"]
        assert not short, short[0]

    def spent(call):
        hub.stats = Stats()
        return meter.once_each(call), hub.stats

    (took, own), (took_baseline, baseline) = spent(whole), spent(lambda: [one_by_one(login) for login in logins])
    yield name, Figure(took.value, "units", note=f"{took.note} against {took_baseline.note} one by one")
    note = f"{own.requests} requests against {baseline.requests}"
    yield f"{name}: accounts for the same quota", Figure(baseline.quota_hours / own.quota_hours, "times", note=note)


def _projects(hub, meter, github, items):
    add_project(hub.projects, _PROJECT, items=items, start=YEAR[0], end=YEAR[1])

    def whole():
        [result] = github.sync_projects([_PROJECT], start=YEAR[0]).results
        assert result.status == "complete", result

    for name in (f"SyncProjects, about {items:,} items", "SyncProjects, a refresh that finds nothing"):
        hub.stats = Stats()
        took = meter.once_each(whole)
        spent = f"{hub.stats.requests} requests, {hub.stats.quota_hours * 3600:.0f} s of quota"
        yield name, Figure(took.value, "units", note=f"{took.note}; {spent}")


def _jobs(meter, github, logins):
    started = []

    def start():
        started.append(github.start_job(logins, facets=["profile"]).job.id)

    def run():
        start()
        assert list(github.watch_job(started[-1]))[-1].job.state == "complete"

    run()  # starts the workers
    yield f"WatchJob, a job of {len(logins)} profiles from start to end", meter.once_each(run)
    yield "GetJob", meter.measure(partial(github.get_job, started[0]))
    yield "ListJobs", meter.measure(github.list_jobs)
    yield "ListJobResults", meter.measure(partial(github.list_job_results, started[0], page_size=100))
    yield f"StartJob, {len(logins)} accounts", meter.once_each(start)
    yield "CancelJob", meter.once_each(partial(github.cancel_job, started[-1]))
    names, day = [f"schedule-{n}" for n in range(9)], timedelta(days=1)
    add = partial(github.add_schedule, every=day, request={"accounts": logins}, first_run_at=datetime.now(UTC) + day)
    yield f"AddSchedule, {len(logins)} accounts", meter.once_each(*(partial(add, name) for name in names))
    yield "ListSchedules", meter.measure(github.list_schedules)
    yield "RemoveSchedule", meter.once_each(*(partial(github.remove_schedule, name) for name in names))
