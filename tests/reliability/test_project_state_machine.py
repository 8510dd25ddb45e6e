"""Syncs of a project and its members among renames, private repositories, forget, prune and restarts.

After every step, every snapshot that was ever issued is read again.
"""

from collections import Counter
from contextlib import ExitStack
from itertools import count
from typing import NamedTuple

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from gitcontribute import SnapshotExpiredError
from gitcontribute_server import embedded
from gitcontribute_server.sandbox import Changes, Sandbox, add_project, true_items
from support.project_truth import SINCE_2025, gaps
from support.reading import only
from support.tallies import assert_tallies_are_true

people = st.integers(0, 3)
# The machine has a rule of its own for the second, which it can also undo.
CHANGES = [name for name in Changes.NAMES if name not in ("delete_comment", "make_private")]


class Served(NamedTuple):
    """Items are (actor's key, repository's ID, kind, time), which no rename changes."""

    public: Counter
    with_private: Counter
    members: set

    def without(self, key):
        items = (Counter({item: n for item, n in each.items() if item[0] != key}) for each in self[:2])
        return Served(*items, self.members - {key})


def key_of(account):
    return f"github:node:{account.node_id}"


def within(repository, items):
    return Counter({item: n for item, n in items.items() if item[1] == repository.id})


class Machine(RuleBasedStateMachine):
    def __init__(self, database):
        super().__init__()
        self.database, self.clock = database, count()
        self.resources, self.server = ExitStack(), ExitStack()
        self.hub = self.resources.enter_context(Sandbox())
        self.resources.push(self.server)
        self.project = add_project(self.hub.projects, "guild", items=40, repositories=2, people=4)
        self.changes = Changes(self.hub.projects, self.project)
        self.hub.viewer.private_organizations.append(self.project.organization)
        self.members, self.forgotten, self.deleted = {self.hub.viewer}, set(), Counter()
        self.snapshots, self.named, self.expired = {}, set(), set()
        self.restart()
        self.sync_members()

    def teardown(self):
        with self.resources:
            assert_tallies_are_true(self.database)

    # What happens on GitHub

    @rule(names=st.lists(st.sampled_from(CHANGES), min_size=1, max_size=4))
    def change(self, names):
        for name in names:
            self.changes.make(name)

    @rule()
    def delete_a_comment(self):
        before = self.truth()
        self.changes.make("delete_comment")
        self.deleted += before - self.truth()

    @rule(position=st.integers(0, 1))
    def make_private_or_public(self, position):
        self.project.repositories[position].private ^= True

    @rule(one=people, other=people)
    def swap_logins(self, one, other):
        if one != other:
            accounts = self.project.people[one], self.project.people[other]
            logins = [account.login for account in accounts]
            self.hub.rename(accounts[0], "spare")
            self.hub.rename(accounts[1], logins[0])
            self.hub.rename(accounts[0], logins[1])

    @rule(position=people)
    def join_or_leave(self, position):
        self.members ^= {person := self.project.people[position]}
        person.private_organizations = [self.project.organization] if person in self.members else []

    # What happens to the corpus

    @rule(include_private=st.booleans(), full=st.booleans(), max_requests=st.sampled_from([None, None, 3, 5]))
    def sync(self, include_private, full, max_requests):
        before = self.served()
        reply = self.client.github.sync_projects(
            ["guild"], **SINCE_2025, include_private=include_private, full=full, max_requests=max_requests
        )
        after, truth = self.remember(), self.truth()
        assert max_requests or not reply.unfinished
        for repository in self.project.repositories:
            if repository.private:
                assert within(repository, after.public) == within(repository, before.public)
            if reply.unfinished:
                continue
            if repository.private and not include_private:
                assert not within(repository, after.public) or "repository_gone" in dict(gaps(only(reply))).values()
                continue
            true = within(repository, truth)
            for items in (after.with_private,) if repository.private else after[:2]:
                assert true <= within(repository, items) <= true + (Counter() if full else self.deleted)

    @rule()
    def sync_members(self):
        self.client.github.sync_actors(["guild"], facets=["members"])
        assert self.remember().members == set(map(key_of, self.members)) - self.forgotten

    @rule(position=people)
    def forget(self, position):
        person = self.project.people[position]
        self.client.corpus.forget_actors([f"github:id:{person.id}"])
        self.forgotten.add(key_of(person))
        self.snapshots = {token: served.without(key_of(person)) for token, served in self.snapshots.items()}

    @rule()
    def name_the_snapshot(self):
        self.named.add(self.client.corpus.name_snapshot(f"name{next(self.clock)}").snapshot)

    @precondition(lambda self: len(self.snapshots) > len(self.expired) + 1)
    @rule(data=st.data())
    def prune(self, data):
        kept = [token for token in self.snapshots if token not in self.expired]
        first = data.draw(st.integers(1, len(kept) - 1))
        self.client.corpus.prune(self.client.corpus.get_snapshot(snapshot=kept[first]).committed_at)
        self.expired.update(set(kept[:first]) - self.named)

    @rule()
    def restart(self):
        self.server.close()
        server = embedded(database=self.database, github_url=self.hub.url, github_token=self.hub.token)
        self.client = self.server.enter_context(server)

    @invariant()
    def every_snapshot_reads_as_it_did(self):
        for token, served in self.snapshots.items():
            if token in self.expired:
                with pytest.raises(SnapshotExpiredError):
                    self.served(snapshot=token)
            else:
                assert self.served(snapshot=token) == served

    def truth(self):
        items = true_items(self.hub.projects, "guild", **SINCE_2025, include_private=True)
        keyed = (
            (
                key_of(self.hub.accounts[each.database_id]),
                self.hub.projects.find(each.repository).id,
                each.kind,
                each.at,
            )
            for each in items
            if each.login
        )
        return Counter(item for item in keyed if item[0] not in self.forgotten)

    def served(self, **at):
        def items(**options):
            found = self.client.corpus.search_contributions(
                projects=["guild"], page_size=1000, **SINCE_2025, **options, **at
            )
            return Counter((each.actor_key, each.repository.database_id, each.kind, each.occurred_at) for each in found)

        members = {member.actor.key for member in self.client.corpus.list_members("guild", **at)}
        return Served(items(), items(include_private=True), members)

    def remember(self):
        token = self.client.corpus.get_snapshot().snapshot
        return self.snapshots.setdefault(token, self.served(snapshot=token))


def test_a_project_equals_the_truth_and_its_snapshots_stay(new_database, request):
    examples, steps = (60, 30) if request.config.getoption("--long") else (4, 15)

    run_state_machine_as_test(
        lambda: Machine(new_database()), settings=settings(max_examples=examples, stateful_step_count=steps)
    )
