"""What periods and repositories must remember so that a count never gives a false "no"."""

import json
import zlib
from datetime import datetime

import sqlalchemy as sa
from alembic import op

from gitcontribute_server.corpus.migrations.ddl import create_table

_PERIODS = """
    SELECT p.actor_id, p.observation_id, p.end_at, o.payload_id, o.grant_key,
        EXISTS (SELECT 1 FROM actor_logins l WHERE l.login_key = LOWER(o.viewer) AND l.actor_id = p.actor_id)
    FROM period_versions p JOIN observations o ON o.actor_id = p.actor_id AND o.id = p.observation_id"""
_SET_DOUBTS = """
    UPDATE period_versions SET hidden_reviews_at_most = :reviews, lacks_own_private_work = :own
    WHERE actor_id = :actor AND observation_id = :observation"""
_FORMER_NAMES = """
    INSERT INTO former_repository_names (actor_id, name_key, database_id, since, was_private)
    SELECT DISTINCT old.owner_id, old.name_key, old.database_id, old.until, old.is_private FROM repository_versions old
    WHERE old.until < 4611686018427387904 AND old.owner_id IS NOT NULL AND old.audience <> 2"""


def upgrade() -> None:
    create_table(
        "former_repository_names",
        "actor_id name_key:text database_id since was_private",
        key="actor_id name_key database_id since",
    )
    op.execute(_FORMER_NAMES)

    connection = op.get_bind()
    integer = "INTEGER" if connection.dialect.name == "sqlite" else "BIGINT"
    for column in ("hidden_reviews_at_most", "lacks_own_private_work"):
        op.execute(f"ALTER TABLE period_versions ADD COLUMN {column} {integer}")
    for actor, observation, end_at, payload_id, grant, is_own in connection.execute(sa.text(_PERIODS)).all():
        body = connection.scalar(sa.text("SELECT body FROM payloads WHERE id = :id"), {"id": payload_id})
        scopes = set(grant.partition(":")[2].split(","))
        doubts = {
            "reviews": _reviews_past(end_at, zlib.decompress(body)) if body else 0,
            "own": int(bool(is_own) and not ("repo" in scopes and scopes & {"read:user", "user"})),
        }
        connection.execute(sa.text(_SET_DOUBTS), {"actor": actor, "observation": observation, **doubts})


def _reviews_past(end_at: int, payload: bytes) -> int:
    """The pull requests that were opened before a period's end, and whose review the read showed after it."""

    def is_past(time: str) -> bool:
        return datetime.fromisoformat(time).timestamp() * 1e6 >= end_at

    pages = (page for window in json.loads(payload) for page in window["pages"])
    reviews = (node for page in pages for node in (page.get("pullRequestReviewContributions") or {}).get("nodes") or ())
    whole = (review for review in reviews if review and review.get("pullRequest"))
    return len(
        {
            r["pullRequest"]["id"]
            for r in whole
            if is_past(r["occurredAt"]) and not is_past(r["pullRequest"]["createdAt"])
        }
    )
