"""Made-up accounts, as a sync would hand them to the corpus. An account's facts depend only on its number."""

import base64
import json
import random
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import accumulate

from gitcontribute import v1 as pb
from gitcontribute_server.model import facets, times
from gitcontribute_server.model.readings import Findings, Item, Reading, RepositorySighting, SetMember, Sighting

YEAR = datetime(2025, 1, 1, tzinfo=UTC), datetime(2026, 1, 1, tzinfo=UTC)
COMMON_WORD = "engineer"
"""In 15% of profiles."""
RARE_WORD = "theremin"
"""In one profile of 10,000."""
LONG_LIST = 1200
"""The repositories that user 0 owns, and the members of organization 0."""

_START, _END = map(times.from_datetime, YEAR)
_DATES = [str(YEAR[0].date() + timedelta(day)) for day in range(365)]
_SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
_WORDS = [a + b + c for a in _SYLLABLES for b in _SYLLABLES[::7] for c in _SYLLABLES[::5]]
_ZIPF = list(accumulate(1 / (rank + 10) for rank in range(len(_WORDS))))
_KINDS = list(range(pb.CONTRIBUTION_KIND_COMMIT, pb.CONTRIBUTION_KIND_REPOSITORY + 1))
_KIND_SHARES = [64, 6, 17, 12.7, 0.3]
_TOTALS = ("total_commits", "total_issues", "total_pull_requests", "total_pull_request_reviews", "total_repositories")
_USERS_A_COPY = 10**7
_FIRST_ORGANIZATION, _SHARED_REPOSITORIES = 10**8, 10


def word(rank):
    """The lower its rank, the more often a word is used."""
    return _WORDS[rank * 37 % len(_WORDS)]


def login(number):
    copy, number = divmod(number, _USERS_A_COPY)
    return f"{word(number % 5003)}-example{number}" + f"-{copy}" * bool(copy)


def organization_login(rank):
    return f"example-org{rank}"


def shared_repository(rank):
    return f"{organization_login(rank // _SHARED_REPOSITORIES)}/{word(rank % _SHARED_REPOSITORIES)}"


@dataclass(frozen=True)
class Population:
    """Of the actors, 2% are organizations. Of the users, one in 10 has every facet, one in 20 has 20 versions, and one
    in 25 is only a search hit. Counts have long tails, and a popular user also has more repositories.
    """

    actors: int
    copies: int = 1
    """How many times the corpus holds each actor, under other logins."""

    @property
    def organizations(self):
        return self.actors // 50

    @property
    def users(self):
        return range(self.actors - self.organizations)

    @property
    def users_and_copies(self):
        return [copy * _USERS_A_COPY + number for copy in range(self.copies) for number in self.users]

    @property
    def active(self):
        return self.users[::10]

    @property
    def changing(self):
        return self.users[::20]

    def organization(self, rank, tick):
        """Half of them have a profile."""
        seen = _organization(rank, tick)
        return Findings([seen], [] if rank % 2 else [_profile(_FIRST_ORGANIZATION + rank, 0, tick)])

    def members(self, rank, tick):
        """Of an organization, whose members are the first users."""
        people = [self.user(number, tick, ()).sightings[0] for number in self.users[:LONG_LIST]]
        members = [
            SetMember(pb.FacetItem(account={"database_id": {"value": each.database_id}}), each) for each in people
        ]
        return Findings([_organization(rank, tick)], [Reading(_observation(pb.FACET_MEMBERS, tick), members=members)])

    def user(self, number, tick, wanted=(pb.FACET_PROFILE,), version=0):
        seen = Sighting(number + 1, node_id("U", number + 1), pb.ACTOR_KIND_USER, login(number), tick.sequence)
        if number % 25 == 1:
            return Findings([seen])
        return Findings([seen], [self._reading(facet, number, seen, tick, version) for facet in wanted])

    def _reading(self, facet, number, user, tick, version):
        if facet == pb.FACET_PROFILE:
            return _profile(number, version, tick)
        dice = random.Random(number)
        shared = {skewed(dice, self.organizations * _SHARED_REPOSITORIES) for _ in range(dice.randint(1, 8))}
        theirs = [_shared_repository(rank, tick) for rank in sorted(shared)]
        owned = range(LONG_LIST if number == 0 else int(dice.lognormvariate(1.5, 1)) + 1)
        own = [_repository(10**9 + number * 2000 + n, word(n), user) for n in owned]
        if facet == pb.FACET_CONTRIBUTIONS:
            return _contributions(dice, number, theirs + own[:4], tick)
        if facet == pb.FACET_SOCIAL_ACCOUNTS:
            account = pb.SocialAccount(provider="generic", url=f"https://social.example/{user.login}")
            members = [
                SetMember(
                    pb.FacetItem(social_account=account), columns={"provider": account.provider, "url": account.url}
                )
            ]
        elif facet == pb.FACET_ORGANIZATIONS:
            members = [_membership(owner) for owner in dict.fromkeys(each.owner for each in theirs[:3])]
        elif facet == pb.FACET_PINNED_ITEMS:
            members = [_pin(rank, each) for rank, each in enumerate(own[:6], 1)]
        else:
            relationship = next(key for key, value in facets.BY_RELATIONSHIP.items() if value == facet)
            listed = own if facet == pb.FACET_REPOSITORIES_OWNED else theirs
            members = [_affiliation(dice, relationship, each) for each in listed]
        payload = json.dumps([str(member.named) for member in members]).encode()
        return Reading(_observation(facet, tick), payload=payload, members=members)


def node_id(prefix, number):
    packed = b"\x92\x00" + (b"\xce" + number.to_bytes(4) if number < 2**32 else b"\xcf" + number.to_bytes(8))
    return f"{prefix}_{base64.urlsafe_b64encode(packed).decode().rstrip('=')}"


def skewed(dice, limit):
    return int(limit * dice.random() ** 3)


def _text(dice, length):
    return " ".join(map(word, dice.choices(range(len(_WORDS)), cum_weights=_ZIPF, k=length)))


def _organization(rank, tick):
    number = _FIRST_ORGANIZATION + rank
    return Sighting(number, node_id("O", number), pb.ACTOR_KIND_ORGANIZATION, organization_login(rank), tick.sequence)


def _repository(number, name, owner):
    return RepositorySighting(number, node_id("R", number), name, False, owner)


def _shared_repository(rank, tick):
    return _repository(rank + 1, word(rank % _SHARED_REPOSITORIES), _organization(rank // _SHARED_REPOSITORIES, tick))


def _observation(facet, tick):
    is_public = facet not in (pb.FACET_ORGANIZATIONS, pb.FACET_CONTRIBUTIONS, pb.FACET_MEMBERS)
    return pb.Observation(
        facet=facet,
        observation_sequence=tick.sequence,
        observed_at=times.stamp(tick.instant),
        authorization_scope=pb.AUTHORIZATION_SCOPE_PUBLIC if is_public else pb.AUTHORIZATION_SCOPE_VIEWER,
        complete=True,
        status=pb.COVERAGE_STATUS_COMPLETE,
        api=pb.SOURCE_API_GRAPHQL,
        viewer={"value": "example-viewer"},
        grant="0123456789abcdef",
    )


def _profile(number, version, tick):
    dice = random.Random(number)
    fame = dice.gauss(0, 1)
    bio = [_text(dice, dice.randint(3, 12))] if dice.random() < 0.5 else []
    bio += [COMMON_WORD] * (dice.random() < 0.15) + [RARE_WORD] * (number % 10_000 == 7)
    bio += [word(version // 5)] * (version >= 5)
    facts = {
        "name": _text(dice, 2).title() if dice.random() < 0.8 else None,
        "bio": " ".join(bio) or None,
        "company": word(skewed(dice, 3000)).title() if dice.random() < 0.35 else None,
        "location": word(skewed(dice, 500)).title() if dice.random() < 0.55 else None,
        "website_url": f"https://site{number}.example" if dice.random() < 0.3 else None,
        "public_email": f"user{number}@mail.example" if dice.random() < 0.2 else None,
        "avatar_url": f"https://avatars.example/u/{number}?v=4",
        "hireable": dice.random() < 0.12 or None,
        "followers": int(dice.lognormvariate(1.5 + 1.3 * fame, 1.2)) + version,
        "following": int(dice.lognormvariate(1.2, 1.5)),
        "public_repositories": int(dice.lognormvariate(2.3 + 0.6 * fame, 1)),
        "public_gists": int(dice.lognormvariate(-1, 1.7)),
    }
    profile = pb.Profile(**{name: {"value": value} for name, value in facts.items() if value is not None})
    profile.created_at.FromSeconds(dice.randrange(1_200_000_000, 1_700_000_000))
    observation = _observation(pb.FACET_PROFILE, tick)
    updated_at = tick.instant if version else _END - int(dice.expovariate(1 / 200) * times.DAY)
    observation.source_updated_at.FromSeconds(updated_at // times.SECOND)
    return Reading(observation, payload=json.dumps(facts).encode(), profile=profile)


def _membership(organization):
    return SetMember(pb.FacetItem(organization={"database_id": {"value": organization.database_id}}), organization)


def _pin(rank, repository):
    pin = {"rank": rank, "repository": {"database_id": repository.database_id}}
    return SetMember(pb.FacetItem(pinned_item=pin), repository=repository)


def _affiliation(dice, relationship, repository):
    affiliation = pb.RepositoryAffiliation(
        relationship=relationship,
        repository={"database_id": repository.database_id},
        description={"value": _text(dice, 6)},
        language={"value": "Python"},
        stars={"value": int(dice.lognormvariate(0, 2))},
        created_at=times.stamp(_START),
        pushed_at=times.stamp(_END),
    )
    return SetMember(pb.FacetItem(affiliation=affiliation), repository=repository)


def _contributions(dice, number, repositories, tick):
    """A year with a little over 200 items on average, and a few thousand for the busiest."""
    items, days, totals = {}, [0] * len(_DATES), {}
    for n, kind in enumerate(dice.choices(_KINDS, _KIND_SHARES, k=int(dice.lognormvariate(5.13, 0.8)) + 1)):
        repository, day = dice.choice(repositories), dice.randrange(len(_DATES))
        facts = pb.Contribution(kind=kind, source=pb.CONTRIBUTION_SOURCE_GITHUB_PROFILE, count=1)
        facts.occurred_at.seconds = _START // times.SECOND + day * 86_400
        if kind == pb.CONTRIBUTION_KIND_COMMIT:
            facts.occurred_at.seconds += 8 * 3600
            facts.count = int(dice.lognormvariate(0.3, 1)) + 1
        else:
            facts.occurred_at.seconds += dice.randrange(86_400)
            facts.target_node_id.value = f"PR_kwDO{number:07}{n:05}"
            facts.target_url.value = f"https://github.example/{repository.owner.login}/{repository.name}/pull/{n}"
        reviewed = f"PR_kwDO{n:05}" if kind == pb.CONTRIBUTION_KIND_PULL_REQUEST_REVIEW else None
        item = Item(facts, repository.database_id, reviewed)
        if items.setdefault(item.key, item) is item:
            days[day] += facts.count
            totals[repository.database_id, kind] = totals.get((repository.database_id, kind), 0) + facts.count
    period = pb.ContributionPeriod(restricted_count={"value": 0}, calendar_total={"value": sum(days)})
    for name, kind in zip(_TOTALS, _KINDS, strict=True):
        getattr(period, name).value = sum(count for key, count in totals.items() if key[1] == kind)
    for date, count in zip(_DATES, days, strict=True):
        period.days.add(date=date, count=count).level.value = min(count, 4)
    for (repository_id, kind), count in totals.items():
        period.repositories.add(kind=kind, count=count).repository.database_id = repository_id
    observation = _observation(pb.FACET_CONTRIBUTIONS, tick)
    observation.period.CopyFrom(times.interval((_START, _END)))
    payload = json.dumps(list(items)).encode()
    return Reading(observation, payload=payload, period=period, items=list(items.values()), repositories=repositories)
