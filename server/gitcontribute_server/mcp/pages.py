"""Short pages: of lists, and of a rule's people, whom the server sends all at once."""

import re
from collections import Counter
from typing import Any

from gitcontribute import InvalidCursorError

PAGE_SIZE = 20
LARGEST_PAGE = 100
PEOPLE_IN_A_PAGE = 300

_VERDICTS = ("yes", "undetermined", "no")
_COMMONEST_REASONS = 5


def read_people_cursor(cursor: str) -> tuple[int, str]:
    """How many people came before, and at which snapshot."""
    if parts := re.fullmatch(r"([0-9]{1,7}):(.+)", cursor):
        return int(parts[1]), parts[2]
    raise InvalidCursorError("The cursor is cut or altered. Pass it as it came, or none for the first page.")


def page_of_people(reply: dict[str, Any], skipped: int) -> dict[str, Any]:
    """A few people come whole. Of more, each is a login and its counts, under its verdict."""
    people = sorted(reply.pop("people", []), key=lambda person: _VERDICTS.index(person["verdict"]))
    tally = Counter(person["verdict"] for person in people)
    page: dict[str, Any] = {"tally": {verdict: tally[verdict] for verdict in _VERDICTS}}
    if len(people) <= PAGE_SIZE:
        return page | reply | ({"people": people} if people else {})
    page |= reply
    for person in people[skipped : skipped + PEOPLE_IN_A_PAGE]:
        group = page.setdefault(person["verdict"], {})
        # Two accounts can have had one login last.
        name = person["login"] if person["login"] not in group else f"{person['login']}={person.get('database_id')}"
        counts = [_count(test) for test in person.get("counts", ())]
        group[name] = counts[0] if len(counts) == 1 else counts
        for flag in ("login_is_stale", "concealed"):
            if flag in person:
                page.setdefault(flag, []).append(name)
    undetermined = (each for each in people if each["verdict"] == "undetermined")
    # A reason that begins with a number only repeats a count.
    reasons = Counter(why for each in undetermined for why in each.get("reasons", ()) if not why[0].isdigit())
    if reasons:
        page["why_undetermined"] = dict(reasons.most_common(_COMMONEST_REASONS))
    if skipped + PEOPLE_IN_A_PAGE < len(people):
        page["next_cursor"] = f"{skipped + PEOPLE_IN_A_PAGE}:{reply['snapshot']}"
    return page


def _count(test: dict[str, Any]) -> int | str:
    if "count" not in test:
        return str(test.get("certainty", "unknown"))
    return int(test["count"]) if test["certainty"] == "complete" else f"at least {test['count']}"
