"""The manual's examples run, its links lead somewhere, and its references are those of today's contract and command.

A block that needs what a test cannot have is marked `<!-- not run: why -->`. Its verbs and flags are still checked.
"""

import os
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from gitcontribute import Client, ErrorReason
from gitcontribute import v1 as pb
from gitcontribute_server.runtime.server import Server
from gitcontribute_server.runtime.settings import Settings

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "client/README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(<!-- not run: .+ -->\n)?^```(sh|python)\n((?:.*\n)*?)```", re.MULTILINE)
SETTING_UP = re.compile(r"^(pip install|scripts/test|scripts/benchmark).*", re.MULTILINE)
REFERENCE = runpy.run_path(str(ROOT / "scripts/reference_pages.py"))

# grpcurl is not on PyPI, so `buf curl` makes the same calls, through reflection as grpcurl does.
PRELUDE = r"""
scripts/run() { gitcontribute "$@"; }
grpcurl() {
    shift
    local data='{}'
    if [ "$1" = -d ]; then data=$2; shift 2; fi
    buf curl --protocol grpc --http2-prior-knowledge -d "$data" "http://$1/$2"
}
"""


def name_of(page):
    return str(page.relative_to(ROOT))


@pytest.fixture
def address(hub, tmp_path, monkeypatch):
    """Of a server on the default corpus, which has read the examples' accounts once."""
    tool = hub.add_repository(hub.add_organization("guild"), "tool")
    hub.viewer.organizations.append(tool.owner)
    for login in ("octocat", "torvalds"):
        user = hub.add_user(login, location="Portland, Berlin", followers=200, organizations=[tool.owner])
        hub.contribute(user, "pull_request", tool, "2025-03-05")
        hub.projects.open_issue(tool, user, "2025-03-05")
    hub.add_team(tool.owner, "maintainers", members=[user])
    (tmp_path / "roster.csv").write_text("login\noctocat\ntorvalds\n")
    (tmp_path / "my-project").mkdir()
    (tmp_path / "my-project/CODEOWNERS").write_text("* @octocat @guild/maintainers\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GITCONTRIBUTE_GITHUB_URL", hub.url)
    monkeypatch.setenv("GITHUB_TOKEN", hub.token)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    with Server(Settings(listen="127.0.0.1:0")) as server:
        with Client(server.address) as client:
            client.github.sync_users(["octocat", "torvalds"])
        yield server.address


def runnable(page):
    return [(language, code) for not_run, language, code in BLOCK.findall(page.read_text()) if not not_run]


@pytest.mark.parametrize("page", [page for page in PAGES if runnable(page)], ids=name_of)
def test_the_examples_run(page, address):
    for language, example in runnable(page):
        code = re.sub(r"(localhost|127\.0\.0\.1):50051", address, example)
        if language == "python":
            command = [sys.executable, "-c", code]
        else:
            command = ["bash", "-e", "-c", PRELUDE + SETTING_UP.sub("", code)]

        done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)

        assert done.returncode == 0, f"{example}\n{done.stdout}\n{done.stderr}"


def test_every_example_uses_real_verbs_and_flags():
    verbs = dict(REFERENCE["commands"]())
    text = "\n".join(page.read_text() for page in [*PAGES, ROOT / "docs/reference/verbs.md"])
    lines = re.findall(r"(?:^|[`(]|\$ )(?:gitcontribute|scripts/run) ([a-z][^`)\n]*)", text, re.MULTILINE)

    assert len(lines) > 50
    for line in lines:
        words = shlex.split(line, comments=True)
        verb = verbs.get(" ".join(words[:2])) or verbs[words[0]]
        flags = {flag for option in verb.params for flag in option.opts}
        assert {word for word in words if word.startswith("--")} <= flags, line


def test_the_references_are_up_to_date_and_leave_nothing_out():
    pages = REFERENCE["pages"]()
    assert {path: path.read_text() for path in pages} == pages, "Run scripts/reference."

    api, errors, verbs = (pages[ROOT / "docs/reference" / name] for name in ("api.md", "errors.md", "verbs.md"))
    for method in (method for service in pb.SERVICES for method in service.methods):
        assert re.search(rf"^\| `{method.name}` \|.*\| \w.*\. \|$", api, re.MULTILINE), method.name
    for reason in ErrorReason:
        assert re.search(rf"^\| `{reason.name}` \|.*\| \S.*\. \|$", errors, re.MULTILINE), reason
    for verb, _ in REFERENCE["commands"]():
        assert re.search(rf"^## gitcontribute {verb}\n\n\w", verbs, re.MULTILINE), verb


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    linked = {}
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)", page.read_text()):
            target = (page.parent / path).resolve() if path else page
            linked.setdefault(page, set()).add(target)
            assert target.exists(), f"{name_of(page)}: {path}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
                assert anchor in [heading.lower().replace(" ", "-") for heading in headings], f"{path}#{anchor}"

    assert set((ROOT / "docs").rglob("*.md")) <= linked[ROOT / "README.md"]
