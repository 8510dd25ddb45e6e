"""Syncs, renames, swaps, partial and slow reads, forget, prune and restarts, against a plain model in memory.

After every step, every snapshot that was ever issued is read again.
"""

from contextlib import ExitStack
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import count

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from gitcontribute import SnapshotExpiredError
from gitcontribute_server import embedded
from gitcontribute_server.sandbox import Sandbox
from support.reading import names, slow_read
from support.tallies import assert_tallies_are_true

LOGINS = ["ann", "bob", "cy", "dee"]
FACETS = ["profile", "social_accounts"]
logins = st.sampled_from(LOGINS)


@dataclass
class Actor:
    login: str = ""
    gone: bool = False
    followers: int | None = None
    links: tuple = ("unknown", [])
    seen: int = -1
    profile_seen: int = -1
    links_seen: tuple = (False, -1)


@dataclass
class Model:
    actors: dict = field(default_factory=dict)
    holdings: dict = field(default_factory=dict)  # login -> {ID: when it was last seen there}
    holders: dict = field(default_factory=dict)

    def see(self, number, login, began):
        """Returns the ID of an account that has just lost this login, and whose new one is not known."""
        actor = self.actors.setdefault(number, Actor())
        if began > actor.seen:
            actor.login, actor.gone, actor.seen = login, False, began
        holdings = self.holdings.setdefault(login, {})
        if began < holdings.get(number, -1) and login not in self.holders:
            return None  # an old sighting does not fill the place of a holder who was forgotten
        holdings[number] = max(began, holdings.get(number, -1))
        before, self.holders[login] = self.holders.get(login), max(holdings, key=holdings.get)
        previous = self.actors.get(before)
        return (
            before
            if before != self.holders[login] and previous and previous.login == login and not previous.gone
            else None
        )

    def read(self, number, followers, links, most, began):
        actor, whole = self.actors[number], len(links) <= most
        if began > actor.profile_seen:
            actor.followers, actor.profile_seen = followers, began
        if (whole, began) > actor.links_seen:
            actor.links, actor.links_seen = ("complete" if whole else "partial", sorted(links[:most])), (whole, began)

    def forget(self, number):
        self.actors.pop(number, None)
        self.holders = {login: holder for login, holder in self.holders.items() if holder != number}
        for holdings in self.holdings.values():
            holdings.pop(number, None)


class Machine(RuleBasedStateMachine):
    def __init__(self, database):
        super().__init__()
        self.database, self.clock = database, count()
        self.resources, self.server = ExitStack(), ExitStack()
        self.hub = self.resources.enter_context(Sandbox())
        self.resources.push(self.server)
        self.accounts = {user.id: user for user in map(self.hub.add_user, LOGINS[:3])}
        self.model, self.forgotten = Model(), set()
        self.snapshots, self.named, self.expired = {}, set(), set()
        self.restart()

    def teardown(self):
        with self.resources:
            assert_tallies_are_true(self.database)

    # What happens on GitHub

    @rule(login=logins, to=logins)
    def rename_or_swap(self, login, to):
        account, other = self.hub.find(login), self.hub.find(to)
        if account and account is not other:
            updated_at = {each: each.updated_at for each in (account, other) if each}
            self.hub.rename(account, "spare")
            if other:
                self.hub.rename(other, login)
            self.hub.rename(account, to)
            for each, moment in updated_at.items():  # so that profiles go by sequence alone
                each.updated_at = moment

    @rule(login=logins)
    def delete_or_claim(self, login):
        if self.hub.find(login):
            self.hub.delete(login)
        else:
            account = self.hub.add_user(login)
            self.accounts[account.id] = account

    @rule(login=logins, links=st.lists(st.sampled_from("abcd"), unique=True))
    def edit(self, login, links):
        if account := self.hub.find(login):
            account.followers += 1
            account.social_accounts = [("generic", link) for link in links]

    # What happens to the corpus

    @rule(login=logins, most=st.sampled_from([1, 100]))
    def sync(self, login, most):
        account = self.hub.find(login) or self.accounts.get(self.model.holders.get(login))
        record = self.answer(account, most) if account else None
        self.client.github.sync_actors([login], facets=FACETS, max_items_per_user=most)
        if record:
            record()
        self.remember()

    @rule(login=logins, to=logins, links=st.lists(st.sampled_from("abcd"), unique=True), most=st.sampled_from([1, 100]))
    def slow_sync_overtaken(self, login, to, links, most):
        if account := self.hub.find(login):
            record = self.answer(account, 100)
            with slow_read(self.hub, lambda: self.client.github.sync_actors([login], facets=FACETS)):
                self.edit(login, links)
                self.rename_or_swap(login, to)
                self.sync(to, most)
                self.sync(login, most)
            record()
            self.remember()

    @precondition(lambda self: self.model.actors)
    @rule(data=st.data())
    def forget(self, data):
        number = data.draw(st.sampled_from(sorted(self.model.actors)))
        self.client.corpus.forget_actors([f"github:id:{number}"])
        self.forgotten.add(number)
        for model in (self.model, *self.snapshots.values()):
            model.forget(number)

    @rule()
    def name_the_snapshot(self):
        self.named.add(self.client.corpus.name_snapshot(f"name{next(self.clock)}").snapshot)

    @precondition(lambda self: self.snapshots.keys() - self.expired)
    @rule(data=st.data())
    def prune(self, data):
        kept = [token for token in self.snapshots if token not in self.expired]
        first = data.draw(st.integers(0, len(kept) - 1))
        self.client.corpus.prune(self.client.corpus.get_snapshot(snapshot=kept[first]).committed_at)
        self.expired.update(set(kept[:first]) - self.named)

    @rule()
    def restart(self):
        self.server.close()
        server = embedded(database=self.database, github_url=self.hub.url, github_token=self.hub.token)
        self.client = self.server.enter_context(server)

    @invariant()
    def every_snapshot_reads_as_it_did(self):
        for token, model in self.snapshots.items():
            if token in self.expired:
                with pytest.raises(SnapshotExpiredError):
                    self.client.corpus.get_actors(LOGINS, snapshot=token)
                continue
            found = {
                actor.database_id: (
                    actor.login,
                    actor.unavailable_at is not None,
                    actor.profile and actor.profile.followers,
                    (actor.coverage[1].status, names(self.client, actor.key, "social_accounts", snapshot=token)),
                )
                for actor in self.client.corpus.search_actors(snapshot=token)
            }
            assert found == {n: (a.login, a.gone, a.followers, a.links) for n, a in model.actors.items()}
            results = self.client.corpus.get_actors(LOGINS, snapshot=token).results
            assert {r.ref: r.actor.database_id for r in results if r.actor} == model.holders

    def answer(self, account, most=None):
        """What GitHub says of an account now, as a function that puts it into the model. No `most`: identity alone."""
        began, login, is_gone = next(self.clock), account.login, account.hidden
        followers, links = account.followers, [url for _, url in account.social_accounts]

        def record():
            if account.id in self.forgotten:
                return
            if is_gone:
                self.model.actors[account.id].gone, self.model.actors[account.id].seen = True, began
                return
            displaced = self.model.see(account.id, login, began)
            if most:
                self.model.read(account.id, followers, links, most, began)
            if displaced:
                self.answer(self.accounts[displaced])()

        return record

    def remember(self):
        self.snapshots.setdefault(self.client.corpus.get_snapshot().snapshot, deepcopy(self.model))


def test_the_corpus_equals_a_plain_model(new_database, request):
    examples, steps = (150, 40) if request.config.getoption("--long") else (8, 20)

    run_state_machine_as_test(
        lambda: Machine(new_database()), settings=settings(max_examples=examples, stateful_step_count=steps)
    )
