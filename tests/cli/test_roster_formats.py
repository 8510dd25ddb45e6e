"""The files that projects keep their people in. tests/cli/test_roster.py has lists and delimited tables."""

import io
import sys
from pathlib import Path

import pytest

from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.roster_files.reading import read_rosters
from support.rosters import FILES, workbook


@pytest.fixture(autouse=True)
def in_a_checkout(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def read(name, content, column=None):
    return read_rosters([write(name, content)], column)


def summary(roster):
    """Each account as `login:line`, with `=ID` for a pin and `*` for emeritus. Then teams, and `?line` for no login."""
    people = (
        f"{each.identity}{f'={each.pinned_id}' * bool(each.pinned_id)}{'*' * each.emeritus}:{each.places[0].line}"
        for each in roster.entries
    )
    teams = (f"@{team.name}:{team.place.line}" for team in roster.teams)
    return " ".join([*people, *teams, *(f"?{each.place.line}" for each in roster.omissions)])


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("name", FILES)
def test_each_format_gives_its_people_and_their_lines(name, newline):
    content, expected = FILES[name]
    assert summary(read(name, content.replace("\n", newline))) == expected


@pytest.mark.parametrize("name", ["voters.yml", "person.toml", "members.json", "tables.md"])
def test_standard_input_is_told_by_how_it_begins(name, monkeypatch):
    content, expected = FILES[name]
    content = content.replace("since = 2020-01-02T03:04:05Z", "# A person")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    assert summary(read_rosters([Path("-")])) == expected


def test_other_columns_and_the_section_are_carried():
    def columns(name):
        return read(name, FILES[name][0]).entries[0].columns

    assert columns("tables.md") == {"Name": ["Ada"], "Company": ["GitHub"], "section": ["People"]}
    assert columns("org.yaml") == {"section": ["admins", "teams.web.maintainers"]}
    assert columns("sigs.yaml") == {
        "section": ["chairs"],
        "name": ["Ada"],
        "handle": ["slacky"],
        "aliases": ["Countess"],
    }
    assert columns("CODEOWNERS") == {"pattern": ["*.py", "@types/"]}


def test_the_user_chooses_a_key_or_a_column():
    assert summary(read("org.yaml", FILES["org.yaml"][0], "web.maintainers")) == "ada:4"
    assert summary(read("voters.yml", FILES["voters.yml"][0], "ineligible_voters")) == "eve:4"
    assert summary(read("Chart.yaml", "maintainers:\n- {nick: ada, mail: x}\n", "nick")) == "ada:2"
    assert summary(read("a.md", "|Lead|Deputy|\n|-|-|\n|@ada|@bob|\n", "deputy")) == "bob:3"


def test_an_alias_is_expanded_from_the_nearest_file_above(monkeypatch):
    write("OWNERS_ALIASES", "aliases:\n  leads: [eve]\n")
    write("sub/OWNERS_ALIASES", "aliases:\n  unused: [eve]\n  Leads:\n  - ada\n  nobody: []\n")
    roster = read("sub/pkg/OWNERS", "approvers:\n- leads\n- nobody\n- bob\n")
    places = [(entry.login, str(entry.places[0])) for entry in roster.entries]
    assert (places, roster.omissions) == ([("ada", "sub/OWNERS_ALIASES:4"), ("bob", "sub/pkg/OWNERS:4")], [])
    monkeypatch.chdir("sub/pkg")
    assert summary(read_rosters([Path("OWNERS")])) == "ada:4 bob:4"


def test_a_workbook_gives_every_visible_sheet_with_logins():
    content = workbook(
        Current=[["Our team"], [], ["Name", "GitHub", "github_id"], ["Ada", "ada", 7], ["Num", 12345], ["Bob", "TBD"]],
        Alumni=[["login"], ["cy"]],
        Notes=[["Read me"], ["Keep this sorted"]],
        Guests=[["Nick"], ["di"]],
        Hidden=[["login"], ["eve"]],
    )
    roster = read("team.xlsx", content)
    assert summary(roster) == "ada=7:4 12345:5 cy*:2 ?6 ?1"
    assert str(roster.entries[2].places[0]) == "team.xlsx[Alumni]:2"
    assert summary(read("plain.xlsx", workbook(Sheet1=[["ada"], ["bob"]]))) == "ada:1 bob:2"


def test_a_checkout_gives_its_own_rosters_and_names_one_that_cannot_be_read(tmp_path):
    write("repo/.github/CODEOWNERS", "* @ada\n")
    write("repo/MAINTAINERS.md", "- @bob\n")
    write("repo/a/OWNERS", "labels: [docs]\n")
    write("repo/b/OWNERS", "approvers: [cy\n")
    write("repo/module/.git", "")
    for other in ("repo/vendor/x/OWNERS", "repo/module/OWNERS", "repo/.cache/OWNERS", "repo/team.yaml", "outside"):
        write(other, "approvers: [eve]\n")
    Path("repo/OWNERS").symlink_to(tmp_path / "outside")

    roster = read_rosters([Path("repo")])

    assert [str(entry.places[0]) for entry in roster.entries] == ["repo/MAINTAINERS.md:1", "repo/.github/CODEOWNERS:1"]
    assert [(each.place.file, "not valid YAML" in each.why) for each in roster.omissions] == [("repo/b/OWNERS", True)]


REFUSALS = {
    "loop.yaml": ("members: &a [*a]\n", "line 1 is not valid YAML"),
    "text.xlsx": ("login\nada\n", "not a readable workbook"),
    "bad.yaml": ("members:\n- ada\n- @bob\n", "line 3 is not valid YAML"),
    "bad.json": ('{"members":\n ["ada",]}', "not valid JSON: .* line 2"),
    "bad.toml": ('\nmembers = ["ada"\nx', "not valid TOML: .*line 3"),
    "nobody.yaml": ("labels: [docs]\n", "lists no accounts"),
    "two.md": ("|Lead|Deputy|\n|-|-|\n|@ada|@bob|\n", "line 1: several columns could hold the logins: Lead, Deputy"),
    "people.ods": ("", "the format .ods is not read"),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_a_file_that_is_wrong_is_refused_with_the_cause(name):
    content, cause = REFUSALS[name]
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read(name, content)


@pytest.mark.parametrize(
    ("name", "head", "row"),
    [("a.csv", "login,team\n", "user{0},a\nada,team{0}\n"), ("CODEOWNERS", "", "/{0} @ada @user{0}\n")],
)
def test_ten_times_the_rows_take_ten_times_the_steps(name, head, row):
    def steps(rows):
        path, count = write(name, head + "".join(map(row.format, range(rows)))), 0

        def step(*_):
            nonlocal count
            count += 1
            return step

        before = sys.gettrace()
        sys.settrace(step)
        try:
            read_rosters([path])
        finally:
            sys.settrace(before)
        return count

    steps(1)  # imports
    assert steps(2000) <= 11 * steps(200)
