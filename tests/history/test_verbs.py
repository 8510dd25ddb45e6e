import json
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from gitcontribute import StorageUnavailableError
from gitcontribute_server.cli import deleting
from gitcontribute_server.cli.app import app
from gitcontribute_server.corpus.export import stream


@pytest.fixture
def run(hub, ada, tmp_path, monkeypatch):
    """The command, in an empty folder, on a corpus whose snapshot `first` has ada and bob."""
    monkeypatch.setenv("GITCONTRIBUTE_GITHUB_URL", hub.url)
    monkeypatch.setenv("GITHUB_TOKEN", hub.token)
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")

    def command(line, code=0, typed=None):
        done = CliRunner().invoke(app, shlex.split(line), input=typed, catch_exceptions=False)
        assert code in (None, done.exit_code), done.output
        return json.loads(done.stdout) if "--json" in line else done.output

    command("sync ada bob --period 2024")
    command("snapshot name first")
    return command


def test_at_takes_a_name_a_time_or_a_token(hub, run, ada):
    first = run("snapshot show --json")
    hub.edit(ada, name="Augusta")
    run("sync ada")
    for at in ("first", "FIRST", first["committed_at"], first["snapshot"]):
        assert "Ada Example" in run(f"show ada --at {at}")
        assert run(f"snapshot show --at {at} --json") == first
    assert "Augusta" in run("show ada --at 0s")
    assert "It began at" in run("status --at 7d", 1)
    assert "It began at" in run("status --at '2020-01-01 10:00 UTC'", 1)
    assert "in the future" in run("status --at 2199", 2)
    assert "day or the month" in run("status --at 03/04/2025", 2)
    assert "No snapshot is named frist" in run("status --at frist", 2)


def test_names_are_listed_and_removed(run):
    assert "first" in run("snapshot list")
    run("snapshot unname first")
    assert run("snapshot list --json") == []


def test_changes_are_shown_as_text_and_without_private_names(hub, run, ada):
    hub.edit(ada, bio="[red]x\x1b[2J", followers=0, pins=[], organizations=[])
    hub.account("cabal").repositories[0].name = "scheme"
    run("sync ada --period 2024")
    lines = [" ".join(line.split()) for line in run("changes --since first").splitlines()]
    assert lines[2:] == [
        "ada bio - [red]x\\x1b[2J",
        "ada followers 3 0",
        "ada removed from organizations guild -",
        "ada removed from pinned items ada/engine -",
        "ada removed from pinned items gist abc123 -",
        "cabal repository renamed (private) (private)",
    ]
    assert "scheme" not in str(run("changes --since first --json"))
    assert "cabal/scheme" in run("changes --since first --kind repository_renamed --include-private")
    limited = run("changes ada --since first --limit 2 --json")
    assert (len(limited["items"]), limited["has_more"]) == (2, True)
    assert "had not seen nobody" in run("changes bob nobody --since first", 3)


def test_an_export_overwrites_nothing(run):
    manifest = run("export data --format csv --at first --json")
    names = {"manifest.json", "columns.json", *(file["name"] for file in manifest["files"])}
    assert {path.name for path in Path("data").iterdir()} == names
    for taken in ("data", "data/actors.csv", "."):
        assert "overwrites nothing" in run(f"export {taken}", 2)
    assert "Cannot write" in run("export missing/data", 1)


def logins_in(folder):
    return [json.loads(line)["login"] for line in Path(folder, "actors.jsonl").read_text().splitlines()]


def test_an_export_of_a_roster_goes_by_its_lock_and_names_who_is_missing(hub, run, ada):
    Path("team.txt").write_text("ada\nnobody\n")
    run("audit --file team.txt", None)
    hub.rename("ada", "countess")
    hub.add_user("ada")
    run("sync ada countess")

    assert "pins no account to the login, so left out: nobody" in run("export pinned --file team.txt", 3)
    assert logins_in("pinned") == ["countess"]
    said = run("export typed ada bob stranger", 3)
    assert ("pins one, so left out: ada" in said, "token, so left out: stranger" in said) == (True, True)
    assert logins_in("typed") == ["bob"]
    assert "nothing to export" in run("export none nobody --lock team.lock", 1)
    assert "--job is empty" in run("export none --job ''", 2)
    assert not Path("none").exists()


def test_an_export_chosen_by_concealed_members_needs_include_private(hub, run, ada):
    guild = hub.account("guild")
    hub.viewer.private_organizations.append(guild)
    hub.add_team(guild, "core", members=[ada])
    run("members guild/core")
    Path("CODEOWNERS").write_text("* @bob @guild/core\n")
    for choice in ("--members guild", "--members guild/core", "--file CODEOWNERS"):
        assert "needs --include-private" in run(f"export data {choice}", 2)
    run("export data --file CODEOWNERS --include-private")
    assert logins_in("data") == ["bob", "ada"]


def test_an_export_keeps_an_empty_folder_closed_to_others(run):
    Path("data").mkdir(mode=0o700)
    run("export data")
    assert Path("data").stat().st_mode & 0o777 == 0o700


def test_a_failed_export_leaves_nothing(run, monkeypatch):
    def fail(*_):
        raise StorageUnavailableError("The disk went away.")

    monkeypatch.setattr(stream._File, "description", fail)
    assert "disk went away" in run("export data", 1)
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(
    ("verb", "probe"),
    [("forget ada", "show ada"), ("prune --before 0s", "status --at {earlier}")],
    ids=["forget", "prune"],
)
def test_it_asks_before_it_deletes(run, monkeypatch, verb, probe):
    run("sync ada")
    probe = probe.format(earlier=run("snapshot show --json")["snapshot"])
    run("sync bob")
    assert "Would delete" in run(f"{verb} --dry-run --yes")
    assert "--yes" in run(verb, 2, typed="y\n")
    monkeypatch.setattr(deleting, "_has_terminal", lambda: True)
    assert "Nothing was deleted" in run(verb, 1, typed="\n")
    run(probe)
    assert "Deleted" in run(verb, typed="y\n")
    run(probe, 1)


def test_the_replay_list_holds_no_login_and_mends_a_restored_corpus(run, ada):
    run("backup old.db")
    assert "holds nobody" in run("forget ada nobody --yes --replay-list forgotten.txt", 3)
    run("forget github:id:77 --yes --replay-list forgotten.txt")
    assert Path("forgotten.txt").read_text() == f"github:id:{ada.id}\ngithub:id:77\n"
    replayed = run("forget --file forgotten.txt --database old.db --yes --json")
    assert [result["status"] for result in replayed["results"]] == ["erased", "barred"]
    run("show ada --database old.db", 1)


def test_another_file_is_not_taken_for_the_replay_list(run):
    Path("team.txt").write_text("ada\nbob\n")
    assert "no replay list" in run("forget ada --yes --replay-list team.txt", 2)
    run("show ada")


def test_forget_asks_for_an_id_after_a_takeover(hub, run, ada):
    hub.rename(ada, "countess")
    stranger = hub.add_user("ada")
    run("sync ada")
    said = " ".join(run("forget ada --yes", 1).split())
    assert f"github:id:{ada.id} (now countess)" in said and f"github:id:{stranger.id} (now ada)" in said
    assert run("show ada --json")


def test_forget_succeeds_when_it_is_repeated(run):
    run("forget ada --yes")
    assert "already forgotten" in run("forget ada --yes")
