"""The words that people put in rosters: headings and keys, stand-ins for a login, and logins amid other text."""

import re
from collections.abc import Iterator

from gitcontribute_server.inputs.roster import Columns
lazy from gitcontribute import InvalidRefError
lazy from gitcontribute_server.model.refs import parse_ref

_PEOPLE = (
    "admin|approver|assignee|chair|collaborator|committer|contact|contributor|editor|lead|maintainer|member|moderator"
    "|officer|owner|reviewer|triager|user|voter"
)
_OTHER_SERVICES = "bluesky|discord|gitlab|irc|keybase|linkedin|mastodon|matrix|slack|telegram|twitter|wechat|zulip"

# These match text as `folded` leaves it.
_LOGIN_HEADING = re.compile(
    r"((github|gh)?(login|username|handle)|github(user|account|id|name|profile|url|alias|link|userid)?|ghid)s?"
)
_ID_HEADING = re.compile(r"((github|gh)(user|account|numeric|database)?|database)ids?")
_COMMON_HEADING = re.compile(
    rf"(({_PEOPLE}|github|gh|login|handle|name|nick|screen|account|profile|id|ref|email|role|author|person|people|team"
    "|roster|list|committee|council|board|steering|staff|employee|developer|engineer|candidate|nominee|participant"
    "|student|mentor|volunteer|attendee|eligible|active|emeritus|alumni|column|header|who)s?){1,4}"
)
_EMPLOYER_HEADING = re.compile("compan|affiliat|organi[sz]ation|employer|worksat|^org$")
_DETAIL_HEADING = re.compile(rf"name|e?mail|^(role|team|project|status|area|notes?|{_OTHER_SERVICES})$")

# These match text as `_spaced` leaves it.
_PEOPLE_KEY = re.compile(
    rf"(?!.*\b(ineligible|banned|blocked|excluded?|ignored?|no|not|min|max|num|{_OTHER_SERVICES})\b)"
    rf"((.* )?(({_PEOPLE})s|people|emerit(us|i)|alumni)|aliases|approver|chair|lead|maintainer|reviewer)"
)
_EMERITUS = re.compile(
    rf"\b(emerit|alumn)|\b(former|retired|past|previous|inactive)( \w+)? ({_PEOPLE})|^(former|retired|inactive)$"
)

_PLACEHOLDER = re.compile(r"tb[acd]|todo|n/?a|none|unknown|pending|vacant|[\W_]*|\d{4}-\d\d-\d\d", re.IGNORECASE)
_MENTION = re.compile(
    rf"(?P<elsewhere>\b(?:{_OTHER_SERVICES})(?: (?:handle|id|username))?\W{{1,3}})?"
    r"(?<![\w.@/+-])(?P<ref>@[\w-]++(?:\[bot\]|/[\w.-]*\w)?+(?![@/]|[.:]\w)"
    r"|(?:https?://)?(?:www\.)?github\.com/[\w-]++/?+(?![\w-]))",
    re.IGNORECASE,
)
ADDRESS = re.compile(r"\w@[\w-]++\.\w")
TEAM = re.compile(r"@?([\w-]+/[\w.-]{2,})", re.ASCII)
NUMBER = re.compile(r"([1-9][0-9]{0,17})(?:\.0+)?")
"""An account's ID. A spreadsheet may have added decimals."""


def folded(heading: str) -> str:
    return re.sub(r"\([^()]*\)|[\s_\-:*?@<>]", "", heading).casefold()


def _spaced(key: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|&", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", key[:200]))).casefold()


def heads_logins(heading: str) -> bool:
    return not heading.startswith("@") and bool(_LOGIN_HEADING.fullmatch(folded(heading)))


def heads_ids(heading: str) -> bool:
    return bool(_ID_HEADING.fullmatch(folded(heading)))


def heads_employers(heading: str) -> bool:
    return bool(_EMPLOYER_HEADING.search(folded(heading)))


def heads_details(heading: str) -> bool:
    """Whether it is a usual heading beside the logins, such as `Name`."""
    return heads_employers(heading) or bool(_DETAIL_HEADING.search(folded(heading)))


def is_common_heading(cell: str) -> bool:
    return not cell.startswith("@") and bool(_COMMON_HEADING.fullmatch(folded(cell)))


def holds_people(key: str) -> bool:
    return bool(_PEOPLE_KEY.fullmatch(_spaced(key)))


def is_other_service(key: str) -> bool:
    return folded(key) in _OTHER_SERVICES.split("|")


def says_emeritus(heading: str) -> bool:
    """`Emeritus maintainers and approvers` does. `Maintainers and alumni` does not."""
    return bool(_EMERITUS.search(re.split(" and | & ", _spaced(heading))[0]))


def row_says_emeritus(columns: Columns) -> bool:
    """Whether a role or a status says so, or a column such as `emeritus` says yes."""
    return any(
        says_emeritus(value) if name.lower() in ("role", "status") else says_emeritus(name)
        for name, values in columns.items()
        for value in values
        if name.lower() in ("role", "status") or value.lower() in ("true", "yes", "y", "x")
    )


def is_placeholder(cell: str) -> bool:
    """Such as `TBD`, a dash, or a date that a spreadsheet made of a login. Some of them are also strangers' logins."""
    return bool(_PLACEHOLDER.fullmatch(cell))


def is_ref(cell: str) -> bool:
    try:
        parse_ref(cell)
    except InvalidRefError:
        return False
    return True


def mentions(text: str) -> Iterator[str]:
    """Each `@login`, `@org/team` and profile URL. Addresses, and handles on other services, are none."""
    if "@" in text or "github.com/" in text.lower():
        yield from (match["ref"] for match in _MENTION.finditer(text) if not match["elsewhere"])
