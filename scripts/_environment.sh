# Sourced by the other scripts, which set $root. It keeps the working directory, and writes nothing to stdout.

venv="$root/.venv"

# Puts uv on PATH, first installing it into .tools/ if there is none.
need_uv() {
    PATH="$root/.tools/uv/bin:$PATH"
    uv --version >/dev/null 2>&1 && return
    echo "Installing uv into $root/.tools" >&2
    # Some distributions ship Python with pip but no venv module, and some the other way round.
    if python3 -m pip --version >/dev/null 2>&1; then
        pip_python=python3
    else
        python3 -m venv "$root/.tools/pip" >&2
        pip_python="$root/.tools/pip/bin/python"
    fi
    PIP_ROOT_USER_ACTION=ignore PIP_USER=0 PIP_REQUIRE_VIRTUALENV=0 "$pip_python" -m pip install --quiet \
        --disable-pip-version-check --only-binary :all: --upgrade --target "$root/.tools/uv" 'uv>=0.14,<0.15' >&2 </dev/null
    hash -r
}

# Sets $python to the version in .python-version. Where there is none, uv may be able to download it.
need_python() {
    need_uv
    version=$(cat "$root/.python-version")
    find_python() { uv python find --system --no-project "$version" 2>/dev/null; }
    python=$(find_python) && return
    echo "Python $version was not found. Trying to download it with uv." >&2
    uv python install --quiet --no-bin "$version" >&2 </dev/null && python=$(find_python) && return
    echo "GitContribute needs Python $version. Install it, put python$version on the PATH, and run this again." >&2
    exit 1
}

# need PROGRAM [uv sync options]: makes .venv hold PROGRAM and the locked packages. It removes no package.
# It takes wheels alone, so a package with none for this machine is an error at once, and is never compiled.
need() {
    program=$1
    shift
    stamp="$venv/.installed-$program"
    wanted="$root $(cat "$root/uv.lock" "$root/pyproject.toml" | cksum)"
    if [ ! -x "$venv/bin/$program" ] || [ ! -x "$venv/bin/python" ] || [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ]; then
        need_python
        [ -d "$venv" ] || echo "Installing the packages into $venv" >&2
        UV_PROJECT_ENVIRONMENT="$venv" uv sync --quiet --frozen --inexact --no-build --python "$python" \
            --project "$root" "$@" >&2 </dev/null
        printf '%s\n' "$wanted" >"$stamp"
    fi
    PATH="$venv/bin:$PATH"
}
