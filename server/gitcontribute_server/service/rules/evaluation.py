"""From a rule to a verdict for each of its people."""

from collections.abc import Sequence

from gitcontribute import InvalidArgumentError, InvalidIntervalError
from gitcontribute import v1 as pb
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.model import times
from gitcontribute_server.service.rules.counts import Count
from gitcontribute_server.service.rules.people import Person, named_people
from gitcontribute_server.service.rules.profiles import ProfileCounter


def evaluate_rule(view: View, request: pb.EvaluateRuleRequest) -> pb.EvaluateRuleResponse:
    rule = _completed(request.rule)
    counter = ProfileCounter(view, rule)
    people = named_people(view, rule.people)
    last_active = counter.last_active(people, max(times.micros(test.end) for test in rule.tests))
    response = pb.EvaluateRuleResponse()
    for person, *counts in zip(people, *(counter.counts(people, test) for test in rule.tests), strict=True):
        judged = _judged(rule, person, counts)
        if person.actor_id in last_active:
            judged.last_active_at.FromMicroseconds(last_active[person.actor_id])
        response.people.append(judged)
    return response


def _completed(rule: pb.Rule) -> pb.Rule:
    """Checks the rule, and gives each test its period."""
    if not rule.people or not rule.tests:
        raise InvalidArgumentError(f"The rule has no {'tests' if rule.people else 'people'}. Give at least one.")
    for number, test in enumerate(rule.tests, 1):
        if not test.at_least:
            raise InvalidArgumentError(f"Test {number} has no at_least. Give the number to reach, from 1.")
        period = test if test.HasField("start") or test.HasField("end") else rule
        if not (period.HasField("start") and period.HasField("end")):
            raise InvalidIntervalError(f"Test {number} has no period. Give it, or the rule, both start and end.")
        test.start.CopyFrom(period.start)
        test.end.CopyFrom(period.end)
    return rule


def _judged(rule: pb.Rule, person: Person, counts: Sequence[Count]) -> pb.PersonVerdict:
    judged = pb.PersonVerdict(refs=person.refs, login=person.ref)
    if actor := person.actor:
        judged.actor_key, judged.login = actor.key, actor.login
        if actor.HasField("database_id"):
            judged.database_id.value = actor.database_id.value
    reasons: dict[str, None] = {}
    for number, (test, count) in enumerate(zip(rule.tests, counts, strict=True), 1):
        result = judged.counts.add(certainty=count.certainty, verdict=count.verdict(test.at_least))
        if count.seen is not None:
            result.count.value = count.seen
            reasons[f"Test {number}: " * (len(counts) > 1) + _in_words(test, count)] = None
        if result.verdict == pb.VERDICT_UNDETERMINED:
            reasons |= dict.fromkeys(f"{doubt}." for doubt in count.doubts)
    judged.verdict = _overall(rule.needs, {result.verdict for result in judged.counts})
    judged.reasons.extend(reasons)
    return judged


def _in_words(test: pb.RuleTest, count: Count) -> str:
    seen = f"{count.seen:,}" + ("" if count.certainty == pb.CERTAINTY_COMPLETE else " or more")
    where = f" in each of {test.in_repositories} repositories" if test.in_repositories > 1 else ""
    return f"{seen}{where or ' in one repository' * test.in_repositories}, of {test.at_least:,} needed."


def _overall(needs: pb.RuleNeeds.ValueType, verdicts: set[pb.Verdict.ValueType]) -> pb.Verdict.ValueType:
    decisive = pb.VERDICT_YES if needs == pb.RULE_NEEDS_ANY else pb.VERDICT_NO
    if decisive in verdicts:
        return decisive
    return pb.VERDICT_UNDETERMINED if pb.VERDICT_UNDETERMINED in verdicts else verdicts.pop()
