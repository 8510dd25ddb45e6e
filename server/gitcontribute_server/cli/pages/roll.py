"""A roll as a page that a committee can read and a voter can check."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gitcontribute_server.cli.output import PRIVATE, moment, visible
from gitcontribute_server.cli.pages.rendering import Bar, bars, write_page
from gitcontribute_server.cli.rules import wording
from gitcontribute_server.cli.rules.result import Roll

if TYPE_CHECKING:
    from gitcontribute import Contribution, PersonVerdict


def write_roll(path: Path, roll: Roll) -> None:
    tests = roll.rule["tests"]
    write_page(
        path,
        "roll.html",
        title=roll.rule["title"],
        snapshot=str(roll.reply.snapshot),
        committed=moment(roll.committed_at),
        warnings=roll.warnings(),
        totals=roll.totals(),
        rule=wording.rule_in_words(roll.rule),
        covered=roll.covered(),
        gaps=roll.gaps(),
        charts=[
            (
                f"Test {n + 1}: " * (len(tests) > 1) + f"{wording.unit(test).capitalize()} by these people, by month",
                _chart(roll, n),
            )
            for n, test in enumerate(tests)
        ],
        count_headings=roll.count_headings(),
        rows=[
            (each.login, each.verdict, list(map(wording.count, each.counts)), wording.day(each.last_active_at))
            for each in roll.people
        ],
        evidence=_evidence(roll.people),
    )


def _chart(roll: Roll, test_number: int) -> list[Bar]:
    months = {f"{m.start:%Y-%m}": m for m in wording.period_of(roll.rule, roll.rule["tests"][test_number]).months()}
    counts: Counter[str] = Counter()
    for person in roll.people:
        counts.update({each.month: each.count for each in person.counts[test_number].months})
    gaps = [gap.span for gap in roll.reply.gaps if gap.span]
    short = [name for name, month in months.items() if any(month.overlap(gap.start, gap.end) for gap in gaps)]
    if not roll.reply.project_coverage and any(
        each.counts[test_number].certainty != "complete" for each in roll.people
    ):
        short = list(months)
    return bars({month: counts[month] for month in months}, short)


def _evidence(people: Sequence[PersonVerdict]) -> dict[str, Any]:
    """What roll.js reads. An item names its kind and its repository by their places in two lists, to keep it short."""
    kinds: dict[str, int] = {}
    repositories: dict[tuple[str, str], int] = {}

    def item(each: Contribution) -> list[Any]:
        name = (each.repository and each.repository.full_name) or PRIVATE
        parts = (each.target_url or "").split("/", 5)
        place = repositories.setdefault((visible(name), "/".join(parts[:5])), len(repositories))
        kind = kinds.setdefault(wording.item_kind(each), len(kinds))
        cells = [wording.day(each.occurred_at), kind, place, "".join(f"/{rest}" for rest in parts[5:])]
        return [*cells, commits] if (commits := wording.commits_in(each)) else cells

    described = [
        {
            "reasons": list(map(visible, person.reasons)),
            "tests": [
                {
                    "months": wording.months(test),
                    "items": list(map(item, test.evidence)),
                    "more": test.has_more_evidence,
                }
                for test in person.counts
            ],
        }
        for person in people
    ]
    return {"people": described, "repositories": list(repositories), "kinds": list(kinds)}
