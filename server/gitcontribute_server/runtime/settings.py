"""What a server can be told, by keyword or by `GITCONTRIBUTE_*` variable."""

import os
from dataclasses import MISSING, Field, dataclass, field, fields
from pathlib import Path
from typing import Annotated, Any, Literal

lazy import pydantic
lazy from platformdirs import user_data_path

from gitcontribute import InvalidArgumentError

_PREFIX = "GITCONTRIBUTE_"
_APP = ("github_app_id", "github_app_installation_id", "github_app_key")

type _Positive = Annotated[int, pydantic.Field(gt=0)]
type _Seconds = Annotated[float, pydantic.Field(ge=0)]
type _Workers = Annotated[int, pydantic.Field(ge=1, le=64)]
type _Level = Annotated[Literal["debug", "info", "warning", "error"], pydantic.BeforeValidator(_lower_case)]


def default_database() -> str:
    return str(user_data_path("gitcontribute") / "corpus.db")


def _lower_case(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


@dataclass(init=False)
class Settings:
    """Not a model of pydantic-settings, whose import would add a tenth to the time of a short command."""

    database: str = field(default_factory=default_database, repr=False)
    """A SQLite file's path, or a `postgresql://` URL."""

    github_url: str = field(default_factory=lambda: os.environ.get("GITHUB_API_URL") or "https://api.github.com")
    """GitHub's API, or a GitHub Enterprise host. Default: `GITHUB_API_URL`, which Actions sets, or github.com's."""

    github_token: str | None = field(default=None, repr=False)
    """A personal token. Where no credential is set, `GITHUB_TOKEN`, `GH_TOKEN` or else `gh` gives it."""

    github_app_id: str | None = None
    """A GitHub App's ID or client ID, to read as that app instead."""

    github_app_installation_id: _Positive | None = None
    """The installation whose tokens to use."""

    github_app_key: str | None = field(default=None, repr=False)
    """The app's private key: a PEM file's path, or its text."""

    listen: str = "127.0.0.1:50051"
    """Where to serve. Port 0 picks a free one."""

    tls_cert: Path | None = None
    """A PEM file with the server's certificate, then any intermediates."""

    tls_key: Path | None = None
    """A PEM file with that certificate's key."""

    listen_plaintext: bool = False
    """Listen beyond loopback without TLS, as behind a mesh that encrypts. Keys are still needed."""

    workers: _Workers = 1
    """How many processes serve the port."""

    connections: _Positive | None = None
    """The most connections to the database, of all the workers together."""

    metrics: str | None = None
    """Where to serve Prometheus metrics: a port on loopback, or HOST:PORT."""

    log_level: _Level = "info"
    """From `warning` up, the log has no line for each call."""

    max_wait: _Seconds = 120
    """The longest that a sync waits out one limit, in seconds, before it answers `retryable`."""

    def __init__(self, **given: Any) -> None:
        settings = {setting.name: setting for setting in fields(self)}
        if unknown := given.keys() - settings.keys():
            raise InvalidArgumentError(f"There is no setting named {min(unknown)}.")
        given = {name: text for name in settings if (text := os.environ.get(_PREFIX + name.upper()))} | given
        for name, setting in settings.items():
            if name in given:
                setattr(self, name, _checked(setting, given[name]))
            elif setting.default_factory is not MISSING:
                setattr(self, name, setting.default_factory())
        self._may_find_token = "github_token" not in given
        self._choose_credential()

    @property
    def credential_kind(self) -> Literal["app", "token", "gh", "none"]:
        """`gh` is still to be asked, and may hold no token. `github_token=None` asks for none."""
        if self.github_app_id or self.github_token:
            return "app" if self.github_app_id else "token"
        return "gh" if self._may_find_token else "none"

    def _choose_credential(self) -> None:
        missing = [name for name in _APP if not getattr(self, name)]
        if len(missing) == len(_APP):
            if self._may_find_token:
                self.github_token = os.environ.get("GITHUB_TOKEN") or os.environ.get("GH_TOKEN") or None
        elif missing:
            raise InvalidArgumentError(f"A GitHub App also needs {' and '.join(map(_named, missing))}.")
        elif self.github_token:
            raise InvalidArgumentError(
                f"A server has one GitHub credential: set {_named('github_token')} or an app, not both."
            )


def _named(setting: str) -> str:
    return f"{setting} ({_PREFIX}{setting.upper()})"


def _checked(setting: Field[Any], value: Any) -> Any:
    """Its error never quotes the value, which may be a secret in the wrong place."""
    value = os.fspath(value) if isinstance(value, os.PathLike) else value
    if isinstance(value, str) and setting.type in (str, str | None):
        return value
    kind: Any = setting.type
    try:
        return pydantic.TypeAdapter(kind, config={"coerce_numbers_to_str": True}).validate_python(value)
    except pydantic.ValidationError as error:
        raise InvalidArgumentError(
            f"The setting {_named(setting.name)} is wrong: {error.errors()[0]['msg']}."
        ) from None
