"""AuditActors through the SDK. tests/cli/test_audit.py has each finding, through the command."""

import pytest

from gitcontribute import InvalidArgumentError
from gitcontribute_server.sandbox import Reply


def findings(reply):
    return {each.ref: each.finding for each in reply.results if each.finding != "ok"}


def test_one_call_audits_a_whole_roster_from_its_pins_alone(hub, client, connect, new_database):
    accounts = [hub.add_user(f"user{number}") for number in range(1200)]
    logins = [account.login for account in accounts]
    first = client.github.audit_actors(logins)
    assert (first.gravest, findings(first)) == ("ok", {})
    assert {pin.ref: pin.database_id for pin in first.pins} == {account.login: account.id for account in accounts}
    assert all(each.newly_pinned for each in first.results)

    hub.rename("user7", "moved"), hub.rename("user207", "other"), hub.delete("user1107")
    stranger = hub.add_user("user7")
    hub.reset_stats()
    second = connect(database=new_database()).github.audit_actors(logins, pins=first.pins)

    assert findings(second) == {"user7": "taken_over", "user207": "renamed", "user1107": "gone"}
    taken = second.results[7]
    assert (taken.pinned_id, taken.holder_id, taken.renamed_to) == (accounts[7].id, stranger.id, "moved")
    assert (second.gravest, second.pins) == ("taken_over", first.pins)
    assert second.usage.requests == len(hub.requests) <= 12 + 3 + 3  # batches, look-ups, and a few to spare


def test_accepting_changes_no_id_unless_the_new_holder_is_named(hub, client):
    ada, bob = hub.add_user("ada"), hub.add_user("bob")
    pins = client.github.audit_actors(["ada", "bob"]).pins
    hub.delete("ada"), hub.rename("bob", "Robert")
    stranger = hub.add_user("ada")

    reply = client.github.audit_actors(["ada", "bob"], pins=pins, accept=True)
    assert (reply.gravest, [each.accepted for each in reply.results]) == ("taken_over", [False, True])
    assert [(pin.ref, pin.database_id) for pin in reply.pins] == [("ada", ada.id), ("bob", bob.id), ("robert", bob.id)]

    trusted = {"login": "ada", "holder_id": stranger.id}
    reply = client.github.audit_actors(["ada", "bob"], pins=reply.pins, accept_takeovers=trusted)
    assert (reply.gravest, reply.pins[0].database_id) == ("ok", stranger.id)
    assert [(each.accepted, each.newly_accepted) for each in reply.results] == [(True, True), (True, False)]


def test_every_spelling_of_a_login_gets_its_result_and_they_share_a_pin(hub, client):
    ada = hub.add_user("ada")
    reply = client.github.audit_actors(["Ada", "@ada"], pins=[{"ref": "ADA", "database_id": ada.id + 1000}])
    assert (findings(reply), len(reply.pins)) == ({"Ada": "taken_over", "@ada": "taken_over"}, 1)


def test_what_the_budget_leaves_out_is_not_checked_and_gets_no_pin(hub, client):
    logins = [hub.add_user(f"user{number}").login for number in range(1100)]
    reply = client.github.audit_actors(logins, max_requests=3)
    unchecked = [each for each in reply.results if each.finding == "could_not_check"]
    assert (reply.gravest, len(hub.requests)) == ("could_not_check", 3)
    assert {each.reason for each in unchecked} == {"max_requests"}
    assert 0 < len(reply.pins) == len(logins) - len(unchecked) <= 300


def test_a_failure_after_the_first_answers_loses_no_finding(hub, client):
    ada = hub.add_user("ada")
    client.github.sync_actors([hub.viewer.login])
    hub.script(None)
    hub.default_step = Reply(401, {"message": "Bad credentials"})
    [result] = client.github.audit_actors("ada", pins=[{"ref": "ada", "database_id": ada.id + 1000}]).results
    assert result.finding == "taken_over"
    assert "could not be looked up" in result.detail


def test_a_request_that_makes_no_sense_is_refused_before_anything_is_sent(hub, client):
    pin = {"ref": "ada", "database_id": 1}
    for request, cause in [
        ({"users": ["ada"] * 100_001}, "at most 100000"),
        ({"locked": True}, "Nothing pins ada"),
        ({"pins": pin, "locked": True, "accept": True}, "a locked audit may not"),
        ({"pins": [pin, {"ref": "Ada", "database_id": 2}]}, "two different pins"),
        ({"pins": pin | {"database_id": 0}}, "has the ID 0"),
        ({"pins": pin | {"accepted": "taken_over"}}, "may accept only"),
        ({"pins": pin | {"accepted": "renamed"}}, "needs renamed_to"),
        ({"accept_takeovers": {"login": "bob", "holder_id": 1}}, "not among the logins"),
        ({"accept_takeovers": {"login": "ada"}}, "give one ID"),
    ]:
        with pytest.raises(InvalidArgumentError, match=cause):
            client.github.audit_actors(**{"users": ["ada"]} | request)
    assert hub.requests == []
