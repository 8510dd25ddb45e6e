"""Makes a reply small: no empty fields, coverage in brief, and others' text set apart and cut short."""

import json
from collections.abc import Callable
from typing import Any

from google.protobuf.descriptor import Descriptor

type Json = dict[str, Any]

ACTOR_BYTES = 1200
"""With its ref, the snapshot and the reply's frame, one actor is at most 1,500."""

UNTRUSTED = "untrusted_text"

_TEXT_LENGTH = 300
_LISTED = 10
_EARLIER_LOGINS = 3
_OTHERS_TEXT = {
    "Profile": {"name", "bio", "company", "location", "website_url", "public_email", "twitter_username"},
    "SocialAccount": {"url"},
    "Gist": {"description"},
    "RepositoryAffiliation": {"description"},
    "TeamEntry": {"name"},
    "ChangeValue": {"text"},
}
# Another field says the same, or an agent has no use for it.
_LEFT_OUT = {
    "Actor": {"node_id"},
    "ActorSummary": {"key", "node_id"},
    "Profile": {"avatar_url"},
    "Repository": {"node_id", "owner_key"},
    "Coverage": {"complete"},
    "FacetResource": {"actor_key", "facet"},
    "Contribution": {"actor_key", "target_node_id"},
    "ContributionSum": {"lower_bound"},
    "AuditActorsResponse": {"pins"},
    "SyncProjectsResponse": {"fresh_since"},
    "AuditResult": {"newly_pinned"},
    "PersonVerdict": {"actor_key"},
}
# Lists that have no pages, and can be long.
_CUT_LISTS = {"gaps", "covered", "previous_holders", "evidence"}


def to_text(answer: Json) -> str:
    """Characters that a reader cannot see are written as escapes, so that none can hide a message."""
    text = json.dumps(answer, ensure_ascii=False, separators=(",", ":"))
    return text if text.isprintable() else "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in text)


def shorten(facts: Json, message: Descriptor) -> Json:
    """Takes a view's `to_dict()`, and the descriptor of its message."""
    short: Json = {}
    left_out, others_text = _LEFT_OUT.get(message.name, ()), _OTHERS_TEXT.get(message.name, ())
    for name, value in facts.items():
        field = message.fields_by_name[name]
        if value is None or value in ("", []) or name in left_out:
            continue
        if value is False and not (field.has_presence or "complete" in name):
            continue
        if name in others_text:
            short.setdefault(UNTRUSTED, {})[name] = _cut(value, _TEXT_LENGTH)
            continue
        if name in _CUT_LISTS and len(value) > _LISTED:
            value, short[f"more_{name}"] = value[:_LISTED], len(value) - _LISTED
        inner = field.message_type
        if inner and inner.name == "SyncResult":
            value = _by_account([shorten(each, inner) for each in value])
        elif inner and inner.file.package == message.file.package:
            value = [shorten(each, inner) for each in value] if field.is_repeated else shorten(value, inner)
        elif inner and inner.name == "Timestamp" and name == "observed_at":
            value = f"{value[:19]}Z"
        if value != {}:
            short[name] = value
    if message.name == "Actor":
        return _brief_actor(short)
    return short


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}…"


def _brief_actor(actor: Json) -> Json:
    """An actor that is too large loses the ends of its texts first, and the details of its coverage last."""
    if aliases := [each for each in actor.pop("aliases", ()) if each.lower() != actor["login"].lower()]:
        actor["earlier_logins"] = aliases[:_EARLIER_LOGINS]
    if len(aliases) > _EARLIER_LOGINS:
        actor["more_earlier_logins"] = len(aliases) - _EARLIER_LOGINS
    coverage = actor.get("coverage", [])
    actor["coverage"] = _by_status(coverage, _status_and_details)
    texts = actor.get("profile", {}).get(UNTRUSTED, {})
    for length in (160, 80, 40, 20, 8, 0):
        if len(to_text(actor).encode()) <= ACTOR_BYTES:
            break
        texts.update({name: _cut(text, length) for name, text in texts.items()})
        if length == 8:
            actor["coverage"] = _by_status(coverage, lambda each: {"status": each["status"]})
    return actor


def _status_and_details(coverage: Json) -> Json:
    kept = ("status", "reason", "unobserved_fields", "covered")
    brief: Json = {name: coverage[name] for name in kept if name in coverage}
    if "observed_at" in coverage:
        brief["observed_at"] = f"{coverage['observed_at'][:16]}Z"
    if "latest_attempt" in coverage:
        brief["later_read_failed"] = coverage["latest_attempt"].get("reason")
    return brief


def _by_status(coverage: list[Json], summary: Callable[[Json], Json]) -> list[Json]:
    groups: dict[str, Json] = {}
    for each in coverage:
        brief = summary(each)
        groups.setdefault(repr(brief), brief | {"facets": []})["facets"].append(each["facet"])
    return list(groups.values())


def _by_account(results: list[Json]) -> list[Json]:
    """One entry for each ref, with its reads grouped by how they ended."""
    accounts: dict[str, Json] = {}
    reads: dict[tuple[str, str], Json] = {}
    for result in results:
        account = accounts.setdefault(result["ref"], {})
        identity = ("ref", "login", "actor_key", "database_id", "kind", "identity_change")
        account |= {name: result[name] for name in identity if name in result}
        outcome = {name: value for name, value in result.items() if name not in (*identity, "facet")}
        if (key := (result["ref"], repr(outcome))) not in reads:
            reads[key] = outcome
            account.setdefault("reads", []).append(outcome)
        if "facet" in result:
            reads[key].setdefault("facets", []).append(result["facet"])
    return list(accounts.values())
