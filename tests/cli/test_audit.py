import itertools

import pytest

from gitcontribute_server.cli.exits import ExitCode
from gitcontribute_server.sandbox import Reply


@pytest.fixture
def team(hub, tmp_path):
    (tmp_path / "team.txt").write_text("Bob\nada\ncy\n")
    return {login: hub.add_user(login) for login in ("ada", "bob", "cy")}


@pytest.fixture(params=["a fresh corpus each time", "one corpus"])
def audit(request, cli):
    runs = itertools.count() if "fresh" in request.param else itertools.repeat(0)
    return lambda *more: cli("audit --file team.txt --database", f"{next(runs)}.db", *more)


@pytest.fixture
def lock(tmp_path):
    return lambda: (tmp_path / "team.lock").read_text().splitlines()[1:]


def take_over(hub, login):
    hub.rename(login, f"{login}-moved")
    return hub.add_user(login)


def test_the_first_audit_pins_every_login(audit, team, lock):
    assert audit().exit_code == 0
    assert lock() == [f"{login} {account.id}" for login, account in team.items()]


@pytest.mark.parametrize(
    ("change", "code", "words"),
    [
        (lambda hub: hub.rename("ada", "countess"), ExitCode.RENAMED, "Now countess"),
        (lambda hub: hub.delete("ada"), ExitCode.GONE, "gone"),
    ],
)
def test_a_finding_fails_until_it_is_accepted(audit, hub, team, lock, change, code, words):
    audit()
    pinned = lock()
    change(hub)
    for done in (audit(), audit()):
        assert (done.exit_code, lock()) == (code, pinned)
        assert words in done.stdout
    assert [audit("--accept").exit_code, audit().exit_code] == [0, 0]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda hub: take_over(hub, "ada"), "is now ada-moved"),
        (lambda hub: (hub.delete("ada"), hub.add_organization("ada"))[1], "of the kind organization"),
    ],
)
def test_a_takeover_is_accepted_only_by_the_id_of_the_new_holder(audit, hub, team, lock, change, words):
    audit()
    pinned = lock()
    holder = change(hub)
    for more in ([], ["--accept"], ["--accept-takeover", f"ada={team['bob'].id}"]):
        done = audit(*more)
        assert (done.exit_code, lock()) == (ExitCode.TAKEN_OVER, pinned)
        assert words in done.stdout
        assert f"--accept-takeover ada={holder.id}" in done.stderr
    assert [audit("--accept-takeover", f"@Ada={holder.id}").exit_code, audit().exit_code] == [0, 0]
    assert lock()[0].startswith(f"ada {holder.id}")


def test_accepting_a_rename_does_not_accept_a_takeover_since_the_last_look(audit, hub, team, lock):
    audit()
    hub.rename("bob", "robert")
    assert audit().exit_code == ExitCode.RENAMED
    take_over(hub, "ada")
    assert audit("--accept").exit_code == ExitCode.TAKEN_OVER
    assert lock()[:2] == [f"ada {team['ada'].id}", f"bob {team['bob'].id} renamed:robert"]


@pytest.mark.parametrize("given", ["ada", "ada=", "ada=0", "ada=x", "stranger=1"])
def test_a_takeover_that_is_badly_named_is_refused_before_any_request(cli, hub, team, given):
    assert (cli("audit --file team.txt --accept-takeover", given).exit_code, hub.requests) == (ExitCode.USAGE, [])


def test_a_change_of_letter_case_is_no_finding(audit, hub, team):
    audit()
    hub.rename("ada", "ADA")
    assert audit().exit_code == 0


def test_an_accepted_rename_does_not_hide_a_later_takeover(audit, hub, team):
    audit()
    hub.rename("ada", "countess")
    audit("--accept")
    hub.add_user("ada")
    assert audit().exit_code == ExitCode.TAKEN_OVER


def test_claiming_a_login_that_named_nobody_is_a_takeover(audit, hub, team):
    hub.delete("ada")
    assert audit().exit_code == ExitCode.GONE
    hub.add_user("ada")
    assert audit().exit_code == ExitCode.TAKEN_OVER


def test_organizations_and_bots_are_not_users(cli, hub):
    hub.add_organization("guild"), hub.add_bot("helper[bot]")
    assert [each["finding"] for each in cli.json("audit guild helper[bot]")["results"]] == ["not_a_user"] * 2
    assert cli("audit guild --lock a.lock").exit_code == ExitCode.NOT_A_USER
    cli.ok("audit guild --lock a.lock --accept")
    cli.ok("audit guild --lock a.lock")


def test_a_finding_about_an_id_can_be_accepted(cli, hub, team):
    hub.delete("ada")
    line = f"audit github:id:{team['ada'].id} github:id:{team['bob'].id} --lock a.lock"
    assert [cli(line, *more).exit_code for more in ([], ["--accept"], [])] == [ExitCode.GONE, 0, 0]


def test_the_corpus_vouches_for_a_login_that_the_lock_lacks(cli, hub, team, lock):
    cli.ok("sync ada --facet profile")
    take_over(hub, "ada")
    assert [cli("audit --file team.txt").exit_code for _ in range(2)] == [ExitCode.TAKEN_OVER] * 2
    assert f"ada {team['ada'].id}" in lock()


def test_a_failed_look_up_is_never_gone_and_never_accepted(audit, hub, team, lock):
    audit()
    pinned = lock()
    hub.rename("ada", "countess")
    hub.script(None)
    hub.default_step = Reply(403, {"message": "Resource not accessible"})
    done = audit("--accept")
    assert (done.exit_code, lock()) == (ExitCode.COULD_NOT_CHECK, pinned)


def test_a_login_that_leaves_the_roster_keeps_its_pin(audit, team, lock, tmp_path):
    audit()
    pinned = lock()
    (tmp_path / "team.txt").write_text("ada\n")
    assert (audit("--accept").exit_code, lock()) == (0, pinned)


def test_a_large_roster_costs_a_request_for_100_logins_and_one_for_each_oddity(cli, hub, tmp_path):
    (tmp_path / "all.txt").write_text("\n".join(hub.add_user(f"user{number}").login for number in range(400)))
    cli.ok("audit --file all.txt")
    take_over(hub, "user7"), hub.rename("user207", "other"), hub.delete("user307")
    hub.reset_stats()
    found = {each["login"]: each["finding"] for each in cli.json("audit --file all.txt --database new.db")["results"]}
    assert {login: finding for login, finding in found.items() if finding != "ok"} == {
        "user7": "taken_over",
        "user207": "renamed",
        "user307": "gone",
    }
    assert len(hub.requests) <= 4 + 3 + 3  # batches, oddities, and a few to spare

    hub.reset_stats()
    assert cli("sync --file all.txt --facet profile --database newer.db").exit_code == ExitCode.PARTIAL
    assert len(hub.requests) < 40


def test_an_accepted_rename_pins_the_new_login_too(audit, hub, team, tmp_path):
    audit()
    hub.rename("ada", "Countess")
    audit("--accept")
    take_over(hub, "Countess")
    (tmp_path / "team.txt").write_text("countess\n")
    assert audit().exit_code == ExitCode.TAKEN_OVER


def test_an_audit_of_some_logins_keeps_the_pin_of_one_that_named_nobody(cli, audit, hub, team):
    hub.delete("ada")
    audit("--accept")
    cli.ok("audit bob --lock team.lock")
    hub.add_user("ada")
    assert audit().exit_code == ExitCode.TAKEN_OVER


@pytest.mark.parametrize("line", ["audit ada", "audit --file team.txt"])
def test_a_takeover_that_a_sync_saw_first_is_still_a_finding(cli, hub, team, line):
    cli.ok("sync ada --facet profile")
    take_over(hub, "ada")
    cli.ok("sync ada --facet profile")
    assert [cli(line).exit_code for _ in range(2)] == [ExitCode.TAKEN_OVER] * 2


def test_an_accepted_finding_about_an_id_ends_when_the_account_returns(cli, team, tmp_path):
    ref = f"github:id:{team['ada'].id}"
    (tmp_path / "a.lock").write_text(f"{ref} {team['ada'].id} gone\n")
    cli.ok("audit --lock a.lock", ref)
    assert "gone" not in (tmp_path / "a.lock").read_text()


def test_a_rewritten_lock_keeps_its_permissions(audit, hub, team, tmp_path):
    audit()
    (tmp_path / "team.lock").chmod(0o600)
    hub.delete("ada")
    audit("--accept")
    assert (tmp_path / "team.lock").stat().st_mode & 0o777 == 0o600


def test_a_locked_audit_trusts_no_login_that_the_lock_does_not_pin(audit, hub, team, lock):
    assert (audit("--locked").exit_code, hub.requests) == (ExitCode.USAGE, [])
    audit()
    pinned = lock()
    assert audit("--locked").exit_code == 0
    hub.rename("ada", "countess")
    assert (audit("--locked").exit_code, lock()) == (ExitCode.RENAMED, pinned)


def test_every_roster_is_audited_against_one_lock(cli, hub, team, tmp_path):
    (tmp_path / "a").write_text("ada\n"), (tmp_path / "b").write_text("bob\n")
    cli.ok("audit --file a"), cli.ok("audit --file b")
    take_over(hub, "ada")

    for line in ("audit --file a --file b --locked", "sync --file a --file b"):
        refused = cli(line)
        assert refused.exit_code == ExitCode.USAGE
        assert "name it with --lock. To keep the pins in a.lock, b.lock" in refused.stderr

    (tmp_path / "all.lock").write_text((tmp_path / "a.lock").read_text() + (tmp_path / "b.lock").read_text())
    results = cli.json("audit --file a --file b --lock all.lock --locked --database new.db")["results"]
    assert [(each["login"], each["finding"]) for each in results] == [("ada", "taken_over"), ("bob", "ok")]


def test_an_audit_gives_up_on_a_github_that_keeps_failing(cli, hub):
    hub.default_step = "502"

    reply = cli.json("audit", *(f"user{n}" for n in range(2000)))

    assert {each["finding"] for each in reply["results"]} == {"could_not_check"}
    assert hub.stats.requests < 200
