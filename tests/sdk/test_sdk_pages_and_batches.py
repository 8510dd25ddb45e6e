import pytest

from gitcontribute import Cursor, InvalidArgumentError, SnapshotToken, in_batches
from gitcontribute import v1 as pb

LOGINS = [f"user{number}" for number in range(250)]


@pytest.fixture
def three_pages(fake):
    # The middle page is empty: only an empty cursor means the end.
    pages = {"": (["a", "b"], "two"), "two": ([], "three"), "three": (["c"], "")}

    def answer(request, _):
        logins, cursor = pages[request.cursor]
        return pb.SearchActorsResponse(items=[{"login": each} for each in logins], next_cursor=cursor, snapshot="s1")

    fake.answers["SearchActors"] = answer


def test_iterating_walks_every_page_with_the_same_filters(driver, either_client, fake, three_pages):
    page = driver.wait(either_client.corpus.search_actors("x", sort="login"))
    assert [actor.login for actor in page.items] == ["a", "b"]
    assert len(fake.requests) == 1
    assert [actor.login for actor in driver.collect(page)] == ["a", "b", "c"]
    assert fake.requests == [
        pb.SearchActorsRequest(query="x", sort=pb.ACTOR_SORT_LOGIN, cursor=cursor) for cursor in ("", "two", "three")
    ]
    assert [actor.login for actor in driver.collect(page)] == ["a", "b", "c"]


def test_pages_show_their_cursors_and_a_cursor_resumes(driver, either_client, three_pages):
    pages = driver.collect(driver.wait(either_client.corpus.search_actors()).pages())
    assert [page.next_cursor for page in pages] == [Cursor("two"), Cursor("three"), None]
    for cursor in (pages[1].next_cursor, str(pages[1].next_cursor)):
        assert driver.wait(either_client.corpus.search_actors(cursor=cursor)) == pages[2]


def test_batched_reads_keep_order_options_and_one_snapshot(driver, either_client, fake):
    fake.answers["GetActorFacets"] = lambda request, _: pb.GetActorFacetsResponse(
        results=[{"ref": ref} for ref in request.refs], snapshot=request.snapshot or f"s{len(fake.calls)}"
    )
    reply = driver.wait(in_batches(either_client.corpus.get_actor_facets, iter(LOGINS), facets=iter(["profile"])))
    assert [result.ref for result in reply.results] == LOGINS
    assert reply.snapshot == SnapshotToken("s1")
    assert [(len(each.refs), each.snapshot) for each in fake.requests] == [(100, ""), (100, "s1"), (50, "s1")]
    assert all(each.facets == [pb.FACET_PROFILE] for each in fake.requests)


@pytest.fixture
def syncs_at_two_requests_a_batch(fake):
    fake.answers["SyncActors"] = lambda request, _: pb.SyncActorsResponse(
        results=[
            {"ref": ref, "facet": facet, "status": pb.SYNC_STATUS_COMPLETE}
            for ref in request.users
            for facet in request.facets
        ],
        snapshot=f"s{len(fake.calls)}",
        usage={"requests": 2, "points": 1, "graphql_remaining": {"value": 3 - len(fake.calls)}},
        advice=["Add read:user."],
    )


def test_batched_syncs_add_up_usage_and_give_the_last_snapshot(driver, either_client, syncs_at_two_requests_a_batch):
    done = driver.wait(in_batches(either_client.github.sync_actors, LOGINS, facets="profile"))
    assert [result.ref for result in done.results] == LOGINS
    assert done.usage.to_dict() == {"requests": 6, "points": 3, "rest_remaining": None, "graphql_remaining": 0}
    assert (done.snapshot, done.advice) == (SnapshotToken("s3"), ["Add read:user."])


def test_max_requests_bounds_all_the_batches_together(sdk, fake, syncs_at_two_requests_a_batch):
    facets = ["profile", "organizations"]
    done = in_batches(sdk.github.sync_actors, LOGINS, facets=facets, max_requests=4)
    assert [request.max_requests for request in fake.requests] == [4, 2]
    assert [(each.ref, each.facet) for each in done.results] == [(ref, facet) for ref in LOGINS for facet in facets]
    assert {(each.status, each.reason) for each in done.results[400:]} == {("retryable", "max_requests")}


def test_one_ref_is_one_batch(sdk, fake):
    fake.answers["GetActors"] = pb.GetActorsResponse(snapshot="s1")
    in_batches(sdk.corpus.get_actors, "ada")
    assert fake.requests == [pb.GetActorsRequest(refs=["ada"])]


def test_a_paged_call_is_refused(sdk):
    with pytest.raises(InvalidArgumentError, match="pages"):
        in_batches(sdk.corpus.search_contributions, LOGINS)


def test_an_option_without_its_name_is_refused_and_not_dropped(sdk, fake, syncs_at_two_requests_a_batch):
    with pytest.raises(InvalidArgumentError, match="by name"):
        in_batches(sdk.github.sync_actors, ["ada"], ["profile"])
    assert fake.requests == []


def test_an_audit_is_refused(sdk):
    with pytest.raises(InvalidArgumentError, match="one call"):
        in_batches(sdk.github.audit_actors, LOGINS)


def test_a_replys_view_can_be_sent_back(sdk, fake):
    fake.answers["AuditActors"] = pb.AuditActorsResponse(pins=[{"ref": "ada"}])
    sdk.github.audit_actors(["ada"], pins=sdk.github.audit_actors(["ada"]).pins)
    assert [pin.ref for pin in fake.requests[1].pins] == ["ada"]
