"""`sync` and `discover`, and the verbs that read accounts back."""

import csv
import io
from datetime import UTC, datetime

import pytest

from gitcontribute_server.sandbox import populate


def statuses(reply):
    return {result["facet"]: result["status"] for result in reply["results"]}


@pytest.mark.bare_database
def test_sync_then_show_on_every_store(cli, hub, database):
    populate(hub)
    cli.ok("sync ada-example --database", database)
    hub.reset_stats()
    shown = cli.ok("show @Ada-Example --database", database).stdout
    assert all(fact in shown for fact in ("Ada Example", "1,815", "example-guild", "gist bernoulli", "and 2 more"))
    assert hub.requests == []


def test_without_a_token_only_named_facets_fail(cli, hub, monkeypatch):
    hub.add_user("ada", email="ada@example.com")
    monkeypatch.delenv("GITHUB_TOKEN")
    (advice,) = cli.ok("sync ada").stderr.splitlines()
    assert "pins" in advice and "GITHUB_TOKEN" in advice
    assert "could not see it" in cli.ok("show ada").stdout
    assert cli("sync ada --facet pinned_items").exit_code == 1
    assert cli("sync ada --period 2025").exit_code == 3


def test_exit_codes_tell_some_from_none(cli, hub):
    hub.add_user("ada")
    some = cli("sync ada nobody")
    assert (some.exit_code, cli("sync nobody").exit_code) == (3, 1)
    assert some.stdout.count("not found: nobody") == 1


def test_a_long_period_is_read_year_by_year(cli, hub):
    hub.add_user("ada")
    reply = cli.json("sync ada --facet profile --period 2023Q4..2025Q1")
    assert [
        (each["facet"], each["status"], each["period"] and each["period"]["start"][:10]) for each in reply["results"]
    ] == [
        ("profile", "complete", None),
        ("contributions", "complete", "2023-10-01"),
        ("contributions", "complete", "2024-01-01"),
        ("contributions", "complete", "2025-01-01"),
    ]


def test_one_budget_holds_for_every_batch_and_a_repeat_goes_on(cli, hub, tmp_path):
    (tmp_path / "crowd.txt").write_text("\n".join(hub.add_user(f"user{number}").login for number in range(350)))
    cut = cli("sync --file crowd.txt --facet profile --max-requests 2")
    assert (cut.exit_code, len(hub.requests)) == (3, 2)
    assert "not asked for" in cut.stdout

    hub.reset_stats()
    reply = cli.json("sync --file crowd.txt --facet profile --max-age 1d")
    assert [each["ref"] for each in reply["results"]] == [f"user{number}" for number in range(350)]
    assert {each["status"] for each in reply["results"]} == {"fresh", "complete"}
    assert reply["usage"]["requests"] == len(hub.requests)
    assert cli.json("search --coverage complete --at", reply["snapshot"])["total"] == 350


def test_a_limit_says_when_to_try_again(cli, hub):
    hub.add_user("ada")
    hub.retry_after, hub.default_step = 7200, "primary"
    done = cli("sync ada --facet profile")
    assert done.exit_code == 1
    assert "Try again after 20" in done.output


def test_a_cut_set_is_shown_as_partial(cli, hub):
    ada = hub.add_user("ada")
    for number in range(5):
        hub.add_repository(ada, f"engine-{number}")
    assert cli("sync ada --facet repositories_owned --max-items 2").exit_code == 3
    shown = cli.ok("show ada").stdout
    assert "at least 2  partial" in shown
    facets = cli.json("show ada")["facets"]
    assert (len(facets["repositories_owned"]["items"]), facets["organizations"]["items"]) == (2, None)


def test_a_miss_prints_the_command_that_mends_it(cli, hub):
    hub.add_user("ada"), hub.add_user("bob")
    cli.ok("sync bob --database other.db")
    missed = cli("show ada --database other.db")
    assert missed.exit_code == 1
    cli.ok(missed.stderr.split("with: gitcontribute ")[1])
    cli.ok(cli.ok("show ada --database other.db").stderr.split("missing: gitcontribute ")[1])
    assert cli.ok("show ada --database other.db").stderr == ""


def test_an_old_snapshot_keeps_its_answer(cli, hub):
    hub.add_user("ada", name="Before")
    snapshot = cli.json("sync ada")["snapshot"]
    hub.edit("ada", name="After")
    hub.rename("ada", "countess")
    assert "ada was renamed to countess" in cli.ok("sync ada").stdout
    assert "After" in cli.ok("show ada").stdout
    assert "Before" in cli.ok("show ada --at", snapshot).stdout
    assert cli("show ada --at", snapshot[:-3]).exit_code == 2


def test_text_from_github_stays_text(cli, hub):
    facts = {"name": "[bold]x[/bold] :smile:", "bio": "\x1b[31mred \u202eevil", "company": "=1+1"}
    hub.add_user("odd", **facts)
    cli.ok("sync odd")
    shown = cli.ok("show odd").stdout
    assert facts["name"] in shown and r"\x1b[31mred \u202eevil" in shown
    assert facts["name"] in cli.ok("search odd").stdout
    assert next(csv.DictReader(io.StringIO(cli.ok("search odd --csv").stdout)))["company"] == "'=1+1"
    assert facts.items() <= cli.json("show odd")["actor"]["profile"].items()


def test_hits_have_no_profile_until_their_list_is_synced(cli, hub, tmp_path):
    for number in range(120):
        hub.add_user(f"user{number}", location="Lagos", followers=number)
    (tmp_path / "hits.csv").write_text(cli.ok("discover location:Lagos --sort followers --limit 110 --csv").stdout)
    assert "profile not read" in cli.ok("search user119").stdout
    assert cli.json("search --location lagos")["total"] == 0

    cli.ok("sync --file hits.csv --facet profile")
    found = cli.json("search --location lagos --max-followers 50 --sort followers --limit 2")
    assert (found["total"], [actor["login"] for actor in found["items"]]) == (41, ["user50", "user49"])
    assert cli.json("status")["facets"][0]["complete"] == 110


def test_a_time_filter_takes_an_age(cli, hub):
    hub.add_user("old"), hub.add_user("new", created_at=datetime.now(UTC))
    cli.ok("sync old new --facet profile")

    assert [each["login"] for each in cli.json("search --created-after 90d")["items"]] == ["new"]
