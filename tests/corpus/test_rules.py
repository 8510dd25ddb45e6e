"""EvaluateRule over projects, against a plain count of what the sandbox holds."""

from collections import Counter, defaultdict
from urllib.parse import urlsplit

import pytest

from gitcontribute import InvalidArgumentError, NotFoundError
from gitcontribute_server.sandbox import add_project, true_items
from support.guild import add_guild
from support.reading import YEAR_2025, between

SPRING = between("2025-03-01T12:00", "2025-06-01")
TESTS = [
    {"at_least": 20},
    {"at_least": 2, "kinds": ["merge", "merged_pull_request"]},
    {"at_least": 3, "kinds": ["commit", "pull_request_review"], "states": ["approved"]},
    {"at_least": 30, "measure": "threads"},
    {"at_least": 4, "measure": "commits"},
    {"at_least": 5, "in_repositories": 2},
    {"at_least": 3, "measure": "threads", "in_repositories": 3},
    {"at_least": 5, **SPRING},
]


def plain_count(items, test):
    """Of one person's items."""
    measure = test.get("measure")
    kinds = test.get("kinds") or (["merged_pull_request"] if measure == "commits" else None)
    by_repository = defaultdict(list)
    for item in items:
        is_wanted = item.kind in kinds if kinds else item.kind != "merged_pull_request"
        if is_wanted and item.state in (None, *test.get("states", [item.state])):
            by_repository[item.repository].append(item)
    measures = {
        None: len,
        "commits": lambda own: sum(item.commits for item in own),
        "threads": lambda own: len({each.thread for each in own if each.thread and "/discussions/" not in each.url}),
    }
    counts = sorted(map(measures[measure], by_repository.values()), reverse=True)
    return [*counts, 0, 0, 0][test["in_repositories"] - 1] if "in_repositories" in test else sum(counts)


@pytest.fixture
def tool(hub):
    return add_guild(hub)


@pytest.fixture
def roll(hub, client):
    def evaluate(through=client, **rule):
        whole = {**YEAR_2025, "projects": "guild", "people": "org:guild", "tests": {"at_least": 2}} | rule
        return through.corpus.evaluate_rule({"except_people": hub.viewer.login} | whole)

    return evaluate


def sync(client):
    client.github.sync_actors("guild", facets=["members", "teams"])
    client.github.sync_projects("guild", **YEAR_2025)


def verdicts(reply):
    return {person.login: str(person.verdict) for person in reply.people}


def test_every_measure_and_option_equals_a_plain_count(hub, client):
    project = add_project(hub.projects, "guild", items=700, seed=5, end="2026-01-01")
    client.github.sync_projects("guild", **YEAR_2025)
    tests = [*TESTS, {"at_least": 5, "projects": [project.repositories[1].full_name]}]
    rule = {**YEAR_2025, "projects": "guild", "people": "everyone", "tests": tests}
    reply = client.corpus.evaluate_rule(rule, include_evidence=True)

    assert (reply.people_complete, reply.gaps, len(reply.people) > 10) == (True, [], True)
    for number, test in enumerate(tests):
        window = test if "start" in test else YEAR_2025
        items = true_items(hub.projects, test.get("projects", ["guild"])[0], window["start"], window["end"])
        by_place = {(item.login, item.kind, item.at, urlsplit(item.url).path): item for item in items}
        outcomes = Counter()
        for person in reply.people:
            result, count = person.counts[number], plain_count([i for i in items if i.login == person.login], test)
            assert (result.count, result.verdict) == (count, "yes" if count >= test["at_least"] else "no"), test
            proof = plain_count(
                [
                    by_place[person.login, each.kind, each.occurred_at, urlsplit(each.target_url).path]
                    for each in result.evidence
                ],
                test,
            )
            assert proof == count if count <= 2 * test["at_least"] else test["at_least"] <= proof <= count, test
            outcomes[result.verdict] += 1
        assert len(outcomes) == 2, f"{test} tells nobody apart"
    year = true_items(hub.projects, "guild", *YEAR_2025.values())
    acts = [item for item in year if item.kind != "merged_pull_request"]
    assert reply.unattributed == sum(item.login is None for item in acts)
    for person in reply.people:
        assert person.last_active_at == max(item.at for item in acts if item.login == person.login)


def test_who_is_on_a_roll(client, roll, tool):
    sync(client)
    members = roll()
    assert verdicts(members) == {"Ada": "yes", "bob": "no", "cy": "no"}
    assert ([each.concealed for each in members.people], members.unattributed) == ([False, False, True], 1)
    assert list(verdicts(roll(people="everyone", except_people="*-ROBOT"))) == ["Ada", "bob", "outsider"]
    assert list(verdicts(roll(people=["everyone", "cy"], except_people="team:guild/maintainers"))) == [
        "bob",
        "ci-robot",
        "outsider",
    ]
    assert verdicts(roll(people="helper[bot]")) == {}
    with pytest.raises(NotFoundError, match="not found, or is secret"):
        roll(people="team:guild/maintainer")


def test_exclude_wins_over_include(client, roll, tool):
    sync(client)
    reply = roll(
        include={"people": ["team:guild/maintainers", "outsider"], "reason": "They always vote"},
        exclude={"people": ["ada", "ci-robot"], "reason": "Banned"},
    )
    assert verdicts(reply) == {"Ada": "no", "bob": "no", "cy": "yes", "outsider": "yes"}
    assert reply.people[0].reasons[1:] == ["Included by the rule: They always vote.", "Excluded by the rule: Banned."]
    assert verdicts(roll(exclude={"people": "adda"}))["adda"] == "undetermined"


def test_a_list_without_proof_settles_nothing_that_it_could_change(hub, connect, roll, tool):
    stranger = connect(github_token=hub.add_token(hub.add_user("stranger")))
    sync(stranger)
    short = roll(stranger)
    assert (verdicts(short), short.people_complete) == ({"Ada": "yes", "bob": "no"}, False)
    assert "members of guild" in short.people_gaps[0]
    team = {"people": "team:guild/maintainers"}
    assert verdicts(roll(stranger, include=team)) == {"Ada": "yes", "bob": "undetermined"}
    assert verdicts(roll(stranger, exclude=team)) == {"Ada": "undetermined", "bob": "no"}


def test_nobody_gets_a_no_until_a_gap_is_excepted(hub, client, roll, tool):
    hub.add_repository("guild", "taken-down", blocked=True)
    sync(client)
    gapped = roll()
    assert verdicts(gapped) == {"Ada": "yes", "bob": "undetermined", "cy": "undetermined"}
    assert [gap.project for gap in gapped.gaps] == ["guild/taken-down"]
    assert "guild/taken-down" in gapped.people[1].reasons[-1]
    assert not roll(people="everyone").people_complete
    assert verdicts(roll(except_projects="guild/taken-*")) == {"Ada": "yes", "bob": "no", "cy": "no"}


def test_a_forgotten_or_misspelt_person_is_never_a_no(hub, client, roll, tool):
    sync(client)
    client.corpus.forget_actors("bob")
    people = ["bob", f"github:id:{hub.account('bob').id}", "adda"]
    assert verdicts(roll(people=people)) == dict.fromkeys(people, "undetermined")


@pytest.mark.parametrize("reads_again", [False, True])
def test_a_roll_that_lacks_a_forgotten_member_says_so_until_they_are_excepted(hub, client, roll, tool, reads_again):
    sync(client)
    client.corpus.forget_actors("bob")
    if reads_again:
        sync(client)

    assert roll().people_gaps[0].startswith("1 member of guild cannot be judged")
    assert not roll(except_people="github:id:999999").people_complete
    assert roll(except_people=f"github:id:{hub.account('bob').id}").people_complete
    assert roll(people="team:guild/maintainers").people_complete
    assert client.corpus.list_members("guild").forgotten == 1


@pytest.mark.parametrize("forgets_first", [False, True])
def test_a_roll_of_everyone_says_that_it_lacks_a_forgotten_author(hub, client, roll, tool, forgets_first):
    outsider, idle = (f"github:id:{hub.account(login).id}" for login in ("outsider", "cy"))
    hub.projects.open_issue(hub.add_repository("guild", "site"), "bob", "2025-05-01")
    if not forgets_first:
        sync(client)
    client.corpus.forget_actors([outsider, idle])
    if forgets_first:
        sync(client)
    before = roll(people="everyone", except_people=idle).people_gaps
    client.github.sync_projects("guild", **YEAR_2025, full=True)

    assert [gap.partition(" cannot")[0] for gap in before] == ["1 author in the projects"]
    assert roll(people="everyone").people_gaps == before
    assert roll(people="everyone", except_people=outsider).people_complete
    assert roll(people="everyone", projects="guild/site").people_complete


def test_private_work_counts_only_when_asked_for(hub, client, roll, tool):
    vault = hub.add_repository("guild", "vault", private=True)
    for _ in range(2):
        hub.projects.open_issue(vault, "cy", "2025-05-01")
    sync(client)
    client.github.sync_projects("guild", **YEAR_2025, include_private=True)
    public, private = roll().people[2], roll(include_private=True).people[2]
    assert (public.verdict, public.last_active_at, private.verdict) == ("no", None, "yes")


def test_an_explanation_is_of_one_person_on_the_roll_or_off_it(client, tool):
    sync(client)
    rule = {**YEAR_2025, "projects": "guild", "people": "org:guild", "tests": {"at_least": 1}}
    [ada], [outsider] = (client.corpus.evaluate_rule(rule, explain=login).people for login in ("ada", "outsider"))
    assert (ada.verdict, len(ada.counts[0].evidence), ada.counts[0].months[0].to_dict()) == (
        "yes",
        3,
        {"month": "2025-03", "count": 3},
    )
    assert (outsider.verdict, outsider.reasons[0]) == ("no", "Not among the rule's people, or left out of them.")


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ({"tests": {"at_least": 1, "kinds": "repository"}}, "projects do not have"),
        ({"tests": {"at_least": 1, "kinds": "comment"}, "projects": None}, "profiles do not have"),
        ({"tests": {"at_least": 1, "measure": "threads"}, "projects": None}, "Give it projects"),
        ({"tests": {"at_least": 1, "kinds": "merge", "states": "approved"}}, "only reviews"),
        ({"tests": {"at_least": 1, "kinds": "commit", "measure": "commits"}}, "no other kinds"),
        ({"tests": [{"at_least": 1}, {"at_least": 1, "projects": "guild"}], "projects": None}, "some have none"),
        ({"people": "everyone", "projects": None}, "the rule has none"),
    ],
)
def test_a_test_that_would_count_nothing_is_refused(roll, rule, words):
    with pytest.raises(InvalidArgumentError, match=words):
        roll(**rule)
