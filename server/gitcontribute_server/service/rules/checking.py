"""Refuses a rule that cannot be applied, and fills in what its tests leave to the rule."""

from typing import Any

from gitcontribute import InvalidArgumentError, InvalidIntervalError
from gitcontribute import v1 as pb
from gitcontribute_server.corpus.read.contribution_filters import PROFILE_KINDS
from gitcontribute_server.model.cells import spellings

ACTS = [kind for kind in pb.ContributionKind.values() if kind and kind != pb.CONTRIBUTION_KIND_MERGED_PULL_REQUEST]
"""The kinds that are the act of whom they are credited to."""

_REVIEW, _MERGED = pb.CONTRIBUTION_KIND_PULL_REQUEST_REVIEW, pb.CONTRIBUTION_KIND_MERGED_PULL_REQUEST


def complete(rule: pb.Rule) -> None:
    if not rule.people or not rule.tests:
        raise InvalidArgumentError(f"The rule has no {'tests' if rule.people else 'people'}. Give at least one.")
    for number, test in enumerate(rule.tests, 1):
        period = test if test.HasField("start") or test.HasField("end") else rule
        if not (period.HasField("start") and period.HasField("end")):
            raise InvalidIntervalError(f"Test {number} has no period. Give it, or the rule, both start and end.")
        test.start.CopyFrom(period.start)
        test.end.CopyFrom(period.end)
        test.projects[:] = list(test.projects or rule.projects)
        if mistake := _mistake(test):
            raise InvalidArgumentError(f"Test {number} {mistake}")
        test.kinds[:] = list(test.kinds or ([_MERGED] if test.measure == pb.RULE_MEASURE_COMMITS else ACTS))

    has_projects = {bool(test.projects) for test in rule.tests}
    if len(has_projects) > 1:
        raise InvalidArgumentError("Some tests have projects, and some have none. Give the rule projects too.")
    if has_projects == {False} and rule.except_projects:
        raise InvalidArgumentError("The rule has except_projects, and no projects. Give it those too.")


def _mistake(test: pb.RuleTest) -> str | None:
    if not test.at_least:
        return "has no at_least. Give the number to reach, from 1."
    if not test.projects and (test.states or test.measure not in (0, pb.RULE_MEASURE_ITEMS)):
        return "has states or a measure, which profiles do not tell. Give it projects."
    for kind in test.kinds:
        # Such a kind would count 0 for everyone, and so give a no that nobody earned.
        if kind == pb.CONTRIBUTION_KIND_REPOSITORY if test.projects else kind not in PROFILE_KINDS:
            source = "projects" if test.projects else "profiles"
            return f"counts the kind {spellings(pb.ContributionKind)[kind]}, which {source} do not have."
    if test.states and test.kinds and _REVIEW not in test.kinds:
        return "has states, which only reviews have. Add pull_request_review to its kinds."
    if test.measure == pb.RULE_MEASURE_COMMITS and set(test.kinds) - {_MERGED}:
        return "measures the commits in merged pull requests, so it takes no other kinds."
    return None


def shared_filters(rule: pb.Rule) -> dict[str, Any]:
    """The fields that a rule has in common with a request for sums."""
    names = ("repositories", "repository_owners", "except_owners", "external_only", "organization_node_id")
    return {name: getattr(rule, name) for name in (*names, "public_repositories_only")}
