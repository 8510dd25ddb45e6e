"""Turns what a sync found into one revision."""

from collections.abc import Sequence
from typing import NamedTuple

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.record.evidence import Evidence
from gitcontribute_server.corpus.record.identity import ActorState, Identities
from gitcontribute_server.corpus.record.periods import record_period
from gitcontribute_server.corpus.record.repositories import record_repositories
from gitcontribute_server.corpus.record.sets import record_set
from gitcontribute_server.corpus.record.viewers import record_viewers
from gitcontribute_server.corpus.schema import GLOBAL
from gitcontribute_server.corpus.tokens import Tokens
from gitcontribute_server.corpus.write import Write
from gitcontribute_server.model import facets, times
from gitcontribute_server.model.readings import Findings, Reading


class Recorded(NamedTuple):
    actors: list[pb.Actor | None]
    """For each of the findings, its actor as it now stands. None if it was forgotten."""
    displaced: list[pb.Actor]
    """Actors whose login turned up on another account. A look-up by ID tells what became of them."""


def record(write: Write, tokens: Tokens, batch: Sequence[Findings]) -> Recorded:
    identities = Identities(write, tokens)
    identities.see(sighting for findings in batch for sighting in findings.sightings)
    subjects = [identities.find(findings.sightings[-1]) for findings in batch]
    readings = [
        (subject, reading)
        for subject, findings in zip(subjects, batch, strict=True)
        if subject
        for whole in findings.readings
        for reading in (whole.public, whole)
        if reading
    ]
    record_viewers(write, tokens, (reading for _, reading in readings))
    _record_mentions(write, identities, [reading for _, reading in readings])

    evidence = Evidence(
        write, list({subject.id for subject, _ in readings}), list({r.observation.facet for _, r in readings})
    )
    unflushed: set[tuple[int, int, int]] = set()
    for subject, reading in readings:
        key = subject.id, reading.observation.facet, reading.observation.authorization_scope
        if key in unflushed:  # this one must see the rows of the one before
            write.flush()
            unflushed.clear()
        unflushed.add(key)
        _record_reading(write, identities, evidence, subject, reading)
    identities.save()
    evidence.save(identities.created)
    return Recorded([s.facts if s else None for s in subjects], [state.facts for state in identities.displaced])


def _record_mentions(write: Write, identities: Identities, readings: list[Reading]) -> None:
    """The other actors and the repositories that the readings name: identities only."""
    members = [member for reading in readings for member in reading.members]
    repositories = [member.repository for member in members if member.repository]
    repositories += [repository for reading in readings for repository in reading.repositories]
    actors = [member.actor for member in members if member.actor]
    actors += [reading.organization for reading in readings if reading.organization]
    if actors or repositories:
        identities.see([*actors, *(repository.owner for repository in repositories)])
        record_repositories(write, identities, repositories)


def _record_reading(
    write: Write, identities: Identities, evidence: Evidence, subject: ActorState, reading: Reading
) -> None:
    observation = reading.observation
    organization = identities.find(reading.organization) if reading.organization else None
    if reading.organization and not organization:
        return
    filed = evidence.file(subject.id, reading, organization.id if organization else None)
    # An organization's periods say nothing of the facet as a whole.
    stands = not organization and evidence.offer(subject.id, filed, reading.etags)
    if observation.facet == pb.FACET_CONTRIBUTIONS:
        if reading.period is not None:
            record_period(write, subject.id, organization.id if organization else GLOBAL, filed.id, reading)
    elif stands and reading.profile is not None:
        subject.facts.profile.CopyFrom(reading.profile)
        subject.profile_updated_at = times.micros_of(observation, "source_updated_at")
    elif stands and observation.facet in facets.SETS:
        record_set(write, identities, subject.id, reading)
