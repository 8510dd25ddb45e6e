"""An `Observation` as a row, and back."""

from collections.abc import Mapping
from typing import Any

from google.protobuf.wrappers_pb2 import StringValue

from gitcontribute import v1 as pb
from gitcontribute_server.model import times


def to_row(observation: pb.Observation) -> dict[str, Any]:
    return {
        "facet": observation.facet,
        "scope": observation.authorization_scope,
        "status": observation.status,
        "api": observation.api,
        "reason": observation.reason,
        "detail": observation.detail,
        "sequence": observation.observation_sequence,
        "observed_at": times.micros(observation.observed_at),
        "source_updated_at": times.micros_of(observation, "source_updated_at"),
        "start_at": times.micros_of(observation.period, "start"),
        "end_at": times.micros_of(observation.period, "end"),
        "viewer": observation.viewer.value or None,
        "grant_key": observation.grant,
        "unobserved_fields": " ".join(observation.unobserved_fields),
    }


def from_row(row: Mapping[str, Any]) -> pb.Observation:
    return pb.Observation(
        facet=row["facet"],
        authorization_scope=row["scope"],
        status=row["status"],
        complete=row["status"] == pb.COVERAGE_STATUS_COMPLETE,
        api=row["api"],
        reason=row["reason"],
        detail=row["detail"],
        observation_sequence=row["sequence"],
        observed_at=times.stamp(row["observed_at"]),
        source_updated_at=times.stamp(row["source_updated_at"]),
        period=None if row["start_at"] is None else times.interval((row["start_at"], row["end_at"])),
        viewer=StringValue(value=row["viewer"]) if row["viewer"] else None,
        grant=row["grant_key"],
        unobserved_fields=row["unobserved_fields"].split(),
    )
