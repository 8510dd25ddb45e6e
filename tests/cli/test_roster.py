import pytest

from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.lockfile import Pin, lock_text, read_lock
from gitcontribute_server.inputs.roster import read_roster

TABLE = "name,login,team\nAda,ada,core\nNil,null,docs\nNum,12345,core\n"
LIST = "ada\nnull\n12345\n"
LOGINS = ["ada", "null", "12345"]


@pytest.fixture
def read(tmp_path):
    def read(content, column=None):
        path = tmp_path / "roster.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_roster(path, column)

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
        ("ada\ngithub\nnull\n", "'github' on line 2 looks like a header, but 'ada' above it looks like a login"),
        (TABLE.replace("Nil", '"Nil'), "line 3 is not valid CSV"),
        (TABLE.encode("utf-16"), "not UTF-8"),
    ],
)
def test_an_unclear_roster_names_the_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_every_bad_row_is_named_by_its_line(read):
    with pytest.raises(InputError, match="3 rows") as refusal:
        read('name,login\n"Two\nlines",ada\nNobody,\nBad,not a login\nLovelace, Ada,ada\n')
    assert [detail.split(":")[0] for detail in refusal.value.details] == ["line 4", "line 5", "line 6"]


def test_the_user_settles_what_is_unclear(read):
    assert [member.login for member in read("Maintainers\n" + LIST, "maintainers")] == LOGINS
    assert [member.login for member in read("login,GitHub\na,b\n", "github")] == ["b"]
    assert [member.login for member in read("ada\n@github\n")] == ["ada", "github"]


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
