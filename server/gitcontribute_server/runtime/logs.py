"""The log of `serve`: one JSON object a line, on standard error."""

import json
import logging
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from gitcontribute_server.runtime.settings import Settings
from gitcontribute_server.service.request_ids import request_id

# Nothing logs a secret on purpose. This catches one in a library's message, or in what a caller sent.
_SECRET_SHAPES = (
    r"gck_\w+",
    r"\b(?:gh[pousr]|github_pat)_[\w.-]{16,}",
    r"\beyJ[\w-]+\.[\w-]+\.[\w-]+",
    r"(?<=Bearer )\S+",
    r"(?<=://)[^\s/@]*:[^\s@]+(?=@)",
    r"(?<=password=)[^\s&]+",
)


class JsonFormatter(logging.Formatter):
    """Adds the entries of a record's `fields`, which a caller passes in `extra`."""

    def __init__(self, secrets: Iterable[str] = ()) -> None:
        super().__init__()
        self._secrets = re.compile("|".join([*map(re.escape, filter(None, secrets)), *_SECRET_SHAPES]))

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            "request_id": request_id.get(),
            **getattr(record, "fields", {}),
            "exception": self.formatException(record.exc_info) if record.exc_info else None,
        }
        return json.dumps({name: self._scrubbed(value) for name, value in entry.items() if value is not None})

    def _scrubbed(self, value: object) -> object:
        return value if isinstance(value, int | float) else self._secrets.sub("[secret]", str(value))


@contextmanager
def logging_as_json(settings: Settings) -> Iterator[None]:
    """Libraries are heard from warnings up. Enter it before gRPC is imported."""
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")  # its core writes plain text, for each failed handshake too
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter([(settings.github_token or "").strip()]))
    for name in ("gitcontribute", "gitcontribute_server"):
        logging.getLogger(name).setLevel(settings.log_level.upper())
    logging.root.addHandler(handler)
    logging.captureWarnings(True)
    try:
        yield
    finally:
        logging.captureWarnings(False)
        logging.root.removeHandler(handler)
