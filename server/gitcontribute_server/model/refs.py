"""The ways to name an account or a repository."""

import base64
import re
from dataclasses import dataclass, field

from gitcontribute import InvalidRefError

MAX_ID = 2**63 - 1
ACCOUNT_TYPES = ("User", "Organization", "Bot")

# Wider than today's sign-up rules: real logins end in "-", hold "--" or "_", or end in "[bot]".
LOGIN = re.compile(r"[A-Za-z0-9_-]{1,100}(?:\[[Bb][Oo][Tt]\])?")
NODE_ID = re.compile(r"[A-Za-z0-9_+/=-]{1,200}")
TEAM_SLUG = re.compile(r"[\w.-]{1,255}")
_PROFILE_URL = re.compile(
    r"(?:https?://)?(?:www\.)?(?:github\.(?!io/)[a-z0-9.-]+|[a-z0-9-]+\.ghe\.com)(?::\d+)?/([^/?#]+)/?(?:[?#].*)?",
    re.IGNORECASE,
)
_URL_SAFE_BASE64 = re.compile(r"[A-Za-z0-9_-]+=*")
_NEW_ID_TYPES = {"U": "User", "O": "Organization", "BOT": "Bot", "R": "Repository"}
_MSGPACK_INT_SIZES = {0xCC: 1, 0xCD: 2, 0xCE: 4, 0xCF: 8}


@dataclass(frozen=True, slots=True)
class Ref:
    """An account as a caller named it: by a login, in lower case, or by its IDs."""

    login: str | None = None
    node_id: str | None = None
    database_id: int | None = None
    bare: str | None = field(default=None, compare=False)
    """Text that was read as a login, but could be a node ID of a form that we do not know."""
    pinned_login: str | None = field(default=None, compare=False)
    """The login that the numeric ID had when it was pinned. It may be another's by now."""

    @property
    def identity(self) -> str:
        """The same for every spelling of the ref."""
        return self.login or (f"github:id:{self.database_id}" if self.database_id else f"github:node:{self.node_id}")


def parse_ref(text: str) -> Ref:
    """Read a login, `@login`, a profile URL, a node ID, `github:login:`, `github:node:`, `github:id:` or `login=ID`."""
    ref = text.strip()
    login, _, digits = ref.partition("=")
    if LOGIN.fullmatch(login) and _is_id(digits):
        return Ref(database_id=int(digits), pinned_login=login.lower())
    if ref.startswith("github:"):
        match ref.split(":", 2):
            case [_, "node", node_id] if NODE_ID.fullmatch(node_id):
                return Ref(node_id=node_id, database_id=number_in(node_id, ACCOUNT_TYPES))
            case [_, "id", digits] if _is_id(digits):
                return Ref(database_id=int(digits))
            case [_, "login", login] if LOGIN.fullmatch(login):
                return Ref(login=login.lower())
    elif number := number_in(ref, ACCOUNT_TYPES):
        return Ref(node_id=ref, database_id=number)
    elif LOGIN.fullmatch(ref):
        return Ref(login=ref.lower(), bare=ref)
    else:
        url = _PROFILE_URL.fullmatch(ref)
        login = url[1] if url else ref.removeprefix("@")
        if LOGIN.fullmatch(login):
            return Ref(login=login.lower())
    raise InvalidRefError(
        f"{text[:120]!r} does not name a GitHub account. "
        "Give a login, a profile URL, github:node:<node ID> or github:id:<number>."
    )


def _is_id(digits: str) -> bool:
    return bool(re.fullmatch(r"[0-9]{1,19}", digits)) and 0 < int(digits) <= MAX_ID


def parse_group(text: str) -> tuple[str, str]:
    """Read `ORG` or `ORG/TEAM`, with or without `@`, as a login and a team's slug or nothing, in lower case."""
    organization, slash, team = text.strip().removeprefix("@").partition("/")
    if not LOGIN.fullmatch(organization) or (slash and not TEAM_SLUG.fullmatch(team)):
        raise InvalidRefError(f"{text[:120]!r} does not name an organization or a team. Give ORG or ORG/TEAM.")
    return organization.lower(), team.lower()


def parse_repository(text: str) -> int | tuple[Ref, str]:
    """Read a repository's node ID as its numeric ID, or `owner/name` as the owner and the name in lower case."""
    if number := number_in(text.strip().removeprefix("github:node:"), ("Repository",)):
        return number
    owner, _, name = text.strip().removeprefix("https://github.com/").removesuffix("/").partition("/")
    if LOGIN.fullmatch(owner) and re.fullmatch(r"[A-Za-z0-9._-]{1,200}", name):
        return Ref(login=owner.lower()), name.lower()
    raise InvalidRefError(f"{text[:120]!r} does not name a repository. Give owner/name, or its node ID.")


def number_in(node_id: str, types: tuple[str, ...]) -> int | None:
    """The numeric ID inside a legacy or new node ID of one of these types, if it has a form that we know.

    It joins an account's two node IDs, and stands in where a token may not read `databaseId`. GitHub promises neither
    form, so its own number always comes first.
    """
    prefix, _, packed = node_id.partition("_")
    try:
        if _NEW_ID_TYPES.get(prefix) in types and _URL_SAFE_BASE64.fullmatch(packed):
            number = _unpack(base64.b64decode(packed + "=" * (-len(packed) % 4), b"-_", validate=True))
        elif node_id.startswith("MD"):
            legacy = re.fullmatch(rb"0\d+:([A-Za-z]+)(\d{1,19})", base64.b64decode(node_id, validate=True))
            number = int(legacy[2]) if legacy and legacy[1].decode() in types else 0
        else:
            return None
    except ValueError:
        return None
    return number if 0 < number <= MAX_ID else None


def _unpack(packed: bytes) -> int:
    """The number in MessagePack's `[0, number]`, or 0."""
    if len(packed) < 3 or packed[:2] != b"\x92\x00":
        return 0
    if len(packed) == 3:
        return packed[2] if packed[2] < 0x80 else 0
    return int.from_bytes(packed[3:]) if _MSGPACK_INT_SIZES.get(packed[2]) == len(packed) - 3 else 0
