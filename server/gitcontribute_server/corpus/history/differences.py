"""How actors differ between two snapshots. Only what was observed whole, and alike, at both is compared."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from sqlalchemy import and_, select

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.history.contribution_changes import contribution_changes
from gitcontribute_server.corpus.history.ends import Ends, WholeRead, at_one_end, provenance
from gitcontribute_server.corpus.read import names
from gitcontribute_server.corpus.read.facets import MEMBER_COLUMNS, named_members
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import actor_versions, at_snapshot, coverage, observations, set_members
from gitcontribute_server.corpus.sql import Query, Row, afterwards, one_of
from gitcontribute_server.model import facets

_served, _observation, _member = coverage.c, observations.c, set_members.c
_ACTORS = Query(
    select(actor_versions.c.actor_id, actor_versions.c.facts).where(
        one_of(actor_versions.c.actor_id, "ids"), at_snapshot(actor_versions)
    )
)
_WHOLE = (
    select(*_served["actor_id", "facet"], *_observation["scope", "grant_key", "observed_at", "unobserved_fields"])
    .join(observations, and_(_observation.actor_id == _served.actor_id, _observation.id == _served.observation_id))
    .where(one_of(_served.actor_id, "ids"), at_snapshot(coverage), _served.status + 0 == pb.COVERAGE_STATUS_COMPLETE)
)
_WHOLE_READS, _WHOLE_PROFILES = Query(_WHOLE), Query(_WHOLE.where(_served.facet + 0 == pb.FACET_PROFILE))
_WITH_OTHER_SETS = Query(
    select(_member.actor_id).where(one_of(_member.actor_id, "ids"), afterwards(at_one_end(set_members))).distinct()
)
_MEMBERS = Query(
    select(*_member["actor_id", "facet", "scope"], *MEMBER_COLUMNS).where(
        one_of(_member.actor_id, "ids"), at_snapshot(set_members)
    )
)
_VALUE_FIELDS = {"StringValue": "text", "Int64Value": "number", "BoolValue": "flag"}


class _End:
    """Some actors at one snapshot: the complete reads that are served, and the members of every scope's sets."""

    def __init__(self, view: View, ids: list[int]) -> None:
        self.view = view
        self.reads = _whole_reads(view, _WHOLE_READS, ids)
        self.public_reads = _whole_reads(view.as_public(), _WHOLE_READS, ids) if view.sees_viewer_scope else self.reads
        self.members: dict[Row, dict[Any, Row]] = defaultdict(dict)
        for row in view.rows(_MEMBERS, ids=ids) if ids else ():
            self.members[row[:3]][_identity(row[1], *row[3:])] = row[3:]


def actor_changes(ends: Ends, ids: list[int]) -> dict[int, list[pb.Change]]:
    """Of those actors that have any."""
    old: dict[int, bytes] = dict(ends.earlier.rows(_ACTORS, ids=ids))
    new: dict[int, bytes] = dict(ends.later.rows(_ACTORS, ids=list(old)))
    edited = [actor_id for actor_id, facts in new.items() if facts != old[actor_id]]
    first, second = (_whole_reads(view, _WHOLE_PROFILES, edited) for view in ends)
    found: dict[int, list[pb.Change]] = defaultdict(list)
    for actor_id in edited:
        before, after = pb.Actor.FromString(old[actor_id]), pb.Actor.FromString(new[actor_id])
        key = actor_id, pb.FACET_PROFILE
        found[actor_id] += _identity_changes(before, after)
        if key in first and key in second:
            found[actor_id] += _profile_changes(before.profile, after.profile, first[key], second[key])
    with_other_sets = [actor_id for (actor_id,) in ends.between(_WITH_OTHER_SETS, ids=list(new))]
    then, now = (_End(view, with_other_sets) for view in ends)
    for actor_id, facet in sorted(then.reads.keys() & now.reads.keys()):
        found[actor_id] += _set_changes(then, now, (actor_id, facet))
    for actor_id, change in contribution_changes(ends, list(new)) if ends.later.sees_viewer_scope else ():
        found[actor_id].append(change)
    changed = {actor_id: changes for actor_id, changes in found.items() if changes}
    for actor_id, actor in names.summaries(ends.later, changed).items():
        for change in changed[actor_id]:
            change.actor.CopyFrom(actor)
    return changed


def _identity_changes(before: pb.Actor, after: pb.Actor) -> Iterator[pb.Change]:
    if before.login != after.login:
        old, new = pb.ChangeValue(text=before.login), pb.ChangeValue(text=after.login)
        yield pb.Change(kind=pb.CHANGE_KIND_RENAMED, before=old, after=new)
    was_gone, is_gone = before.HasField("unavailable_at"), after.HasField("unavailable_at")
    if is_gone and not was_gone:
        yield pb.Change(kind=pb.CHANGE_KIND_GONE, after=pb.ChangeValue(time=after.unavailable_at))
    elif was_gone and not is_gone:
        yield pb.Change(kind=pb.CHANGE_KIND_RETURNED, before=pb.ChangeValue(time=before.unavailable_at))


def _profile_changes(before: pb.Profile, after: pb.Profile, first: WholeRead, second: WholeRead) -> Iterator[pb.Change]:
    unobserved = f"{first.unobserved_fields} {second.unobserved_fields}".split()
    old, new = _values(before), _values(after)
    for name in pb.Profile.DESCRIPTOR.fields_by_name:
        if old.get(name) != new.get(name) and name not in unobserved:
            yield pb.Change(
                kind=pb.CHANGE_KIND_PROFILE_FIELD,
                facet=pb.FACET_PROFILE,
                field=name,
                before=_typed(old.get(name)),
                after=_typed(new.get(name)),
                **provenance(first, second),
            )


def _values(profile: pb.Profile) -> dict[str, Any]:
    return {field.name: value for field, value in profile.ListFields()}


def _typed(value: Any) -> pb.ChangeValue | None:
    if value is None:
        return None
    field = _VALUE_FIELDS.get(value.DESCRIPTOR.name)
    return pb.ChangeValue(**{field: value.value}) if field else pb.ChangeValue(time=value)


def _set_changes(then: _End, now: _End, key: tuple[int, pb.Facet.ValueType]) -> Iterator[pb.Change]:
    first, second = then.reads[key], now.reads[key]
    old, new = then.members[*key, first.scope], now.members[*key, second.scope]
    removed, added = old.keys() - new.keys(), new.keys() - old.keys()
    if not removed and not added:
        return
    if facets.SETS[key[1]].needs_proof:  # each is whole for any token, but for what is secret
        added -= _newly_shown(old, new)
    elif (first.scope, first.grant) != (second.scope, second.grant):
        # The two reads could see different things. Of what differs, only what the public reads confirm is a change.
        if key not in then.public_reads or key not in now.public_reads:
            return
        first, second = then.public_reads[key], now.public_reads[key]
        old, new = then.members[*key, first.scope], now.members[*key, second.scope]
        removed, added = removed & (old.keys() - new.keys()), added & (new.keys() - old.keys())
    shared = {"facet": key[1], **provenance(first, second)}
    for child in _children(then.view, key[1], [old[each] for each in removed]):
        yield pb.Change(kind=pb.CHANGE_KIND_CHILD_REMOVED, before=child, **shared)
    for child in _children(now.view, key[1], [new[each] for each in added]):
        yield pb.Change(kind=pb.CHANGE_KIND_CHILD_ADDED, after=child, **shared)


def _newly_shown(old: dict[Any, Row], new: dict[Any, Row]) -> set[Any]:
    """The entries of secret teams that the earlier read lacked. They may have been there all along."""
    teams = {identity: pb.FacetItem.FromString(row[-1]).team for identity, row in new.items() if identity not in old}
    known = {pb.FacetItem.FromString(row[-1]).team.database_id for row in old.values()} if teams else set()
    return {identity for identity, team in teams.items() if team.is_secret and team.database_id not in known}


def _children(view: View, facet: pb.Facet.ValueType, rows: list[Row]) -> list[pb.ChangeValue]:
    in_order = sorted(rows, key=lambda row: row[0])
    return [pb.ChangeValue(child=pb.FacetItem.FromString(item)) for item in named_members(view, facet, in_order)]


def _identity(
    facet: pb.Facet.ValueType, position: int, member_id: int | None, repository_id: int | None, facts: bytes
) -> Any:
    """What makes a member the same one: not its name, its details or its rank. A forgotten actor keeps its position."""
    key = "" if repository_id else facets.SETS[facet].key_of(pb.FacetItem.FromString(facts))
    named = member_id or repository_id
    return (named, key) if named or key else position


def _whole_reads(view: View, query: Query, ids: list[int]) -> dict[Row, WholeRead]:
    """By actor and facet."""
    return {row[:2]: WholeRead(*row[2:]) for row in view.rows(query, ids=ids)} if ids else {}
