"""A damaged roster or rule file is refused in words, or read without anything being made up."""

import json
import random
import re
import unicodedata
from contextlib import suppress
from pathlib import Path

import pytest

from gitcontribute import GitContributeError
from gitcontribute_server import embedded
from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.roster_files.reading import read_rosters
from gitcontribute_server.inputs.rule_file import read_rule
from support.rosters import FILES, parts_of, workbook, zipped

RULES = sorted((Path(__file__).parents[2] / "docs/rules").glob("*.toml"))
STRAY = [
    *"\n\r\t\0\ufeff\u2028\x85\"'\\#@|,;:=.-/[]{}<>&*!%`?é٣²",
    *('"""', "'''", "\n\n", "\n- ", "\n  ", "---\n", "<<: ", "&a ", "*a", "!!set ", "%YAML 9.9\n", "|-|\n", "<br>"),
    *("login", "github_id", "members", "people", "emeritus", "null", "true", "0", "9" * 30, "9" * 5000, "\\ud800"),
    *(
        "github:id:",
        "github:node:",
        "https://github.com/",
        "[bot]",
        "[[test]]\n",
        "org:",
        "team:",
        "..",
        "0001",
        "9999",
    ),
]
COLUMNS = [None, None, None, None, "2", "github", "members"]


@pytest.fixture
def rounds(request):
    return range(5000 if request.config.getoption("--long") else 60)


def damaged(rng, text, stray=STRAY):
    """With a few of its words and marks dropped, replaced, repeated or moved."""
    pieces = re.findall(r"\w+|\W", text)
    for _ in range(rng.randint(1, 4)):
        at, other = rng.randrange(len(pieces) + 1), rng.randrange(len(pieces) + 1)
        new = rng.choice([[], [rng.choice(stray)], [rng.choice(stray)], pieces[other : other + rng.randint(1, 12)]])
        pieces[at : at + rng.choice([0, 1, 1, 3])] = new
    return "".join(pieces)


def letters(text):
    """Without what a format may put inside a word: quotation marks, escapes and a number's underscores."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFC", text)).lower()


@pytest.mark.parametrize("name", FILES)
def test_damaged_text(tmp_path, rounds, name):
    rng, path, read = random.Random(name), tmp_path / Path(name).name, 0
    for _ in rounds:
        content = damaged(rng, FILES[name][0])
        path.write_text(content, newline="")
        with suppress(InputError):
            roster = read_rosters([path], rng.choice(COLUMNS))
            read += 1
            last_line = len(content.splitlines()) + 1
            for entry in roster.entries:
                assert all(1 <= place.line <= last_line for place in entry.places), content
                if entry.login and not re.search(r"[\\<&%]", content):  # which can spell a letter another way
                    assert letters(entry.login) in letters(content), content
            assert all(1 <= each.place.line <= last_line for each in roster.omissions), content
    assert read


def test_damaged_workbooks(tmp_path, rounds):
    rng, path, read = random.Random(1), tmp_path / "team.xlsx", 0
    parts = parts_of(workbook(Now=[["GitHub", "github_id"], ["ada", 7], ["bob", 1.5], [True]], Old=[["login"], ["cy"]]))
    parts = {name: xml for name, xml in parts.items() if "theme" not in name and "docProps" not in name}
    values = ["", "0", "-1", "99", "1e999", "nan", "4294967296", "9" * 30, "A0", "A", "ZZZZZZZ1", "s", "b", "d", "e"]
    for _ in rounds:
        name = rng.choice([*parts, *["xl/worksheets/sheet1.xml"] * 6])
        value = rng.choice(list(re.finditer(r'(?<==")[^"]*|(?<=>)[^<>]+(?=</)', parts[name])))
        replaced = parts[name][: value.start()] + rng.choice(values) + parts[name][value.end() :]
        broken = bytearray(zipped(parts))
        broken[rng.randrange(len(broken))] = rng.randrange(256)
        for content in (zipped(parts | {name: replaced}), zipped(parts | {name: damaged(rng, parts[name])}), broken):
            path.write_bytes(content)
            with suppress(InputError):
                read += bool(read_rosters([path]).entries)
    assert read


def lines(form, logins):
    return "".join(map(form.format, logins))


WRITERS = {
    "list.txt": lambda logins: lines("@{}\n", logins),
    "table.csv": lambda logins: "name,login\n" + lines("GitHub,{}\n", logins),
    "book.xlsx": lambda logins: workbook(S=[["name", "login"], *(["GitHub", login] for login in logins)]),
    "CODEOWNERS": lambda logins: lines("* @{}\n", logins),
    "MAINTAINERS": lambda logins: lines("A Name <a@example.org> (@{})\n", logins),
    "OWNERS": lambda logins: "approvers:\n" + lines("- {}\n", logins).replace("- null", "- 'null'"),
    "team.toml": lambda logins: f"members = {json.dumps(logins)}",
    "team.json": lambda logins: json.dumps([{"login": login} for login in logins]),
    "table.md": lambda logins: "| Name | GitHub |\n|-|-|\n" + lines("| GitHub | {} |\n", logins),
    "list.md": lambda logins: lines("- [A Name](https://github.com/{})\n", logins),
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_back_any_logins(tmp_path, rounds, name):
    rng, path = random.Random(name), tmp_path / name
    odd = ["null", "no", "on", "007", "12345", "1e3", "0x1f", "1_000", "a--b", "legacy-", "emu_corp", "members", "nan"]
    for _ in rounds[::6]:
        plain = ("".join(rng.choices("xyz019", k=rng.randint(1, 38))) + "q" for _ in range(3))
        logins = list(dict.fromkeys([*rng.sample(odd, 3), *plain]))
        rng.shuffle(logins)
        content = WRITERS[name](logins)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        roster = read_rosters([path])
        assert ([entry.login for entry in roster.entries], roster.omissions) == (logins, [])


def test_damaged_rules(tmp_path, rounds):
    """What the file's reader lets through, the server evaluates or refuses: it never fails."""
    rng, path, evaluated = random.Random(2), tmp_path / "rule.toml", 0
    values = ['""', "[]", "[[]]", "{}", "[{}]", "true", "-1", "1.5", "inf", "2026", "2026-01-01", '"9999"', '"0001.."']
    values += ['["*"]', '["org:"]', '["team:a"]', '["\\u0000"]', '["a/b/c"]', '"99999999999y"', f'"{"x" * 3000}"']
    with embedded(database=str(tmp_path / "corpus.db")) as client:
        for _ in range(8 * len(rounds)):
            content = re.sub(r"(?m)^#.*\n", "", rng.choice(RULES).read_text())
            setting = rng.choice(list(re.finditer(r"(?<= = ).*", content)))
            replaced = content[: setting.start()] + rng.choice(values) + content[setting.end() :]
            path.write_text(content := rng.choice([replaced, damaged(rng, content)]), newline="")
            try:
                client.corpus.evaluate_rule(read_rule(path).rule)
                evaluated += 1
            except InputError as error:
                assert re.match(rf"{re.escape(str(path))}(:[1-9]| has a number)", str(error)), content
            except GitContributeError as error:
                assert error.reason.startswith("invalid_") or error.reason == "not_found", content
    assert evaluated
