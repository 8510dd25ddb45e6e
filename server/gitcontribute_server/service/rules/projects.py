"""Counts for a rule from what was read of its projects' repositories."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.projects import measures
from gitcontribute_server.corpus.projects.forgotten_authors import forgotten_in
from gitcontribute_server.corpus.projects.selection import ProjectSelection
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.model import times
from gitcontribute_server.service.rules.checking import ACTS, shared_filters
from gitcontribute_server.service.rules.counts import Count, Item, count_of
from gitcontribute_server.service.rules.people import Contributors, Person


class ProjectCounter:
    def __init__(self, view: View, rule: pb.Rule) -> None:
        self._view, self._rule = view, rule
        self._projects = list(dict.fromkeys(project for test in rule.tests for project in test.projects))
        self._of_test: dict[int, ProjectSelection] = {}

    def counts(self, people: Sequence[Person], number: int) -> Iterator[Count]:
        test = self._rule.tests[number]
        asked = self._of_test[number] = self._selection(
            projects=test.projects,
            kinds=test.kinds,
            start=test.start,
            end=test.end,
            actors=[person.ref for person in people],
        )
        sums: dict[int, list[int]] = defaultdict(list)
        for actor_id, count in measures.measured(asked, test) if people else ():
            sums[actor_id].append(int(count))
        window = times.span_of(test)
        for person, coverage in zip(people, asked.coverage, strict=True):
            own = sums[person.actor_id]
            yield count_of(
                coverage, window, own if test.in_repositories or not own else [sum(own)], test.in_repositories
            )

    def last_active(self, people: Sequence[Person]) -> dict[int, int]:
        refs = [person.ref for person in people]
        return measures.latest_times(self._selection(projects=self._projects, actors=refs, kinds=ACTS)) if refs else {}

    def contributors(self) -> Contributors:
        selections = [self._selection(projects=t.projects, start=t.start, end=t.end) for t in self._rule.tests]
        found = {actor_id for asked in selections for actor_id, _ in measures.measured(asked, pb.RuleTest())}
        is_covered = all(asked.of_anyone.status == pb.COVERAGE_STATUS_COMPLETE for asked in selections)
        forgotten = {each for asked in selections for each in forgotten_in(asked.view, asked.repository_ids)}
        return Contributors(found, is_covered, forgotten)

    def describe(self, response: pb.EvaluateRuleResponse) -> None:
        tests = self._rule.tests
        gaps = {
            (gap.repository.full_name or project.project, times.span_of(gap.span), gap.detail): None
            for asked in self._of_test.values()
            for project in asked.project_coverage
            for gap in project.gaps
        }
        response.gaps.extend(
            pb.RuleGap(project=name, span=times.interval(span), detail=why) for name, span, why in gaps
        )
        start, end = min(times.micros(test.start) for test in tests), max(times.micros(test.end) for test in tests)
        request = self._request(projects=self._projects, start=times.stamp(start), end=times.stamp(end), kinds=ACTS)
        whole = ProjectSelection(self._view, request)
        response.project_coverage.extend(whole.project_coverage)
        response.unattributed = sum(each.unattributed.value for each in whole.project_coverage)

    def items(self, person: Person, number: int) -> list[Item]:
        return list(
            map(Item._make, measures.items_of(self._of_test[number], self._rule.tests[number], person.actor_id))
        )

    def contributions(self, item_ids: list[int]) -> Iterator[bytes]:
        return self._of_test[0].items(item_ids)

    def _selection(self, **fields: Any) -> ProjectSelection:
        return ProjectSelection(self._view, self._request(**fields), counts_unattributed=False)

    def _request(self, **fields: Any) -> pb.SummarizeContributionsRequest:
        rule = self._rule
        own: dict[str, Any] = {"except_projects": rule.except_projects, "include_private": rule.include_private}
        return pb.SummarizeContributionsRequest(**shared_filters(rule), **own, **fields)
