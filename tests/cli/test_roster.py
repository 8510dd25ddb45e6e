import pytest

from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.lockfile import Pin, lock_text, read_lock
from gitcontribute_server.inputs.roster_files.reading import read_rosters

TABLE = "name,login,team\nAda,ada,core\nNil,null,docs\nNum,12345,core\n"
LIST = "ada\nnull\n12345\n"
LOGINS = ["ada", "null", "12345"]


@pytest.fixture
def roster_of(tmp_path):
    def roster_of(content, column=None, name="roster.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_rosters([path], column)

    return roster_of


@pytest.fixture
def read(roster_of):
    """The entries of a file that leaves nobody out."""

    def read(*arguments, **options):
        roster = roster_of(*arguments, **options)
        assert roster.omissions == []
        return roster.entries

    return read


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        TABLE.replace("\n", "\r"),
        TABLE.replace(",", ";"),
        TABLE.replace(",", "\t"),
        TABLE.replace(",", ", "),
        TABLE.replace("\n", ",\n") + ",,,\n,,,\n",
        "sep=;\n" + TABLE.replace(",", ";"),
        "Maintainers,,\n,,\n" + TABLE,
        "GitHub\n\n" + TABLE,
        "Username,someone\nExported,today\n\n" + TABLE,
        "```csv\n" + TABLE + "```\n",
        "# ours, theirs\n" + TABLE + "# left, bob, docs\n",
        TABLE.replace("login", " GitHub Username "),
        TABLE.replace(",ada,", ",https://github.com/Ada,") + "Ada,@ADA,core\n",
        TABLE + "\n" + TABLE,
        "# " + TABLE,
        "# Our people\n#\n# " + TABLE + "#\n# " + TABLE,
        "# Bob,bob,GitHub\n" + TABLE + "#Cy,cy,docs\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, content):
    members = read(content)
    assert [member.login for member in members] == LOGINS
    assert members[0].columns == {"name": ["Ada"], "team": ["core"]}


@pytest.mark.parametrize(
    "content",
    [
        LIST,
        "\ufeffADA \r\n\r\nnull\r\n12345\r\n@ada",
        "# the team\nada  # lead, since May\nnull\n12345\n",
        "Login\n" + LIST,
        "Our maintainers\n\nlogin\n" + LIST,
        "- ada\n- null\n- 12345\n",
        "login\nada # lead\nnull\n12345\n",
        '"ada";\n"null";\n"12345";\n;\n',
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(read, content):
    assert [member.login for member in read(content)] == LOGINS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "lists no accounts"),
        ("name,login\n", "lists no accounts"),
        (TABLE.replace("login", "who"), "no column is headed 'login'. Line 1 has: name, who, team"),
        ("login,GitHub\na,b\n", "several columns could hold the logins: login, GitHub"),
        ("Maintainers\n" + LIST, "'Maintainers' on line 1 could be a header or a login"),
        *((f"{heading}\n{LIST}", "could be a header") for heading in ("author_login", "gh-user", "Nickname", "role")),
        ("Committee\n" + LIST, "'Committee' on line 1 could be a header"),
        ("Gardeners\n" + LIST, "'Gardeners' on line 1 could be a header"),
        ("gardeners\n@ada\n@bob\n", "'gardeners' on line 1 could be a header"),
        ("Ada L,ada,GitHub\nBob M,bob,acme\n", "'GitHub' on line 1 could be a heading or a value"),
        ("Who,Nick,Paid by\nAda,ada,GitHub\nBob,bob,acme\n", "'GitHub' on line 2 could be .* Line 1 has: Who, Nick"),
        ("10001\n10003\n", "all numbers. If they are IDs, head them github_id"),
        ("login\n10001\n10003\n", "all numbers"),
        ("login,github_id\nada,1\nAda,2\n", "ada has the ID 1, and 2 at .*roster.csv:3"),
        ("Dear all\nplease see below\nThanks\n", "no list of logins"),
        ("ada\ngithub\nnull\n", "'github' on line 2 looks like a header, but 'ada' above it looks like a login"),
        (TABLE.replace("Nil", '"Nil'), "line 3 is not valid CSV"),
        (TABLE.encode("utf-16"), "not UTF-8"),
    ],
)
def test_an_unclear_roster_names_the_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_every_row_with_no_login_is_listed_by_its_line_and_the_rest_are_read(roster_of):
    nobody = ["", "Not A Login", "TBD", "n/a", "None", "---", "#N/A", "2025-05-01", "ada@example.org", "Lovelace, Ada"]
    roster = roster_of('name,login\n"Two\nlines",ada\n' + "".join(f"X,{cell}\n" for cell in nobody) + "Y,@none\n")
    assert [(entry.login, entry.places[0].line) for entry in roster.entries] == [("ada", 2), ("none", 14)]
    assert [omission.place.line for omission in roster.omissions] == list(range(4, 14))


@pytest.mark.parametrize(
    "content",
    [
        ",login,company\n0,ada,GitHub\n1,bob,acme\n",
        "#,GitHub,Employer\n#1,ada,GitHub\n#2,bob,acme\n",
        "# login,paid by\nada,GitHub\nbob,acme\n",
        "channel,login\n#core,ada\n#docs,bob\n",
        "login,\nada,GitHub\nbob,acme\n",
    ],
)
def test_the_header_is_the_first_row_that_can_be_one(read, content):
    assert [member.login for member in read(content)] == ["ada", "bob"]


def test_numbers_under_a_heading_for_ids_are_ids(read, roster_of):
    assert [member.ref for member in read("name,github_id\nAda,7\nBob,9.0\n")] == ["github:id:7", "github:id:9"]
    assert [member.ref for member in read("id,team\n7,core\n", "id")] == ["github:id:7"]
    assert [member.login for member in read("GitHub ID\n" + LIST)] == LOGINS
    beside = read("id,login,GitHub ID\n1,ada,7\n2,bob,\n3,,9\n")
    assert [(member.ref, member.pinned_id) for member in beside] == [("ada", 7), ("bob", None), ("github:id:9", None)]
    slip = roster_of("github_id\n7\n8x\n9\n")
    assert ([member.login for member in slip.entries], slip.omissions[0].place.line) == ([None, None], 3)


@pytest.mark.parametrize(
    "content",
    [
        "login,status\nada,active\nbob,Emeritus\ncy,emeritus\ncy,active\n",
        "login,emeritus\nada,no\nbob,yes\ncy,\n",
        "ada\n# Emeritus\nbob\n# Reviewers\ncy\n",
    ],
)
def test_someone_is_emeritus_only_if_every_row_says_so(read, content):
    assert {member.login: member.emeritus for member in read(content)} == {"ada": False, "bob": True, "cy": False}


def test_the_user_settles_what_is_unclear(read):
    assert [member.login for member in read("Maintainers\n" + LIST, "maintainers")] == LOGINS
    assert [member.login for member in read("login,GitHub\na,b\n", "github")] == ["b"]
    assert [member.login for member in read("ada\n@github\n")] == ["ada", "github"]
    assert [member.login for member in read("Ada L;ada;GitHub\nBob M;bob;acme\n", "2")] == ["ada", "bob"]
    assert [member.login for member in read("Grace\nada\n", name="roster.txt")] == ["grace", "ada"]


def test_a_value_that_looks_like_a_heading_stays_a_value(read):
    members = read("login,company\nada,GitHub\ngithub,\n")
    assert [(member.login, member.columns["company"]) for member in members] == [("ada", ["GitHub"]), ("github", [])]


def test_a_repeat_adds_its_other_values(read):
    (member,) = read("login,team,team\nada,core,x\nAda,docs,x\n")
    assert member.columns == {"team": ["core", "docs"], "team 2": ["x"]}


def test_a_lock_is_sorted_and_reads_back(tmp_path):
    path = tmp_path / "roster.lock"
    pins = {"zed": Pin(2**40), "12345": Pin(None, "gone"), "null": Pin(7, "renamed:nil")}
    path.write_text(lock_text(pins))
    assert path.read_text().splitlines()[1:] == ["12345 - gone", "null 7 renamed:nil", f"zed {2**40}"]
    assert read_lock(path) == pins
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("content", "cause"), [("ada 1\n<<<<<<< HEAD\n", "line 2 is not"), ("ada 1\nAda 2\n", "line 2 pins ada a second")]
)
def test_a_damaged_lock_is_refused(tmp_path, content, cause):
    (path := tmp_path / "roster.lock").write_text(content)
    with pytest.raises(InputError, match=cause):
        read_lock(path)
