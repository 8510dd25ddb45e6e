import pytest

from gitcontribute import CursorMismatchError, InvalidArgumentError


def side(value):
    if value is None:
        return None
    if item := value.contribution:
        return item.count, str(item.kind), item.repository.full_name
    if child := value.child:
        if child.organization or child.social_account:
            return child.organization.login if child.organization else child.social_account.url
        entry = child.pinned_item or child.affiliation
        return entry.repository.full_name if entry.repository else entry.gist.name
    if value.holder or value.repository:
        return value.holder.database_id if value.holder else value.repository.full_name
    return next(each for each in (value.text, value.number, value.flag, value.time and "time") if each is not None)


@pytest.fixture
def changes(client):
    def listed(since, through=client, **options):
        return [
            (
                each.actor.login,
                str(each.kind),
                each.field or each.login or each.facet,
                side(each.before),
                side(each.after),
            )
            for each in through.corpus.list_changes(since, **options)
        ]

    return listed


@pytest.fixture
def tokenless(connect):
    return connect(github_token=None)


def test_profile_fields_are_typed_and_null_is_not_zero(hub, client, sync, changes, ada):
    first = sync("ada")
    hub.edit(ada, name=None, bio="Poet", followers=0, hireable=True)
    sync("ada")
    assert changes(first) == [
        ("ada", "profile_field", "name", "Ada Example", None),
        ("ada", "profile_field", "bio", None, "Poet"),
        ("ada", "profile_field", "hireable", None, True),
        ("ada", "profile_field", "followers", 3, 0),
    ]
    between = client.corpus.list_changes(first).items[0].between
    observed = [client.corpus.get_actors(["ada"], snapshot=at).results[0].actor.coverage[0] for at in (first, None)]
    assert [between.start, between.end] == [each.observed_at for each in observed]


def test_a_first_observation_a_refresh_and_a_change_undone_are_none(hub, client, sync, changes, ada):
    client.github.search_users("ada")
    stub = client.corpus.get_snapshot().snapshot
    first = sync("ada", "bob")
    hub.edit(ada, bio="For a while")
    sync("ada")
    hub.edit(ada, bio=None)
    sync("ada", "bob")
    assert changes(stub) == changes(first) == []


def test_a_takeover_shows_once_for_either_holder(hub, client, sync, changes, ada):
    first = sync("ada", "bob")
    hub.rename(ada, "countess")
    squatter = hub.add_user("ada", bio="Not her")
    sync("ada")
    reassigned = ("ada", "login_reassigned", "ada", ada.id, squatter.id)
    both = [reassigned, ("countess", "renamed", None, "ada", "countess")]
    assert changes(first) == changes(first, actors=["ada"]) == changes(first, actors=["countess"]) == both
    assert changes(first, actors=[squatter.node_id]) == [reassigned]
    assert changes(first, kinds=["renamed"]) == both[1:]
    assert changes(first, actors=["bob"]) == changes(first, actors=["nobody"]) == []
    asked = ["countess", "nobody", squatter.node_id]
    assert client.corpus.list_changes(first, actors=asked).unknown_actors == asked[1:]


def test_an_account_goes_and_comes_back(sync, changes, ada):
    first = sync("ada")
    ada.hidden = True
    second = sync("ada")
    ada.hidden = False
    sync("ada")
    assert changes(first, snapshot=second) == [("ada", "gone", None, None, "time")]
    assert changes(second) == [("ada", "returned", None, "time", None)]
    assert changes(first) == []


def test_children_come_and_go(hub, sync, changes, ada):
    first = sync("ada")
    ada.social_accounts.insert(0, ("generic", "https://a.example"))
    ada.organizations[:] = [hub.add_organization("society")]
    del ada.pins[0]
    ada.collaborations.clear()
    sync("ada")
    assert changes(first) == [
        ("ada", "child_added", "social_accounts", None, "https://a.example"),
        ("ada", "child_removed", "organizations", "guild", None),
        ("ada", "child_added", "organizations", None, "society"),
        ("ada", "child_removed", "pinned_items", "ada/engine", None),
        ("ada", "child_removed", "repositories_affiliated", "guild/tools", None),
    ]


def test_details_ranks_and_names_are_not_children(hub, sync, changes, ada):
    first = sync("ada", "bob")
    ada.repositories[0].stars += 1
    ada.repositories[0].name = "machine"
    ada.pins.reverse()
    hub.rename("guild", "league")
    sync("ada", "bob")
    repository = ("ada", "repository_renamed", None, "ada/engine", "ada/machine")
    assert changes(first) == [("league", "renamed", None, "guild", "league"), repository]
    assert changes(first, actors=["ada"]) == [repository]


def test_contributions_are_compared_where_both_snapshots_cover_them(hub, client, sync, changes, outsider, ada):
    engine = ada.repositories[0]
    hub.contribute(ada, "commit", ada.contributions[1].repository, "2024-08-01")  # shows that the read sees into it
    first = sync("ada")
    ada.contributions[0].count += 1
    del ada.contributions[1]
    hub.contribute(ada, "pull_request", engine, "2024-07-01T12:00:00")
    hub.contribute(ada, "pull_request", engine, "2025-02-01T12:00:00")
    client.github.sync_user_contributions(["ada"], start="2024-03-01T00:00:00Z", end="2025-03-01T00:00:00Z")
    assert [change[1:] for change in changes(first)] == [
        ("contribution", "contributions", (4, "commit", "ada/engine"), (5, "commit", "ada/engine")),
        ("contribution", "contributions", (1, "issue", "cabal/plot"), None),
        ("contribution", "contributions", None, (1, "pull_request", "ada/engine")),
    ]
    assert changes(first, through=outsider()) == []


def test_a_partial_read_is_compared_with_nothing(hub, sync, changes, ada):
    partial = sync("ada", facets=["organizations"], max_items_per_user=1)
    whole = sync("ada", facets=["organizations"])
    ada.organizations[:] = [hub.add_organization(login) for login in ("one", "two")]
    sync("ada", facets=["organizations"], max_items_per_user=1)
    assert changes(partial) == changes(whole) == []


def test_another_api_or_token_shows_nothing_false(hub, connect, tokenless, sync, changes, ada):
    stranger = connect(github_token=hub.add_token(hub.add_user("stranger")))
    snapshots = [sync("ada"), sync("ada", through=tokenless), sync("ada", through=stranger), sync("ada")]
    for place, since in enumerate(snapshots):
        for later in snapshots[place:]:
            assert changes(since, snapshot=later) == []


def test_another_token_hides_no_change_of_public_work(hub, connect, sync, changes, ada):
    stranger = connect(github_token=hub.add_token(hub.add_user("stranger")))
    recluse = hub.add_user("recluse", private_profile=True)
    engine = ada.repositories[0]
    hub.contribute(recluse, "issue", engine, "2024-06-01T12:00:00")
    hub.contribute(ada, "issue", engine, "2024-06-01T12:00:00")
    first = sync("ada", "recluse", through=stranger, facets=["contributions"])
    ada.contributions[0].count += 1
    ada.contributions.pop()
    hub.contribute(ada, "pull_request", engine, "2024-07-01T12:00:00")
    recluse.private_profile = False
    sync("ada", "recluse", facets=["contributions"])  # the first to see their other work, which is no change
    assert changes(first) == [
        ("ada", "contribution", "contributions", (4, "commit", "ada/engine"), (5, "commit", "ada/engine")),
        ("ada", "contribution", "contributions", (1, "issue", "ada/engine"), None),
        ("ada", "contribution", "contributions", None, (1, "pull_request", "ada/engine")),
    ]


def test_the_public_reads_are_compared_where_the_served_ones_cannot_be(hub, tokenless, sync, changes, ada):
    sync("ada", through=tokenless)
    first = sync("ada")
    ada.organizations.append(hub.add_organization("society"))
    sync("ada", through=tokenless)
    assert changes(first) == [("ada", "child_added", "organizations", None, "society")]


def test_a_change_is_not_reported_again_when_the_other_scope_catches_up(hub, tokenless, sync, changes, ada):
    sync("ada", through=tokenless)
    ada.organizations.append(hub.add_organization("society"))
    knew_it = sync("ada")
    sync("ada", through=tokenless)
    assert changes(knew_it) == []


def test_a_public_key_learns_nothing_private(hub, sync, changes, outsider, ada):
    first = sync("ada")
    hub.account("cabal").repositories[0].name = "scheme"
    hub.rename("cabal", "junta")
    second = sync("ada")
    ada.private_organizations.clear()
    sync("ada")
    assert [kind for _, kind, *_ in changes(first, snapshot=second)] == ["renamed", "repository_renamed"]
    assert changes(second) == [("ada", "child_removed", "organizations", "junta", None)]
    page = outsider().corpus.list_changes(first, include_total=True)
    assert (list(page), page.total) == ([], 0)


def test_pages_give_each_change_once(hub, client, sync, ada):
    crowd = [hub.add_user(f"user{number}") for number in range(4)]
    logins = ["ada", *(user.login for user in crowd)]
    first = sync(*logins)
    for user in crowd:
        hub.edit(user, login=f"new-{user.login}", bio="Moved")
        hub.add_user(user.login.removeprefix("new-"))
    ada.repositories[0].name = "machine"
    sync(*logins)
    sync(*(user.login for user in crowd))
    everything = client.corpus.list_changes(first)
    assert len(everything.items) == 13
    for size in (1, 2, 5):
        page = client.corpus.list_changes(first, page_size=size, include_total=True)
        assert (list(page), page.total) == (everything.items, 13)
    with pytest.raises(CursorMismatchError):
        client.corpus.list_changes(first, actors=["ada"], cursor=page.next_cursor)


def test_since_is_required_and_comes_first(client, sync, ada):
    first, second = sync("ada"), sync("bob")
    with pytest.raises(InvalidArgumentError, match="since is missing"):
        client.corpus.list_changes()
    with pytest.raises(InvalidArgumentError, match="Swap"):
        client.corpus.list_changes(second, snapshot=first)
