import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from gitcontribute_server.cli.app import app

UNIT = Path(__file__).parents[2] / "deploy/gitcontribute.service"
PROGRAMS = Path(sys.executable).parent


@pytest.mark.parametrize("new_database", ["sqlite"], indirect=True)
def test_health_needs_no_key_and_fails_unless_the_server_is_serving(serve, new_key):
    def health(address):
        done = CliRunner().invoke(app, ["health", "--server", address], catch_exceptions=False)
        return done.exit_code, done.output

    new_key("read")
    server = serve()
    assert health(server.address) == (0, "serving\n")
    server._health.stop()
    assert health(server.address) == (
        1,
        f"Error: The server at {server.address} is not serving: it is stopping, or cannot use its database.\n",
    )
    server.__exit__()
    code, said = health(server.address)
    assert (code, server.address in said) == (1, True)


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_systemd_accepts_the_unit(tmp_path):
    unit = tmp_path / UNIT.name
    unit.write_text(UNIT.read_text().replace("/opt/gitcontribute/bin", str(PROGRAMS)))
    done = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert (done.returncode, UNIT.name in done.stderr) == (0, False), done.stderr


def test_bash_completes_verbs_options_and_choices():
    script = """
        eval "$(gitcontribute --show-completion)"
        for line in 'sched' 'schedule add x --ev' 'changes --kind ren'; do
            COMP_WORDS=(gitcontribute $line); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
            _gitcontribute_completion gitcontribute; echo "${COMPREPLY[@]}"
        done"""
    environment = os.environ | {"PATH": f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(["bash", "-c", script], env=environment, capture_output=True, text=True)
    assert done.stdout.splitlines() == ["schedule", "--every", "renamed"], done.stderr
