"""The files that projects keep their people in. tests/cli/test_roster.py has lists and delimited tables."""

import io
import sys
from pathlib import Path

import pytest
import xlsxwriter

from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.roster_files.reading import read_rosters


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


def workbook(**sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in rows.items() if isinstance(rows, dict) else enumerate(rows):
                sheet.write_row(number, 0, row)
            if name == "Hidden":
                sheet.hide()
    return content.getvalue()


FILES = {
    "CODEOWNERS": (
        "# Tell @eve first\n*.py @ada @Guild/Core  # not @eve\n"
        "/a\\ b/ @bob ops@example.org\n/free/\n/x cy\n@types/ @ada\n",
        "ada:2 bob:3 @guild/core:2 ?5",
    ),
    "OWNERS": (
        "options:\n  no_parent_owners: true\nfilters:\n  '.*':\n    approvers: [ada, 007]\n    labels: [docs]\n"
        "    required_reviewers:\n    - guild/core\nreviewers:\nemeritus_approvers:\n- bob\n- ada\n",
        "ada:5 007:5 bob*:11 @guild/core:8",
    ),
    "org.yaml": (
        "name: Guild\nmembers_can_fork: true\nadmins: &boss\n- ada\nteams:\n  web:\n    maintainers: *boss\n"
        "    members:\n    - 'null'\n    - null\n    - TBD\n    repos: {site: admin}\n",
        "ada:4 null:9 ?10 ?11",
    ),
    "voters.yml": ("eligible_voters:\n- ada\nineligible_voters:\n- eve\n---\nleads: bob\n", "ada:2 bob:6"),
    "sigs.yaml": (
        "github: https://github.com/guild/site\nchairs:\n- name: Ada\n  handle: slacky\n  github: ada\n  github_id: 7\n"
        "  aliases: [Countess]\n  slack: {username: x}\n- name: Bob\n- {github_id: 9}\n- {login: cy, emeritus: true}\n",
        "ada=7:5 github:id:9:10 cy*:11 ?9",
    ),
    "merged.yaml": ("a: &a {leads: [ada]}\nalumni: {<<: *a, members: [bob]}\n", "ada:1 bob*:2"),
    "team.toml": (
        'about = """\n"eve" # \'\n"""\n[people] # "eve"\nleads = ["ada"]\nmembers = [\n  "ada",\n  \'bob\',\n'
        '  { github = "cy", roles = ["x"] },\n]\nalumni = ["di"]\n'
        'included-teams = ["web"]\n[github]\norgs = ["guild"]\n',
        "ada:5 bob:8 cy:9 di*:11",
    ),
    "person.toml": ('since = 2020-01-02T03:04:05Z\ngithub = "ada"\ngithub-id = 1_007\n', "ada=1007:2"),
    "toml/MAINTAINERS": (
        '# Who runs this\n[Org."Core maintainers"]\npeople = ["countess"]\n[Org.Alumni]\npeople = ["bob"]\n'
        '[people.countess]\nGitHub = "ada"\n[people.bob]\nGitHub = "bob "\n[people.cy]\nGitHub = "cy"\n',
        "ada:7 bob*:9 cy:11",
    ),
    "members.json": (
        '[\n\t{"login": "ada", "id": 1, "bio": "\\ud83d\\ude00 \\" # \'"},\n\t{"name": "Bob",\n\t "login": null},\n'
        '\t{"login":12345,"github_id":9}\n]',
        "ada:2 12345=9:5 ?4",
    ),
    "list.json": ('["ada",\n "bob"]', "ada:1 bob:2"),
    "text/MAINTAINERS": (
        "Ask in chat, or open an issue.\n\n# Like so: Name <address> (@eve)\nAda L <ada@example.org> (@ada) pkg:*\n"
        "Bob, Acme (github: @bob, slack: @bobby)\nCy <cy@example.org>\n\nEmeritus\n--------\nDi https://github.com/di\n",
        "ada:4 bob:5 di*:10 ?6",
    ),
    "tables.md": (
        "# People\n\n| Name | GitHub | Company |\n|---|:-:|---|\n| Ada | [Ada L](https://github.com/ada) | GitHub |\n"
        "| Bob | `bob` | [Acme](https://github.com/acme) |\n| Cy | [@cy](https://github.com/eve) |\n| Di | TBD |\n\n"
        "## Former maintainers\n\n### Web\n\nWho | Company\n--- | ---\n@ed<br>@flo | @acme\n\n"
        "## Releases\n\n| Version | Date |\n|-|-|\n| one | May |\n\n| Cut | off |\n",
        "ada:5 bob:6 ed*:16 flo*:16 ?7 ?8 ?24",
    ),
    "lists.md": (
        "- [Rules](https://github.com/guild/site/blob/main/RULES.md)\n\nThanks, @eve.\n\n# Maintainers and alumni\n\n"
        "- [Ada](https://github.com/ada), [Acme](https://github.com/acme)\n  - Areas: `@eve`\n"
        "- docs: [Bob](https://github.com/bob),\n  [Cy](https://github.com/cy)\n- Di <di@example.org>\n"
        "<!-- - @eve -->\n\n**Emeritus**\n\n* Ed (ed@example.org / @ed)\n\n```\n- @eve\n```\n",
        "ada:7 bob:9 cy:10 ed*:16 ?11",
    ),
    "lines.md": ("# Team\n\nAda (@ada)\n[Bob](https://github.com/bob)\n\n- Cy <cy@example.org>\n", "ada:3 bob:4 ?6"),
    "rules.toml": ('leads = ["ada"]\n[rules.maintainers]\ntext = "Be kind"\n[members]\nbob = "admin"\n', "ada:1 ?5"),
    "pasted.txt": ("| login | team |\n| ----- | ---- |\n| ada | core |\n", "ada:3"),
}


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


ALIAS_BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(30))
REFUSALS = {
    "bomb.yaml": (ALIAS_BOMB, "aliases stand for more than 500,000 values"),
    "loop.yaml": ("members: &a [*a]\n", "line 1 is not valid YAML"),
    "chain.yaml": ("- &a0 x\n" + "".join(f"- &a{n + 1} [*a{n}]\n" for n in range(60)), "more than 50 levels"),
    "deep.yaml": ("[" * 100_000, "more than 50 levels"),
    "deep.json": ("[" * 200_000 + "]" * 200_000, "more than 50 levels"),
    "deep.toml": ("a = " + "[" * 100_000, "more than 50 levels"),
    "dotted.toml": ("a." * 60 + "a = 1", "more than 50 levels"),
    "deep.md": ("> " * 1000 + "- @ada", "more than 50 levels"),
    "sparse.xlsx": (workbook(S={0: ["login"], 1_000_000: [None] * 16_000 + ["x"]}), "more than 5,000,000 cells"),
    "repeated.xlsx": (workbook(S=[["x" * 32_000] * 100] * 70), "more than 200 MB"),
    "text.xlsx": ("login\nada\n", "not a readable workbook"),
    "wide.csv": ("login" + ",x" * 1000 + "\nada\n", "more than 1,000 columns"),
    "bad.yaml": ("members:\n- ada\n- @bob\n", "line 3 is not valid YAML"),
    "bad.json": ('{"members":\n ["ada",]}', "not valid JSON: .* line 2"),
    "bad.toml": ('\nmembers = ["ada"\nx', "not valid TOML: .*line 3"),
    "nobody.yaml": ("labels: [docs]\n", "lists no accounts"),
    "two.md": ("|Lead|Deputy|\n|-|-|\n|@ada|@bob|\n", "line 1: several columns could hold the logins: Lead, Deputy"),
    "people.ods": ("", "the format .ods is not read"),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_a_file_that_is_wrong_or_past_a_limit_is_refused_with_the_cause(name):
    content, cause = REFUSALS[name]
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read(name, content)


def test_a_file_past_the_limit_on_size_is_refused():
    with write("huge.csv", "").open("wb") as file:
        file.truncate(50_000_001)
    with pytest.raises(InputError, match="larger than 50 MB"):
        read_rosters([Path("huge.csv")])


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
