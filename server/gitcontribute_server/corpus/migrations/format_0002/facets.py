"""A set's member can be any actor, and a new facet needs neither a backfill nor a change to a view.

Also the views of members and teams.
"""

from alembic import op

from gitcontribute_server.corpus.migrations.ddl import create_index, create_table

_OPEN = 2**62
_FIRST_FACETS = {
    1: "profile",
    2: "social_accounts",
    3: "organizations",
    4: "pinned_items",
    5: "repositories_owned",
    6: "repositories_affiliated",
    7: "repositories_contributed",
    8: "contributions",
}
_FIRST_FACET_BITS = sum(1 << facet for facet in _FIRST_FACETS)
_SCOPE = "CASE t.scope WHEN 1 THEN 'public' WHEN 2 THEN 'viewer' END AS authorization_scope"


def _served(condition: str, columns: str) -> str:
    """The current members of the sets that callers who see the viewer scope are served."""
    return f"""
        SELECT t.actor_id, {columns}, {_SCOPE}, c.observed_at, CASE c.status WHEN 2 THEN 1 ELSE 0 END AS complete
        FROM set_members t JOIN coverage c ON c.actor_id = t.actor_id AND c.facet = t.facet AND c.scope = t.scope
        WHERE {condition} AND t.until = {_OPEN} AND c.until = {_OPEN} AND c.audience <> 2"""


_FACET_NAME = "(SELECT name FROM facet_names n WHERE n.facet = t.facet) AS facet"
_REMADE_VIEWS = {
    "actors": f"""
        SELECT actor_id AS id, key, node_id, database_id, login, unavailable_at,
            CASE kind WHEN 1 THEN 'user' WHEN 2 THEN 'organization' WHEN 3 THEN 'bot' WHEN 4 THEN 'mannequin'
                WHEN 5 THEN 'other' END AS kind
        FROM actor_versions WHERE until = {_OPEN}""",
    "actor_profiles": f"""
        SELECT actor_id, name, bio, company, location, website_url, public_email, twitter_username, avatar_url,
            hireable, followers, following, public_repositories, public_gists, created_at,
            profile_updated_at AS source_updated_at
        FROM actor_versions a WHERE until = {_OPEN} AND (profile_updated_at IS NOT NULL OR EXISTS (
            SELECT 1 FROM coverage c WHERE c.actor_id = a.actor_id AND c.until = {_OPEN} AND facet = 1 AND status = 2
        ))""",
    "actor_observations": f"""
        SELECT t.actor_id, {_FACET_NAME}, t.sequence AS observation_sequence, t.observed_at, t.source_updated_at,
            {_SCOPE}, CASE t.status WHEN 2 THEN 1 ELSE 0 END AS complete,
            CASE t.api WHEN 1 THEN 'graphql' WHEN 2 THEN 'rest' END AS api, t.viewer, t.detail, p.body AS payload
        FROM observations t LEFT JOIN payloads p ON p.id = t.payload_id""",
    "actor_social_accounts": _served("t.facet = 2", "t.provider, t.url"),
    "actor_organization_memberships": _served("t.facet = 3", "t.member_id AS organization_id"),
    "actor_pinned_items": _served("t.facet = 4", "t.position AS rank, t.repository_id, t.url AS gist_url"),
    "actor_repository_affiliations": _served(
        "t.facet IN (5, 6, 7)",
        "t.repository_id,"
        " CASE t.facet WHEN 5 THEN 'owned' WHEN 6 THEN 'affiliated' WHEN 7 THEN 'contributed' END AS relationship",
    ),
}
_CONCEALED = f"""
    CASE WHEN EXISTS (
        SELECT 1 FROM set_members p
        WHERE p.actor_id = t.actor_id AND p.facet = 9 AND p.scope = 1 AND p.position = t.position AND p.until = {_OPEN}
    ) THEN 0 ELSE 1 END AS concealed"""
_NEW_VIEWS = {
    "actor_set_members": _served("t.facet > 0", f"{_FACET_NAME}, t.member_id, t.repository_id, t.url"),
    "organization_members": _served("t.facet = 9", f"t.member_id, {_CONCEALED}"),
    "organization_teams": _served(
        "t.facet = 10 AND t.member_id IS NULL",
        "t.team_id, t.team_slug AS slug, t.parent_team_id, CASE WHEN t.seen_by IS NULL THEN 0 ELSE 1 END AS is_secret",
    ),
    "organization_team_members": _served(
        "t.facet = 10 AND t.member_id IS NOT NULL", "t.team_id, t.team_slug AS slug, t.member_id"
    ),
}


def upgrade() -> None:
    key = "actor_id facet scope team_slug until"
    create_table("headcounts", "actor_id facet scope team_slug:text until people since", key=key)
    for name in _REMADE_VIEWS:
        op.execute(f"DROP VIEW {name}")
    _name_facets()
    _invert_unknown_facets()
    _widen_set_members()
    for name, query in (_REMADE_VIEWS | _NEW_VIEWS).items():
        op.execute(f"CREATE VIEW {name} AS {query}")


def _name_facets() -> None:
    create_table("facet_names", "facet name:text", key="facet")
    rows = ", ".join(f"({facet}, '{name}')" for facet, name in _FIRST_FACETS.items())
    op.execute(f"INSERT INTO facet_names VALUES {rows}")


def _invert_unknown_facets() -> None:
    """An actor had no open row once every facet was known. From then on it gets one with all their bits."""
    create_table("known_facets", "actor_id until facets since", key="actor_id until")
    op.execute(
        f"""
        INSERT INTO known_facets (actor_id, until, facets, since)
        SELECT actor_id, until, {_FIRST_FACET_BITS} - facets, since FROM unknown_facets
        UNION ALL
        SELECT a.id, {_OPEN}, {_FIRST_FACET_BITS}, COALESCE(MAX(u.until), 0)
        FROM actor_ids a LEFT JOIN unknown_facets u ON u.actor_id = a.id
        GROUP BY a.id HAVING COALESCE(MAX(u.until), 0) < {_OPEN}"""
    )
    op.drop_table("unknown_facets")
    create_index("known_facets", "by_facets", "facets until actor_id since")


def _widen_set_members() -> None:
    op.execute("CREATE TABLE old_set_members AS SELECT * FROM set_members")
    op.drop_table("set_members")
    create_table(
        "set_members",
        "actor_id facet scope position until member_id? repository_id? team_id? parent_team_id? provider:text? "
        "url:text? team_slug:text? seen_by:text? facts:bytes since",
        key="actor_id facet scope position until",
    )
    kept = "actor_id, facet, scope, position, until, repository_id, provider, url, facts, since"
    op.execute(f"INSERT INTO set_members ({kept}, member_id) SELECT {kept}, organization_id FROM old_set_members")
    op.drop_table("old_set_members")
    create_index("set_members", "by_closing", "until", where=f"until < {_OPEN}")
    create_index("set_members", "by_opening", "since actor_id")
    create_index("set_members", "by_member", "member_id facet actor_id scope until since")
    create_index("set_members", "by_repository", "repository_id actor_id facet scope until since")
