"""A profile, the same from GraphQL and from REST."""

import re
from collections.abc import Mapping
from typing import Any

from gitcontribute import v1 as pb
from gitcontribute_server.github.graphql import Selection
from gitcontribute_server.github.reader import Account, ReadingDraft
from gitcontribute_server.model import payloads
from gitcontribute_server.model.payloads import count, flag, moment, text
from gitcontribute_server.model.readings import Reading, Tick

# Each fact, with how to parse it and its path in GraphQL and in REST.
_FACTS: dict[str, tuple[Any, str, str]] = {
    "name": (text, "name", "name"),
    "bio": (text, "bio", "bio"),
    "company": (text, "company", "company"),
    "location": (text, "location", "location"),
    "website_url": (text, "websiteUrl", "blog"),
    "public_email": (text, "email", "email"),
    "twitter_username": (text, "twitterUsername", "twitter_username"),
    "avatar_url": (text, "avatarUrl", "avatar_url"),
    "hireable": (flag, "isHireable", "hireable"),
    "followers": (count, "followers.totalCount", "followers"),
    "following": (count, "following.totalCount", "following"),
    "public_repositories": (count, "repositories.totalCount", "public_repos"),
    "public_gists": (count, "gists.totalCount", "public_gists"),
    "created_at": (moment, "createdAt", "created_at"),
}

SELECTION = Selection(
    "profile",
    "User",
    (
        *(path for _, path, _ in _FACTS.values() if "." not in path),
        "updatedAt",
        "followers { totalCount }",
        "following { totalCount }",
        "repositories(privacy: PUBLIC, ownerAffiliations: [OWNER]) { totalCount }",
        "gists(privacy: PUBLIC) { totalCount }",
    ),
    cost=18,
)


async def by_graphql(account: Account, read: ReadingDraft) -> None:
    answer = await account.select(SELECTION)
    if answer.shortfall:  # its nulls would read as "not set"
        raise answer.shortfall
    _fill(read, answer.tick, {**answer.identity, **(answer.fields or {})}, unseen=())


async def by_rest(account: Account, read: ReadingDraft, *, has_token: bool) -> None:
    response = await account.rest_profile()
    reading = _fill(read, response.tick, response.body, unseen=() if has_token else ("public_email",))
    reading.etags = [etag] if (etag := response.headers.get("etag")) else []


def _fill(read: ReadingDraft, tick: Tick, source: Mapping[str, Any], unseen: tuple[str, ...]) -> Reading:
    is_rest = read.api == pb.SOURCE_API_REST
    values, unobserved = {}, []
    for name, (parse, graphql_path, rest_path) in _FACTS.items():
        path = rest_path if is_rest else graphql_path
        values[name] = None if name in unseen else parse(source, path)
        never_empty = parse in (count, moment)
        if name in unseen or path.partition(".")[0] not in source or (never_empty and values[name] is None):
            unobserved.append(name)
    values["hireable"] = values["hireable"] or None  # GraphQL says false where REST says null
    if values["avatar_url"]:  # only GraphQL adds this cache key
        values["avatar_url"] = re.sub(r"(?<=[?&])u=\w+&", "", values["avatar_url"])
    updated_at = moment(source, "updated_at" if is_rest else "updatedAt")

    reading = read.begin(tick)
    reading.profile = pb.Profile(created_at=values.pop("created_at"), **payloads.wrapped(**values))
    reading.payload = payloads.serialized(source)
    if updated_at is not None:
        reading.observation.source_updated_at.CopyFrom(updated_at)
    reading.observation.unobserved_fields.extend(unobserved)
    return reading
