"""The first format."""

from alembic import op

from gitcontribute_server.corpus.migrations.ddl import create_index, create_table

revision = "0001"
down_revision = None

_CURRENT = f"until = {2**62}"
_FOR_INSIDERS = "audience <> 2"
_SCOPE = "CASE {0}.scope WHEN 1 THEN 'public' WHEN 2 THEN 'viewer' END AS authorization_scope"
_KIND = (
    "CASE t.kind WHEN 1 THEN 'commit' WHEN 2 THEN 'issue' WHEN 3 THEN 'pull_request'"
    " WHEN 4 THEN 'pull_request_review' WHEN 5 THEN 'repository' END AS kind"
)
_PERIOD = "t.actor_id, NULLIF(t.organization_id, 0) AS organization_id, t.start_at, t.end_at"


def _served(facets: str, columns: str) -> str:
    return f"""
        SELECT t.actor_id, {columns}, {_SCOPE.format("t")}, c.observed_at,
            CASE c.status WHEN 2 THEN 1 ELSE 0 END AS complete
        FROM set_members t JOIN coverage c ON c.actor_id = t.actor_id AND c.facet = t.facet AND c.scope = t.scope
        WHERE t.facet IN ({facets}) AND t.{_CURRENT} AND c.{_CURRENT} AND c.{_FOR_INSIDERS}"""


# The current rows, under the names that people query by.
_VIEWS = {
    "actors": f"""
        SELECT actor_id AS id, key, node_id, database_id, login, unavailable_at,
            CASE kind WHEN 1 THEN 'user' WHEN 2 THEN 'organization' WHEN 3 THEN 'bot' END AS kind
        FROM actor_versions WHERE {_CURRENT}""",
    "actor_aliases": f"SELECT login_key AS login, actor_id, latest_holder FROM actor_logins WHERE {_CURRENT}",
    "actor_profiles": f"""
        SELECT actor_id, name, bio, company, location, website_url, public_email, twitter_username, avatar_url,
            hireable, followers, following, public_repositories, public_gists, created_at,
            profile_updated_at AS source_updated_at
        FROM actor_versions WHERE {_CURRENT} AND profile_updated_at IS NOT NULL""",
    "actor_observations": f"""
        SELECT t.actor_id,
            CASE t.facet WHEN 1 THEN 'profile' WHEN 2 THEN 'social_accounts' WHEN 3 THEN 'organizations'
                WHEN 4 THEN 'pinned_items' WHEN 5 THEN 'repositories_owned' WHEN 6 THEN 'repositories_affiliated'
                WHEN 7 THEN 'repositories_contributed' WHEN 8 THEN 'contributions' END AS facet,
            t.sequence AS observation_sequence, t.observed_at, t.source_updated_at, {_SCOPE.format("t")},
            CASE t.status WHEN 2 THEN 1 ELSE 0 END AS complete,
            CASE t.api WHEN 1 THEN 'graphql' WHEN 2 THEN 'rest' END AS api, t.viewer, t.detail, p.body AS payload
        FROM observations t LEFT JOIN payloads p ON p.id = t.payload_id""",
    "actor_social_accounts": _served("2", "t.provider, t.url"),
    "actor_organization_memberships": _served("3", "t.organization_id"),
    "actor_pinned_items": _served("4", "t.position AS rank, t.repository_id, t.url AS gist_url"),
    "actor_repository_affiliations": _served(
        "5, 6, 7",
        "t.repository_id,"
        " CASE t.facet WHEN 5 THEN 'owned' WHEN 6 THEN 'affiliated' WHEN 7 THEN 'contributed' END AS relationship",
    ),
    "repositories": f"""
        SELECT t.database_id AS id, t.node_id, COALESCE(a.login, t.owner_login) || '/' || t.name AS full_name,
            t.owner_id, t.is_private
        FROM repository_versions t LEFT JOIN actor_versions a ON a.actor_id = t.owner_id AND a.{_CURRENT}
        WHERE t.{_CURRENT} AND t.{_FOR_INSIDERS}""",
    "actor_contribution_periods": f"""
        SELECT {_PERIOD}, complete, observed_at, covered_until, viewer, total_commits, total_issues,
            total_pull_requests, total_pull_request_reviews, total_repositories, restricted_count, calendar_total,
            restricted_in_margins, possibly_private
        FROM period_versions t WHERE {_CURRENT}""",
    "actor_contribution_days": f"SELECT {_PERIOD}, date, count, level FROM day_versions t WHERE {_CURRENT}",
    "actor_contribution_totals": f"""
        SELECT {_PERIOD}, repository_id, {_KIND}, count FROM total_versions t WHERE {_CURRENT}""",
    "actor_contribution_items": f"""
        SELECT actor_id, NULLIF(organization_id, 0) AS organization_id, {_KIND}, 'github_profile' AS source,
            occurred_at, repository_id, target_node_id, target_url, restricted, count
        FROM item_versions t WHERE {_CURRENT}""",
}


def upgrade() -> None:
    create_table("corpus", "id revision last_id last_sequence github_host:text? secret:bytes", key="id")

    create_table("revisions", "number nonce committed_at horizon? actors?", key="number")

    create_table("forgotten", "digest:text", key="digest")

    create_table("actor_ids", "id sequence database_id?", key="id")
    create_index("actor_ids", "by_database_id", "database_id", unique=True)

    create_table("actor_nodes", "node_id:text actor_id since", key="node_id")

    create_table(
        "actor_logins", "login_key:text actor_id until latest_holder sequence since", key="login_key actor_id until"
    )
    create_index("actor_logins", "by_closing", "until", where="until < 4611686018427387904")

    create_table(
        "actor_versions",
        "actor_id until audience kind database_id? unavailable_at? hireable? followers? following? "
        "public_repositories? public_gists? created_at? profile_updated_at? key:text login:text login_key:text "
        "node_id:text? name:text? bio:text? company:text? location:text? website_url:text? public_email:text? "
        "twitter_username:text? avatar_url:text? facts:bytes since",
        key="actor_id until",
        clustered=False,
    )
    create_index(
        "actor_versions",
        "by_actor",
        "actor_id until since audience login_key kind hireable followers following public_repositories public_gists "
        "created_at profile_updated_at",
    )
    create_index("actor_versions", "by_closing", "until", where="until < 4611686018427387904")
    create_index(
        "actor_versions",
        "by_created_at",
        "created_at actor_id until since audience login_key kind hireable followers following public_repositories "
        "public_gists profile_updated_at",
    )
    create_index("actor_versions", "by_database_id", "database_id actor_id until since audience")
    create_index(
        "actor_versions",
        "by_followers",
        "followers actor_id until since audience login_key kind hireable following public_repositories public_gists "
        "created_at profile_updated_at",
    )
    create_index(
        "actor_versions",
        "by_following",
        "following actor_id until since audience login_key kind hireable followers public_repositories public_gists "
        "created_at profile_updated_at",
    )
    create_index(
        "actor_versions",
        "by_hireable",
        "hireable actor_id until since audience login_key kind followers following public_repositories public_gists "
        "created_at profile_updated_at",
    )
    create_index(
        "actor_versions",
        "by_kind",
        "kind actor_id until since audience login_key hireable followers following public_repositories public_gists "
        "created_at profile_updated_at",
    )
    create_index(
        "actor_versions",
        "by_login_key",
        "login_key actor_id until since audience kind hireable followers following public_repositories public_gists "
        "created_at profile_updated_at",
    )
    create_index(
        "actor_versions",
        "by_profile_updated_at",
        "profile_updated_at actor_id until since audience login_key kind hireable followers following "
        "public_repositories public_gists created_at",
    )
    create_index(
        "actor_versions",
        "by_public_gists",
        "public_gists actor_id until since audience login_key kind hireable followers following public_repositories "
        "created_at profile_updated_at",
    )
    create_index(
        "actor_versions",
        "by_public_repositories",
        "public_repositories actor_id until since audience login_key kind hireable followers following public_gists "
        "created_at profile_updated_at",
    )
    create_index(
        "actor_versions",
        "open_by_profile_updated_at",
        "profile_updated_at actor_id until since audience login_key kind hireable followers following "
        "public_repositories public_gists created_at",
        where=_CURRENT,
    )

    create_table("actor_words", "word:text actor_id until since fields", key="word actor_id until since fields")

    create_table(
        "repository_versions",
        "database_id until audience is_private sequence owner_id? name:text name_key:text owner_login:text "
        "node_id:text? since",
        key="database_id until audience",
    )
    create_index("repository_versions", "by_closing", "until", where="until < 4611686018427387904")
    create_index("repository_versions", "by_owner", "owner_id name_key database_id until since audience")

    create_table("payloads", "id actor_id digest:bytes body:bytes", key="id", clustered=False)
    create_index("payloads", "by_content", "actor_id digest", unique=True)

    create_table(
        "observations",
        "actor_id id revision facet scope status api reason sequence observed_at source_updated_at? start_at? "
        "end_at? organization_id? payload_id? detail:text grant_key:text credential:text unobserved_fields:text "
        "viewer:text?",
        key="actor_id id",
    )

    create_table("facet_heads", "actor_id facet scope held_id? attempt_id? etags:text", key="actor_id facet scope")

    create_table(
        "coverage",
        "actor_id until facet audience status scope observed_at? observation_id? facts:bytes since",
        key="actor_id until facet audience",
    )
    create_index("coverage", "by_actor", "actor_id facet until since audience status scope observed_at")
    create_index("coverage", "by_status", "facet status observed_at actor_id until since audience")
    create_index("coverage", "open_by_status", "facet status observed_at actor_id until audience", where=_CURRENT)

    create_table("unknown_facets", "actor_id until facets since", key="actor_id until")
    create_index("unknown_facets", "by_facets", "facets until actor_id since")

    create_table(
        "set_members",
        "actor_id facet scope position until organization_id? repository_id? provider:text? url:text? facts:bytes "
        "since",
        key="actor_id facet scope position until",
    )
    create_index("set_members", "by_closing", "until", where="until < 4611686018427387904")
    create_index("set_members", "by_opening", "since actor_id")
    create_index("set_members", "by_organization", "organization_id actor_id facet scope until since")
    create_index("set_members", "by_repository", "repository_id actor_id facet scope until since")

    create_table(
        "period_versions",
        "actor_id organization_id start_at end_at until observation_id sequence observed_at complete reason "
        "possibly_private covered_until? total_commits? total_issues? total_pull_requests? "
        "total_pull_request_reviews? total_repositories? restricted_count? calendar_total? restricted_in_margins? "
        "viewer:text? since",
        key="actor_id organization_id start_at end_at until",
    )
    create_index("period_versions", "by_opening", "since actor_id")

    create_table(
        "day_versions",
        "actor_id organization_id start_at end_at date:text until count level? since",
        key="actor_id organization_id start_at end_at date until",
    )

    create_table(
        "total_versions",
        "actor_id organization_id start_at end_at repository_id kind until count since",
        key="actor_id organization_id start_at end_at repository_id kind until",
    )

    create_table(
        "item_versions",
        "id actor_id organization_id occurred_at month kind repository_id count restricted target_node_id:text? "
        "target_url:text? pull_request:text? pull_request_opened_at? facts:bytes since until",
        key="id",
    )
    create_index(
        "item_versions",
        "by_actor",
        "actor_id organization_id occurred_at id repository_id kind count month until since",
    )
    create_index(
        "item_versions",
        "by_actor_count",
        "actor_id organization_id count occurred_at id repository_id kind until since",
    )
    create_index(
        "item_versions", "by_kind", "kind organization_id occurred_at id actor_id repository_id count month until since"
    )
    create_index(
        "item_versions", "by_kind_count", "kind organization_id count occurred_at id actor_id repository_id until since"
    )
    create_index(
        "item_versions",
        "by_repository",
        "repository_id organization_id occurred_at id actor_id kind count month until since",
    )
    create_index(
        "item_versions",
        "by_repository_count",
        "repository_id organization_id count occurred_at id actor_id kind until since",
    )

    create_table(
        "jobs",
        "id:text request_digest:text github_host:text line:text frontier:text state started_at needs_token batched "
        "facts:bytes",
        key="id",
        clustered=False,
    )
    create_index("jobs", "by_start", "started_at id")

    create_table(
        "job_accounts", "job_id:text position status identity:text actor_key:text facts:bytes", key="job_id position"
    )

    create_table(
        "job_tasks",
        "job_id:text position turn failures not_before opened_at is_patient waits_for:text",
        key="job_id position",
    )

    create_table("limit_notes", "topic:text author:text note:text expires_at", key="topic author")

    create_table("snapshot_names", "name:text number", key="name")

    create_table("pending_wipes", "id", key="id")

    create_table("access_keys", "id:text digest:text name:text role:text created_at revoked_at?", key="id")

    for name, query in _VIEWS.items():
        op.execute(f"CREATE VIEW {name} AS {query}")
