"""From a rule to a verdict for each of its people."""

from collections.abc import Sequence

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.read import names
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.model.refs import parse_ref
from gitcontribute_server.model.wording import counted
from gitcontribute_server.service.rules import checking, evidence
from gitcontribute_server.service.rules.counts import Count, Counter
from gitcontribute_server.service.rules.people import Finder, Group, Person
from gitcontribute_server.service.rules.profiles import ProfileCounter
from gitcontribute_server.service.rules.projects import ProjectCounter

type Exceptions = list[tuple[Group, str]]
"""Each with its reason."""

_YES, _NO, _UNDETERMINED = pb.VERDICT_YES, pb.VERDICT_NO, pb.VERDICT_UNDETERMINED


def evaluate_rule(view: View, request: pb.EvaluateRuleRequest) -> pb.EvaluateRuleResponse:
    rule = request.rule
    checking.complete(rule)
    view.hides_private_names = not rule.include_private
    counter: Counter = ProjectCounter(view, rule) if rule.tests[0].projects else ProfileCounter(view, rule)
    finder = Finder(view, counter.contributors)
    included, excluded = (
        [(finder.group(each.people), each.reason) for each in kind] for kind in (rule.include, rule.exclude)
    )
    roll = _roll(finder, rule, included, excluded)

    people = list(roll.people.values())
    if request.explain:
        [(key, asked)] = finder.group([request.explain]).people.items()
        people = [roll.people.get(key, asked)]

    response = pb.EvaluateRuleResponse(people_complete=not roll.shortfalls, people_gaps=dict.fromkeys(roll.shortfalls))
    by_test = [list(counter.counts(people, number)) for number in range(len(rule.tests))]
    counter.describe(response)
    last_active, stale = counter.last_active(people), names.with_stale_logins(view, [each.actor_id for each in people])
    for person, *counts in zip(people, *by_test, strict=True):
        judged = response.people.add(
            refs=person.refs, concealed=person.concealed, login_is_stale=person.actor_id in stale
        )
        _identify(judged, person)
        _apply_tests(judged, rule, counts)
        _apply_exceptions(judged, person, included, excluded)
        if person.key not in roll.people:
            judged.verdict = _UNDETERMINED if roll.may_hold(person) or not person.actor else _NO
            judged.reasons.insert(0, "Not among the rule's people, or left out of them.")
        if judged.login_is_stale:
            judged.reasons.append("GitHub no longer finds this account under its login, which anyone can then claim.")
        if person.actor_id in last_active:
            judged.last_active_at.FromMicroseconds(last_active[person.actor_id])
        if person.actor and (request.include_evidence or request.explain):
            for number, (test, result) in enumerate(zip(rule.tests, judged.counts, strict=True)):
                evidence.add(result, counter, counter.items(person, number), test, in_full=bool(request.explain))
    return response


def _roll(finder: Finder, rule: pb.Rule, included: Exceptions, excluded: Exceptions) -> Group:
    roll = finder.group(rule.people)
    for group, _ in included:
        roll.shortfalls += group.shortfalls
        roll.forgotten |= group.forgotten
        roll.forgotten_authors |= group.forgotten_authors
        for person in group.people.values():
            roll.add(person)
    # An excluded login that names nobody may be misspelt, and whom it means would then get the vote. So it gets a row.
    unknown = (person for group, _ in excluded for person in group.people.values() if not person.actor)
    for person in unknown:
        if person.key not in roll.people and parse_ref(person.ref).login:
            roll.add(person)
    is_left_out, doubts = finder.exceptions(rule.except_people)
    roll.people = {key: person for key, person in roll.people.items() if not is_left_out(person)}
    roll.shortfalls += doubts
    excepted = finder.forgotten_among(rule.except_people)
    missing = [f"{counted(n, 'member')} of {group}" for group, n in roll.forgotten.items() if n > len(excepted)]
    if authors := roll.forgotten_authors - excepted:
        missing.append(f"{counted(len(authors), 'author')} in the projects")
    roll.shortfalls += (
        f"{who} cannot be judged, having been forgotten. "
        "To go on without them, add each one's github:id:NUMBER to except_people."
        for who in missing
    )
    return roll


def _identify(judged: pb.PersonVerdict, person: Person) -> None:
    judged.login = person.actor.login if person.actor else person.ref
    if person.actor:
        judged.actor_key = person.actor.key
        if person.actor.HasField("database_id"):
            judged.database_id.value = person.actor.database_id.value


def _apply_tests(judged: pb.PersonVerdict, rule: pb.Rule, counts: Sequence[Count]) -> None:
    reasons: dict[str, None] = {}
    for number, (test, count) in enumerate(zip(rule.tests, counts, strict=True), 1):
        result = judged.counts.add(certainty=count.certainty, verdict=count.verdict(test.at_least))
        if count.seen is not None:
            result.count.value = count.seen
            reasons[f"Test {number}: " * (len(counts) > 1) + _in_words(test, count)] = None
        if result.verdict == _UNDETERMINED:
            reasons |= dict.fromkeys(f"{doubt}." for doubt in count.doubts)
    judged.reasons.extend(reasons)
    verdicts = {result.verdict for result in judged.counts}
    decisive = _YES if rule.needs == pb.RULE_NEEDS_ANY else _NO
    judged.verdict = next(verdict for verdict in (decisive, _UNDETERMINED, *verdicts) if verdict in verdicts)


def _apply_exceptions(judged: pb.PersonVerdict, person: Person, included: Exceptions, excluded: Exceptions) -> None:
    for exceptions, verdict, word in ((included, _YES, "Included"), (excluded, _NO, "Excluded")):
        for group, reason in exceptions:
            why = f": {reason.rstrip('.')}." if reason else "."
            if person.key in group.people and not person.actor:
                judged.verdict = _UNDETERMINED
                judged.reasons.append(f"{word} by a login that names no one account. Mend it, or give an ID.")
            elif person.key in group.people:
                judged.verdict = verdict
                judged.reasons.append(f"{word} by the rule{why}")
            elif group.may_hold(person) and judged.verdict != verdict:
                judged.verdict = _UNDETERMINED
                judged.reasons.append(f"May be {word.lower()}, by a list that is not known for certain{why}")


def _in_words(test: pb.RuleTest, count: Count) -> str:
    seen = f"{count.seen:,}" + ("" if count.certainty == pb.CERTAINTY_COMPLETE else " or more")
    where = f" in each of {test.in_repositories} repositories" if test.in_repositories > 1 else ""
    return f"{seen}{where or ' in one repository' * test.in_repositories}, of {test.at_least:,} needed."
