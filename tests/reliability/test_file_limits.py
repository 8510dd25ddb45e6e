"""Files that would take gigabytes or hours are refused, by a process that may use neither."""

import json
import struct
import subprocess
import sys

from support.rosters import parts_of, workbook, zipped

# Linux alone enforces the cap on memory. The cap on processor time is only there to end a runaway.
READ_EACH = """
import json, resource, sys
from pathlib import Path
from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.roster_files.reading import read_rosters
from gitcontribute_server.inputs.rule_file import read_rule

if sys.platform == "linux":
    resource.setrlimit(resource.RLIMIT_DATA, (400 * 10**6,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
for name in sys.argv[1:]:
    try:
        read_rule(Path(name)) if name.endswith(".rule") else read_rosters([Path(name)])
        print(json.dumps("it was read"), flush=True)
    except InputError as error:
        print(json.dumps(str(error)), flush=True)
"""

DEEP, CELLS, ALIASES = "more than 50 levels", "more than 5,000,000 cells", "aliases stand for more than 500,000"
SHEET = "xl/worksheets/sheet1.xml"
DOTTED_KEYS = "".join(f"k{n}.{'a.' * 900}a = 1\n" for n in range(500))


def texts():
    bomb = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(30))
    yield "bomb.yaml", bomb, ALIASES
    yield "OWNERS_ALIASES", f"aliases:\n  x: [{'[], ' * 2000}]", "lists no accounts"
    yield "OWNERS", f"approvers: [{'x, ' * 2000}]", ALIASES
    yield "chain.yaml", "- &a0 x\n" + "".join(f"- &a{n + 1} [*a{n}]\n" for n in range(60)), DEEP
    yield "deep.yaml", "[" * 100_000, DEEP
    yield "deep.json", "[" * 200_000 + "]" * 200_000, DEEP
    yield "deep.toml", "a = " + "[" * 100_000, DEEP
    yield "dotted.toml", DOTTED_KEYS, DEEP
    yield "inline.toml", "a = {" + "a." * 60 + "a = 1}", DEEP
    yield "quoted.md", "> " * 1000 + "- @ada", DEEP
    yield "listed.md", "- " * 100_000 + "@ada", DEEP
    yield "brackets.md", "[[a] " * 100_000, DEEP
    yield "spaces.rule", " " * 1_000_000 + "# a comment", "has no test"
    yield "digits.rule", "a = " + "9" * 5000, "too many digits"
    yield "deep.rule", "a = " + "[" * 100_000, "nested"
    yield "dotted.rule", DOTTED_KEYS, "nested"
    yield "long.rule", "\n" * 4_000_001, "longer than 4,000,000 characters"
    yield "long.yaml", "- a\n" * 500_001, "more than 2 MB of YAML"
    yield "long.toml", "[[a]]\n" * 333_334, "more than 2 MB of TOML"
    yield "long.md", "- a\n" * 250_001, "more than 1 MB of Markdown"
    yield "CODEOWNERS", "*" + " x" * 1_500_000, "more than 3 MB of CODEOWNERS"
    yield "long.json", "[" + "1," * 2_000_000 + "1]", "more than 2,000,000 values"
    yield "padded.md", f"{'|a' * 900}\n{'|-' * 900}\n{'|a\n' * 70}\n" * 200, "more than 100,000 paragraphs"
    yield "long.csv", "a\n" * 1_000_001, "more than 1,000,000 lines"
    yield "commas.csv", "login\n" + "," * 5_000_001, CELLS
    yield "padded.csv", "login" + ",x" * 999 + "\na" * 5001, CELLS
    yield "wide.csv", "login" + ",x" * 1000 + "\nada\n", "more than 1,000 columns"
    yield "huge.csv", " " * 50_000_001, "larger than 50 MB"


def workbooks():
    parts = parts_of(workbook(S=[["login"], ["ada"]]))

    def with_rows(xml):
        return parts | {SHEET: parts[SHEET].replace("</sheetData>", f"{xml}</sheetData>")}

    def with_stated_size(size):
        book = bytearray(zipped({SHEET: " " * 10**6}))
        struct.pack_into("<I", book, book.rindex(b"PK\1\2") + 24, size)
        return book

    yield "sparse.xlsx", zipped(with_rows('<row><c r="XFD1000000"><v>1</v></c></row>')), CELLS
    yield "empty.xlsx", zipped(with_rows("<c/>" * 20_000_001)), CELLS
    yield "repeated.xlsx", workbook(S=[["x" * 32_000] * 100] * 70), "more than 200 MB"
    yield "zipped.xlsx", with_stated_size(4 * 10**9), "more than 200 MB"
    yield "understated.xlsx", with_stated_size(100), "not a readable workbook"

    shared = with_rows('<row><c r="CV26000"><v>1</v></c></row>')
    copies = "".join(f'<sheet name="{n}" sheetId="{n}" r:id="rId1"/>' for n in range(2, 200))
    shared["xl/workbook.xml"] = parts["xl/workbook.xml"].replace("</sheets>", f"{copies}</sheets>")
    yield "shared.xlsx", zipped(shared), CELLS

    far = with_rows('<row><c r="CA1000000"><v>1</v></c></row>')
    unmeasured = {name.replace("t1.xml", "t1.dat"): xml.replace("t1.xml", "t1.dat") for name, xml in far.items()}
    yield "renamed.xlsx", zipped(unmeasured), "not a readable workbook"


def test_each_is_refused_with_its_limit(tmp_path):
    causes = {}
    for name, content, cause in (*texts(), *workbooks()):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        causes[name] = cause

    done = subprocess.run(
        [sys.executable, "-c", READ_EACH, *causes], cwd=tmp_path, capture_output=True, text=True, timeout=240
    )

    said = dict(zip(causes, map(json.loads, done.stdout.splitlines()), strict=False))
    wrong = {name: said.get(name) for name, cause in causes.items() if cause not in said.get(name, "")}
    assert wrong == {}, done.stderr
