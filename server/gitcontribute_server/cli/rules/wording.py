"""Rules and their results in words."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any

from gitcontribute_server.inputs.periods import Period
from gitcontribute_server.inputs.rule_file import FILE_PREFIX
from gitcontribute_server.model.rule_people import EVERYONE, is_pattern, parse_selector
from gitcontribute_server.model.wording import counted, label, listed

if TYPE_CHECKING:
    from gitcontribute import Contribution, PersonVerdict, TestResult

type Fields = Mapping[str, Any]

_MOST_NAMED = 20


def rule_in_words(rule: Fields) -> list[str]:
    tests = rule["tests"]
    but = f", except {_people(rule['except_people'])}" if rule.get("except_people") else ""
    sentences = [f"Who: {_people(rule['people'])}{but}. Bots are left out."]
    if len(tests) > 1:
        sentences.append(f"They must meet {'at least one' if rule.get('needs') == 'any' else 'all'} of these tests.")
    sentences += [
        f"{f'Test {n}' if len(tests) > 1 else 'Needs'}: {_test(rule, test)}." for n, test in enumerate(tests, 1)
    ]
    if rule.get("except_projects"):
        sentences.append(f"Not counted: {listed(rule['except_projects'], _MOST_NAMED)}.")
    for name, effect in (("include", "Always yes"), ("exclude", "Always no")):
        for each in rule.get(name, ()):
            sentences.append(f"{effect}: {_people(each['people'])}. {each['reason']}".strip())
    return sentences


def period_of(rule: Fields, test: Fields) -> Period:
    own = test if "start" in test else rule
    return Period(own["start"], own["end"])


def projects_of(rule: Fields, test: Fields) -> list[str]:
    return list(test.get("projects") or rule.get("projects") or ())


def unit(test: Fields) -> str:
    return "commits" if test.get("measure") == "commits" else "contributions"


def count(result: TestResult) -> str:
    return "?" if result.count is None else f"{'' if result.certainty == 'complete' else '≥'}{result.count:,}"


def remarks(person: PersonVerdict) -> str:
    """The reasons for a table, in which the counts have columns of their own."""
    return " ".join(reason for reason in person.reasons if not reason.endswith(" needed."))


def day(time: datetime | None) -> str:
    return time.date().isoformat() if time else ""


def months(result: TestResult) -> str:
    return ", ".join(f"{each.month}: {each.count:,}" for each in result.months)


def item_kind(item: Contribution) -> str:
    return label(str(item.kind)) + (f" ({label(item.state)})" if item.state else "")


def commits_in(item: Contribution) -> int | None:
    """Where one item stands for several."""
    return item.commits or (item.count if item.count > 1 else None)


def _test(rule: Fields, test: Fields) -> str:
    number, kinds = test["at_least"], ", ".join(map(label, test.get("kinds") or ()))
    what = {
        "threads": f"work in {counted(number, 'distinct issue or pull request', 'distinct issues or pull requests')}",
        "commits": f"{counted(number, 'commit')} in their own merged pull requests",
    }.get(test.get("measure", "")) or counted(number, "contribution")
    details = [kinds] if kinds else [] if test.get("measure") == "commits" else ["of any kind"]
    if test.get("states"):
        details.append(f"reviews only if {' or '.join(map(label, test['states']))}")
    spread = test.get("in_repositories")
    projects, period = projects_of(rule, test), period_of(rule, test)
    return (
        f"at least {what}".replace("at least work in", "work in at least")
        + (f" ({'; '.join(details)})" if details else "")
        + ("" if not spread else " in one repository" if spread == 1 else f" in each of {spread} repositories")
        + (f", in {listed(projects, _MOST_NAMED)}" if projects else ", as GitHub counts them on profiles")
        + f", during {period}"
    )


def _people(entries: Sequence[str]) -> str:
    def described(text: str) -> str:
        if group := parse_selector(text):
            return f"the team {group}" if group.team else f"the members of {group}"
        if text.startswith(FILE_PREFIX):
            return f"those listed in {text.removeprefix(FILE_PREFIX)}"
        return "everyone with an item" if text == EVERYONE else f"logins like {text}" if is_pattern(text) else text

    return listed(map(described, entries), _MOST_NAMED) or "nobody"
