"""What a server can be told, by keyword or by `GITCONTRIBUTE_*` variable."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from platformdirs import user_data_path
from pydantic import BeforeValidator, Field, SecretStr, ValidationError, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from gitcontribute import InvalidArgumentError

_PREFIX = "GITCONTRIBUTE_"
_APP = ("github_app_id", "github_app_installation_id", "github_app_key")


def default_database() -> str:
    return str(user_data_path("gitcontribute") / "corpus.db")


def _path_as_text(value: Any) -> Any:
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _lower_case(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=_PREFIX, env_ignore_empty=True, hide_input_in_errors=True, coerce_numbers_to_str=True
    )

    database: Annotated[str, BeforeValidator(_path_as_text)] = Field(default_factory=default_database, repr=False)
    """A SQLite file's path, or a `postgresql://` URL."""

    github_url: str = Field(default_factory=lambda: os.environ.get("GITHUB_API_URL") or "https://api.github.com")
    """GitHub's API, or a GitHub Enterprise host. Default: `GITHUB_API_URL`, which Actions sets, or github.com's."""

    github_token: SecretStr | None = None
    """A personal token. Where no credential is set, `GITHUB_TOKEN`, `GH_TOKEN` or else `gh` gives it."""

    github_app_id: str | None = None
    """A GitHub App's ID or client ID, to read as that app instead."""

    github_app_installation_id: int | None = Field(default=None, gt=0)
    """The installation whose tokens to use."""

    github_app_key: Annotated[SecretStr | None, BeforeValidator(_path_as_text)] = None
    """The app's private key: a PEM file's path, or its text."""

    listen: str = "127.0.0.1:50051"
    """Where to serve. Port 0 picks a free one."""

    tls_cert: Path | None = None
    """A PEM file with the server's certificate, then any intermediates."""

    tls_key: Path | None = None
    """A PEM file with that certificate's key."""

    listen_plaintext: bool = False
    """Listen beyond loopback without TLS, as behind a mesh that encrypts. Keys are still needed."""

    metrics: str | None = None
    """Where to serve Prometheus metrics: a port on loopback, or HOST:PORT."""

    log_level: Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(_lower_case)] = "info"
    """From `warning` up, the log has no line for each call."""

    max_wait: float = Field(default=120, ge=0)
    """The longest that a sync waits out one limit, in seconds, before it answers `retryable`."""

    def __init__(self, **given: Any) -> None:
        try:
            super().__init__(**given)
        except ValidationError as error:
            raise InvalidArgumentError(_first_fault(error)) from None

    @property
    def credential_kind(self) -> Literal["app", "token", "gh", "none"]:
        """`gh` is still to be asked, and may hold no token. `github_token=None` asks for none."""
        if self.github_app_id or self.github_token:
            return "app" if self.github_app_id else "token"
        return "none" if "github_token" in self.model_fields_set else "gh"

    @model_validator(mode="after")
    def _one_credential(self) -> Self:
        missing = [name for name in _APP if not getattr(self, name)]
        if len(missing) == len(_APP):
            token = os.environ.get("GITHUB_TOKEN") or os.environ.get("GH_TOKEN")
            if token and "github_token" not in self.model_fields_set:
                self.github_token = SecretStr(token)
        elif missing:
            raise ValueError(f"A GitHub App also needs {' and '.join(map(_named, missing))}.")
        elif self.github_token:
            raise ValueError(f"A server has one GitHub credential: set {_named('github_token')} or an app, not both.")
        return self


def _named(setting: str) -> str:
    return f"{setting} ({_PREFIX}{setting.upper()})"


def _first_fault(error: ValidationError) -> str:
    """It never quotes the value, which may be a secret in the wrong place."""
    fault = error.errors()[0]
    if not fault["loc"]:
        return str(fault["ctx"]["error"])
    if fault["type"] == "extra_forbidden":
        return f"There is no setting named {fault['loc'][0]}."
    return f"The setting {_named(str(fault['loc'][0]))} is wrong: {fault['msg']}."
