"""An evaluated rule, and what every format says of it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any

from gitcontribute.enums import Verdict
from gitcontribute_server.cli import output
from gitcontribute_server.cli.exits import ExitCode
from gitcontribute_server.cli.output import Cell, moment, note, say
from gitcontribute_server.cli.rules import wording
from gitcontribute_server.inputs.periods import Period
from gitcontribute_server.model.wording import counted, listed

if TYPE_CHECKING:
    from gitcontribute import EvaluateRuleResponse, PersonVerdict, RuleGap

_GAPS_SHOWN = 10


@dataclass(frozen=True)
class Roll:
    rule: dict[str, Any]
    """As it was written, with its `file:` entries."""
    reply: EvaluateRuleResponse
    committed_at: datetime | None
    omissions: Sequence[str]
    """The rows of its files from which no account could be read."""

    @cached_property
    def people(self) -> list[PersonVerdict]:
        return sorted(self.reply.people, key=lambda person: person.login.lower())

    @property
    def people_gaps(self) -> list[str]:
        return [*self.reply.people_gaps, *self.omissions]

    @property
    def period(self) -> Period:
        """From the earliest test's start to the latest one's end."""
        periods = [wording.period_of(self.rule, test) for test in self.rule["tests"]]
        return Period(min(each.start for each in periods), max(each.end for each in periods))

    @property
    def exit_code(self) -> ExitCode:
        return ExitCode.PARTIAL if self.people_gaps or self.totals()[Verdict.UNDETERMINED] else ExitCode.COMPLETE

    def totals(self) -> dict[Verdict, int]:
        counts = Counter(person.verdict for person in self.people)
        return {verdict: counts[verdict] for verdict in Verdict}

    def count_headings(self) -> list[str]:
        tests = len(self.rule["tests"])
        return [f"test {number}" for number in range(1, tests + 1)] if tests > 1 else ["count"]

    def warnings(self) -> list[str]:
        """What a reader must know before the verdicts."""
        said = []
        if gaps := self.people_gaps:
            more = f" And {len(gaps) - _GAPS_SHOWN:,} more." if len(gaps) > _GAPS_SHOWN else ""
            said.append(f"The list of people may be short. {' '.join(gaps[:_GAPS_SHOWN])}{more}")
        if self.reply.gaps:
            where = listed(dict.fromkeys(gap.project for gap in self.reply.gaps))
            said.append(f"Not all of {where} was read, so a count that falls short there is undetermined, never a no.")
        return said

    def covered(self) -> list[str]:
        said = [
            f"{each.project}: {counted(each.repositories, 'repository', 'repositories')}"
            f"{', private ones included' * (each.authorization_scope == 'viewer')}, read {moment(each.observed_at)}."
            if each.observed_at
            else f"{each.project} was not read."
            for each in self.reply.project_coverage
        ]
        if said and not self.reply.gaps:
            said.append("There are no gaps in the period.")
        if self.reply.unattributed:
            items = counted(self.reply.unattributed, "item")
            said.append(f"{items} by deleted accounts, imported ones or unlinked addresses count for nobody.")
        if concealed := sum(person.concealed for person in self.people):
            said.append(f"This names {counted(concealed, 'member')} whose membership is not public.")
        return said or ["Profiles show no comments, merges or triage, and nothing of someone whose profile is private."]

    def gaps(self) -> list[str]:
        return [f"{gap.project}{_during(gap)}. {gap.detail}" for gap in self.reply.gaps]

    def print_heading(self) -> None:
        for warning in self.warnings():
            say(warning, style="yellow")
        say(self.rule["title"], style="bold")
        for sentence in wording.rule_in_words(self.rule):
            say(sentence)
        say()

    def print_ending(self) -> None:
        for sentence in self.covered():
            say(sentence, style="dim")
        gaps = self.gaps()
        for gap in gaps[:_GAPS_SHOWN]:
            say(f"Not read: {gap}", style="yellow")
        if len(gaps) > _GAPS_SHOWN:
            say(f"And {counted(len(gaps) - _GAPS_SHOWN, 'more gap')}. --json lists them all.", style="yellow")
        say(f"Snapshot: {self.reply.snapshot}", style="dim")

    def print_json(self, people: list[dict[str, Any]], **more: Any) -> None:
        self._note_warnings()
        output.print_json(
            {
                "people_complete": not self.people_gaps,
                "people_gaps": self.people_gaps,
                "rule": self.rule,
                "period": vars(self.period),
                "snapshot": self.reply.snapshot,
                "gaps": [gap.to_dict() for gap in self.reply.gaps],
                "unattributed": self.reply.unattributed,
                "people": people,
                **more,
            }
        )

    def print_csv(self, headers: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
        """CSV has no heading, so each row carries what the roll stands on."""
        self._note_warnings()
        rule = " ".join([f"{self.rule['title']}.", *wording.rule_in_words(self.rule)])
        gaps = listed(dict.fromkeys(gap.project for gap in self.reply.gaps), _GAPS_SHOWN)
        basis = [not self.people_gaps, gaps, str(self.period), str(self.reply.snapshot), rule]
        output.print_csv(
            [*headers, "people_complete", "gaps", "period", "snapshot", "rule"], ([*row, *basis] for row in rows)
        )

    def _note_warnings(self) -> None:
        for warning in self.warnings():
            note(warning, "yellow")


def print_table(headers: Sequence[str], rows: Sequence[Sequence[Cell]], right: Sequence[str] = ()) -> None:
    """Leaves out the columns that say nothing of anyone."""
    said = [place for place in range(len(headers)) if not rows or any(row[place] != "" for row in rows)]
    output.print_table(
        [headers[place] for place in said], ([row[place] for place in said] for row in rows), right=right
    )


def record(person: PersonVerdict) -> dict[str, Any]:
    return {
        "login": person.login,
        "database_id": person.database_id,
        "verdict": person.verdict,
        "counts": [each.count for each in person.counts],
        "certainties": [each.certainty for each in person.counts],
        "last_active_at": person.last_active_at,
        "reasons": person.reasons,
        "concealed": person.concealed,
        "login_is_stale": person.login_is_stale,
    }


def _during(gap: RuleGap) -> str:
    span = gap.span
    return f", {Period(span.start, span.end)}" if span and span.start and span.end else ""
