"""Run by scripts/check-examples. The name keeps it out of scripts/test, as it downloads packages and compiles them."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from gitcontribute import Client
from gitcontribute_server.runtime.server import Server
from gitcontribute_server.runtime.settings import Settings

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "client/README.md", *sorted((ROOT / "docs").glob("*.md"))]
PYTHON = re.compile(r"(?<!-->\n)^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)  # but fragments marked `not run`
MORE_THAN_TWO_PAGES = 205

pytestmark = pytest.mark.timeout(1200)


def run(folder, *command):
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, stdin=subprocess.DEVNULL)


@pytest.fixture(scope="module", params=["go", "typescript"])
def example(request):
    """Built by the lines of docs/grpc.md. A function that runs it as the last of those lines does."""
    block = re.search(rf"^cd examples/{request.param}\n([^`]*)```", (ROOT / "docs/grpc.md").read_text(), re.MULTILINE)
    *building, running = block[1].splitlines()
    checking = {"go": ["go vet .", "go mod tidy -diff", 'test -z "$(gofmt -l main.go)"'], "typescript": ["npx tsc"]}
    folder = ROOT / "examples" / request.param
    for line in [*building, *checking[request.param]]:
        done = run(folder, "sh", "-c", line)
        assert done.returncode == 0, f"{line}\n{done.stdout}\n{done.stderr}"
    return lambda *arguments: run(folder, *running.partition(" 127.0.0.1:50051")[0].split(), *arguments)


@pytest.fixture
def address(hub):
    with Server(Settings(listen="127.0.0.1:0", github_url=hub.url, github_token=hub.token)) as server:
        yield server.address


def test_it_reads_every_page_and_tells_null_from_zero(example, hub, address):
    hub.add_user("ada", followers=3)
    hub.add_user("blank", followers=0)
    without_profile = [hub.add_user(f"user{number:03}").login for number in range(MORE_THAN_TWO_PAGES)]
    with Client(address) as client:
        client.github.audit_actors(without_profile)

    done = example(address, "ada", "blank", "nobody")

    assert done.returncode == 0, done.stderr
    missing, *listed = done.stdout.splitlines()
    assert missing.startswith("nobody was not synced: GitHub finds no such account.")
    unknown = [f"{login}: unknown followers" for login in without_profile]
    assert listed == ["ada: 3 followers", "blank: 0 followers", *unknown]


def test_it_goes_by_an_errors_reason(example, hub, address):
    misspelt = example(address, "not a login")
    hub.default_step = "401"
    rejected = example(address, "ada")

    assert (misspelt.returncode, rejected.returncode) == (1, 1)
    assert misspelt.stderr.startswith("Check the logins. ")
    assert rejected.stderr.startswith("GITHUB_TOKEN_REJECTED: ")


def test_the_manuals_python_passes_strict_mypy(tmp_path):
    for page in PAGES:
        name = re.sub(r"\W", "_", str(page.relative_to(ROOT)))
        for number, code in enumerate(PYTHON.findall(page.read_text())):
            (tmp_path / f"{name}_{number}.py").write_text(code)
    programs = list(tmp_path.glob("*.py"))

    done = run(ROOT, sys.executable, "-m", "mypy", "--strict", *programs)

    assert tmp_path / "README_md_0.py" in programs
    assert done.returncode == 0, done.stdout
