SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA dbos;
CREATE FUNCTION dbos.enqueue_workflow(workflow_name text, queue_name text, positional_args json[] DEFAULT ARRAY[]::json[], named_args json DEFAULT '{}'::json, class_name text DEFAULT NULL::text, config_name text DEFAULT NULL::text, workflow_id text DEFAULT NULL::text, app_version text DEFAULT NULL::text, timeout_ms bigint DEFAULT NULL::bigint, deadline_epoch_ms bigint DEFAULT NULL::bigint, deduplication_id text DEFAULT NULL::text, priority integer DEFAULT NULL::integer, queue_partition_key text DEFAULT NULL::text, authenticated_user text DEFAULT NULL::text, authenticated_roles text DEFAULT NULL::text, delay_until_epoch_ms bigint DEFAULT NULL::bigint, application_name text DEFAULT NULL::text, object_name text DEFAULT NULL::text, object_id text DEFAULT NULL::text) RETURNS text
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
DECLARE
    v_workflow_id TEXT;
    v_serialized_inputs TEXT;
    v_owner_xid TEXT;
    v_recovery_attempts INT4 := 0;
    v_priority INT4;
    v_status TEXT;
BEGIN
    -- Validate required parameters
    IF workflow_name IS NULL OR workflow_name = '' THEN
        RAISE EXCEPTION 'Workflow name cannot be null or empty';
    END IF;
    IF queue_name IS NULL OR queue_name = '' THEN
        RAISE EXCEPTION 'Queue name cannot be null or empty';
    END IF;
    IF named_args IS NOT NULL AND jsonb_typeof(named_args::jsonb) != 'object' THEN
        RAISE EXCEPTION 'Named args must be a JSON object';
    END IF;
    IF workflow_id IS NOT NULL AND workflow_id = '' THEN
        RAISE EXCEPTION 'Workflow ID cannot be an empty string if provided.';
    END IF;
    IF delay_until_epoch_ms IS NOT NULL AND delay_until_epoch_ms < 0 THEN
        RAISE EXCEPTION 'delay_until_epoch_ms must be >= 0';
    END IF;
    IF (object_name IS NULL) != (object_id IS NULL) THEN
        RAISE EXCEPTION 'object_name and object_id must be given together';
    END IF;
    IF object_name = '' OR object_id = '' THEN
        RAISE EXCEPTION 'object_name and object_id cannot be empty strings';
    END IF;
    IF object_name IS NOT NULL AND (class_name IS NOT NULL OR config_name IS NOT NULL) THEN
        RAISE EXCEPTION 'object_name and object_id cannot be combined with class_name or config_name';
    END IF;
    v_workflow_id := COALESCE(workflow_id, gen_random_uuid()::TEXT);
    v_owner_xid := gen_random_uuid()::TEXT;
    v_priority := COALESCE(priority, 0);
    v_serialized_inputs := json_build_object(
        'positionalArgs', positional_args,
        'namedArgs', named_args
    )::TEXT;
    v_status := CASE WHEN delay_until_epoch_ms IS NULL THEN 'ENQUEUED' ELSE 'DELAYED' END;
    INSERT INTO "dbos".workflow_status (
        workflow_uuid, status,
        name, class_name, config_name,
        queue_name, deduplication_id, priority, queue_partition_key,
        application_version,
        recovery_attempts,
        workflow_timeout_ms, workflow_deadline_epoch_ms,
        parent_workflow_id, owner_xid, serialization,
        authenticated_user, authenticated_roles,
        delay_until_epoch_ms, application_name,
        object_name, object_id
    ) VALUES (
        v_workflow_id, v_status,
        workflow_name, class_name, config_name,
        queue_name, deduplication_id, v_priority, queue_partition_key,
        app_version,
        v_recovery_attempts,
        timeout_ms, deadline_epoch_ms,
        NULL, v_owner_xid, 'portable_json',
        authenticated_user, authenticated_roles,
        delay_until_epoch_ms, application_name,
        object_name, object_id
    )
    ON CONFLICT (workflow_uuid)
    DO UPDATE SET
        updated_at = EXCLUDED.updated_at;
    INSERT INTO "dbos".workflow_input (
        workflow_uuid, inputs
    ) VALUES (
        v_workflow_id, v_serialized_inputs
    )
    ON CONFLICT (workflow_uuid) DO NOTHING;
    RETURN v_workflow_id;
EXCEPTION
    WHEN unique_violation THEN
        RAISE EXCEPTION 'DBOS queue duplicated'
            USING DETAIL = format('Workflow %s with queue %s and deduplication ID %s already exists', v_workflow_id, queue_name, deduplication_id),
                ERRCODE = 'unique_violation';
END;
$$;
CREATE FUNCTION dbos.send_message(destination_id text, message json, topic text DEFAULT NULL::text, message_id text DEFAULT NULL::text) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
DECLARE
    v_topic TEXT := COALESCE(topic, '__null__topic__');
    v_message_id TEXT := COALESCE(message_id, gen_random_uuid()::TEXT);
BEGIN
    INSERT INTO "dbos".notifications (
        destination_uuid, topic, message, message_uuid, serialization
    ) VALUES (
        destination_id, v_topic, message, v_message_id, 'portable_json'
    )
    ON CONFLICT (message_uuid) DO NOTHING;
    UPDATE "dbos".workflow_status
    -- Status is tested in SET, not WHERE, so the planner cannot scan idx_workflow_status_suspended.
    SET delay_until_epoch_ms = CASE WHEN status = 'SUSPENDED' THEN 0 ELSE delay_until_epoch_ms END
    WHERE workflow_uuid = destination_id
        AND suspend_key = v_topic;
EXCEPTION
    WHEN foreign_key_violation THEN
        RAISE EXCEPTION 'DBOS non-existent workflow'
            USING DETAIL = format('Destination workflow %s does not exist', destination_id),
                ERRCODE = 'foreign_key_violation';
END;
$$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE dbos.application_versions (
    version_id text NOT NULL,
    version_name text NOT NULL,
    version_timestamp bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    created_at bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    application_name text
);
CREATE TABLE dbos.dbos_migrations (
    version bigint NOT NULL
);
CREATE TABLE dbos.durable_object_state (
    application_name text NOT NULL,
    object_name text NOT NULL,
    object_id text NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    serialization text,
    updated_at bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.event_dispatch_kv (
    service_name text NOT NULL,
    workflow_fn_name text NOT NULL,
    key text NOT NULL,
    value text,
    update_seq numeric(38,0),
    update_time numeric(38,15)
);
CREATE TABLE dbos.external_objects (
    object_key text NOT NULL,
    store_id text NOT NULL,
    workflow_uuid text NOT NULL,
    created_at bigint NOT NULL
);
CREATE TABLE dbos.notifications (
    message_uuid text DEFAULT gen_random_uuid() NOT NULL,
    destination_uuid text NOT NULL,
    topic text,
    message text NOT NULL,
    created_at_epoch_ms bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    serialization text,
    consumed boolean DEFAULT false NOT NULL,
    consumed_by_function_id integer
);
CREATE TABLE dbos.operation_outputs (
    workflow_uuid text NOT NULL,
    function_id integer NOT NULL,
    function_name text DEFAULT ''::text NOT NULL,
    output text,
    error text,
    child_workflow_id text,
    started_at_epoch_ms bigint,
    completed_at_epoch_ms bigint,
    serialization text,
    application_name text,
    retention_timestamp bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.queues (
    queue_id text DEFAULT (gen_random_uuid())::text NOT NULL,
    name text NOT NULL,
    concurrency integer,
    worker_concurrency integer,
    rate_limit_max integer,
    rate_limit_period_sec double precision,
    priority_enabled boolean DEFAULT false NOT NULL,
    partition_queue boolean DEFAULT false NOT NULL,
    polling_interval_sec double precision DEFAULT 1.0 NOT NULL,
    created_at bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    updated_at bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    application_name text,
    partition_concurrency integer,
    partition_worker_concurrency integer,
    partition_rate_limit_max integer,
    partition_rate_limit_period_sec double precision
);
CREATE TABLE dbos.streams (
    workflow_uuid text NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    "offset" integer NOT NULL,
    function_id integer DEFAULT 0 NOT NULL,
    serialization text
);
CREATE TABLE dbos.workflow_events (
    workflow_uuid text NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    serialization text
);
CREATE TABLE dbos.workflow_events_history (
    workflow_uuid text NOT NULL,
    function_id integer NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    serialization text
);
CREATE TABLE dbos.workflow_input (
    workflow_uuid text NOT NULL,
    inputs text,
    retention_timestamp bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.workflow_output (
    workflow_uuid text NOT NULL,
    output text,
    error text,
    retention_timestamp bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.workflow_schedules (
    schedule_id text NOT NULL,
    schedule_name text NOT NULL,
    workflow_name text NOT NULL,
    workflow_class_name text,
    schedule text NOT NULL,
    status text DEFAULT 'ACTIVE'::text NOT NULL,
    context text NOT NULL,
    last_fired_at text,
    automatic_backfill boolean DEFAULT false NOT NULL,
    cron_timezone text,
    queue_name text,
    application_name text,
    object_name text,
    object_id text,
    queue_partition_key text
);
CREATE TABLE dbos.workflow_status (
    workflow_uuid text NOT NULL,
    status text,
    name text,
    authenticated_user text,
    assumed_role text,
    authenticated_roles text,
    request text,
    output text,
    error text,
    executor_id text,
    created_at bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL,
    updated_at bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL,
    application_version text,
    application_id text,
    class_name character varying(255) DEFAULT NULL::character varying,
    config_name character varying(255) DEFAULT NULL::character varying,
    recovery_attempts bigint DEFAULT 0,
    queue_name text,
    workflow_timeout_ms bigint,
    workflow_deadline_epoch_ms bigint,
    inputs text,
    started_at_epoch_ms bigint,
    deduplication_id text,
    priority integer DEFAULT 0 NOT NULL,
    queue_partition_key text,
    forked_from text,
    owner_xid text,
    parent_workflow_id text,
    serialization text,
    delay_until_epoch_ms bigint,
    was_forked_from boolean DEFAULT false NOT NULL,
    rate_limited boolean DEFAULT false NOT NULL,
    completed_at bigint,
    attributes jsonb,
    schedule_name text,
    debounce_deadline_epoch_ms bigint,
    is_debounced boolean DEFAULT false NOT NULL,
    application_name text,
    creator_xid text,
    suspend_key text,
    archive_pending boolean,
    result_waiter_ids text[],
    object_name text,
    object_id text
);
CREATE TABLE public.access_keys (
    id text NOT NULL COLLATE pg_catalog."C",
    digest text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    role text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL,
    revoked_at bigint
);
CREATE TABLE public.actor_logins (
    login_key text NOT NULL COLLATE pg_catalog."C",
    actor_id bigint NOT NULL,
    until bigint NOT NULL,
    latest_holder bigint NOT NULL,
    sequence bigint NOT NULL,
    since bigint NOT NULL
);
CREATE VIEW public.actor_aliases AS
 SELECT actor_logins.login_key AS login,
    actor_logins.actor_id,
    actor_logins.latest_holder
   FROM public.actor_logins
  WHERE (actor_logins.until = '4611686018427387904'::bigint);
CREATE TABLE public.day_versions (
    actor_id bigint NOT NULL,
    organization_id bigint NOT NULL,
    start_at bigint NOT NULL,
    end_at bigint NOT NULL,
    date text NOT NULL COLLATE pg_catalog."C",
    until bigint NOT NULL,
    count bigint NOT NULL,
    level bigint,
    since bigint NOT NULL
);
CREATE VIEW public.actor_contribution_days AS
 SELECT t.actor_id,
    NULLIF(t.organization_id, 0) AS organization_id,
    t.start_at,
    t.end_at,
    t.date,
    t.count,
    t.level
   FROM public.day_versions t
  WHERE (t.until = '4611686018427387904'::bigint);
CREATE TABLE public.item_versions (
    id bigint NOT NULL,
    actor_id bigint NOT NULL,
    organization_id bigint NOT NULL,
    occurred_at bigint NOT NULL,
    month bigint NOT NULL,
    kind bigint NOT NULL,
    repository_id bigint NOT NULL,
    count bigint NOT NULL,
    restricted bigint NOT NULL,
    target_node_id text COLLATE pg_catalog."C",
    target_url text COLLATE pg_catalog."C",
    pull_request text COLLATE pg_catalog."C",
    pull_request_opened_at bigint,
    facts bytea NOT NULL,
    since bigint NOT NULL,
    until bigint NOT NULL
);
CREATE VIEW public.actor_contribution_items AS
 SELECT t.actor_id,
    NULLIF(t.organization_id, 0) AS organization_id,
        CASE t.kind
            WHEN 1 THEN 'commit'::text
            WHEN 2 THEN 'issue'::text
            WHEN 3 THEN 'pull_request'::text
            WHEN 4 THEN 'pull_request_review'::text
            WHEN 5 THEN 'repository'::text
            ELSE NULL::text
        END AS kind,
    'github_profile'::text AS source,
    t.occurred_at,
    t.repository_id,
    t.target_node_id,
    t.target_url,
    t.restricted,
    t.count
   FROM public.item_versions t
  WHERE (t.until = '4611686018427387904'::bigint);
CREATE TABLE public.period_versions (
    actor_id bigint NOT NULL,
    organization_id bigint NOT NULL,
    start_at bigint NOT NULL,
    end_at bigint NOT NULL,
    until bigint NOT NULL,
    observation_id bigint NOT NULL,
    sequence bigint NOT NULL,
    observed_at bigint NOT NULL,
    complete bigint NOT NULL,
    reason bigint NOT NULL,
    possibly_private bigint NOT NULL,
    covered_until bigint,
    total_commits bigint,
    total_issues bigint,
    total_pull_requests bigint,
    total_pull_request_reviews bigint,
    total_repositories bigint,
    restricted_count bigint,
    calendar_total bigint,
    restricted_in_margins bigint,
    viewer text COLLATE pg_catalog."C",
    since bigint NOT NULL
);
CREATE VIEW public.actor_contribution_periods AS
 SELECT t.actor_id,
    NULLIF(t.organization_id, 0) AS organization_id,
    t.start_at,
    t.end_at,
    t.complete,
    t.observed_at,
    t.covered_until,
    t.viewer,
    t.total_commits,
    t.total_issues,
    t.total_pull_requests,
    t.total_pull_request_reviews,
    t.total_repositories,
    t.restricted_count,
    t.calendar_total,
    t.restricted_in_margins,
    t.possibly_private
   FROM public.period_versions t
  WHERE (t.until = '4611686018427387904'::bigint);
CREATE TABLE public.total_versions (
    actor_id bigint NOT NULL,
    organization_id bigint NOT NULL,
    start_at bigint NOT NULL,
    end_at bigint NOT NULL,
    repository_id bigint NOT NULL,
    kind bigint NOT NULL,
    until bigint NOT NULL,
    count bigint NOT NULL,
    since bigint NOT NULL
);
CREATE VIEW public.actor_contribution_totals AS
 SELECT t.actor_id,
    NULLIF(t.organization_id, 0) AS organization_id,
    t.start_at,
    t.end_at,
    t.repository_id,
        CASE t.kind
            WHEN 1 THEN 'commit'::text
            WHEN 2 THEN 'issue'::text
            WHEN 3 THEN 'pull_request'::text
            WHEN 4 THEN 'pull_request_review'::text
            WHEN 5 THEN 'repository'::text
            ELSE NULL::text
        END AS kind,
    t.count
   FROM public.total_versions t
  WHERE (t.until = '4611686018427387904'::bigint);
CREATE TABLE public.actor_ids (
    id bigint NOT NULL,
    sequence bigint NOT NULL,
    database_id bigint
);
CREATE TABLE public.actor_nodes (
    node_id text NOT NULL COLLATE pg_catalog."C",
    actor_id bigint NOT NULL,
    since bigint NOT NULL
);
CREATE TABLE public.observations (
    actor_id bigint NOT NULL,
    id bigint NOT NULL,
    revision bigint NOT NULL,
    facet bigint NOT NULL,
    scope bigint NOT NULL,
    status bigint NOT NULL,
    api bigint NOT NULL,
    reason bigint NOT NULL,
    sequence bigint NOT NULL,
    observed_at bigint NOT NULL,
    source_updated_at bigint,
    start_at bigint,
    end_at bigint,
    organization_id bigint,
    payload_id bigint,
    detail text NOT NULL COLLATE pg_catalog."C",
    grant_key text NOT NULL COLLATE pg_catalog."C",
    credential text NOT NULL COLLATE pg_catalog."C",
    unobserved_fields text NOT NULL COLLATE pg_catalog."C",
    viewer text COLLATE pg_catalog."C"
);
CREATE TABLE public.payloads (
    id bigint NOT NULL,
    actor_id bigint NOT NULL,
    digest bytea NOT NULL,
    body bytea NOT NULL
);
CREATE VIEW public.actor_observations AS
 SELECT t.actor_id,
        CASE t.facet
            WHEN 1 THEN 'profile'::text
            WHEN 2 THEN 'social_accounts'::text
            WHEN 3 THEN 'organizations'::text
            WHEN 4 THEN 'pinned_items'::text
            WHEN 5 THEN 'repositories_owned'::text
            WHEN 6 THEN 'repositories_affiliated'::text
            WHEN 7 THEN 'repositories_contributed'::text
            WHEN 8 THEN 'contributions'::text
            ELSE NULL::text
        END AS facet,
    t.sequence AS observation_sequence,
    t.observed_at,
    t.source_updated_at,
        CASE t.scope
            WHEN 1 THEN 'public'::text
            WHEN 2 THEN 'viewer'::text
            ELSE NULL::text
        END AS authorization_scope,
        CASE t.status
            WHEN 2 THEN 1
            ELSE 0
        END AS complete,
        CASE t.api
            WHEN 1 THEN 'graphql'::text
            WHEN 2 THEN 'rest'::text
            ELSE NULL::text
        END AS api,
    t.viewer,
    t.detail,
    p.body AS payload
   FROM (public.observations t
     LEFT JOIN public.payloads p ON ((p.id = t.payload_id)));
CREATE TABLE public.coverage (
    actor_id bigint NOT NULL,
    until bigint NOT NULL,
    facet bigint NOT NULL,
    audience bigint NOT NULL,
    status bigint NOT NULL,
    scope bigint NOT NULL,
    observed_at bigint,
    observation_id bigint,
    facts bytea NOT NULL,
    since bigint NOT NULL
);
CREATE TABLE public.set_members (
    actor_id bigint NOT NULL,
    facet bigint NOT NULL,
    scope bigint NOT NULL,
    "position" bigint NOT NULL,
    until bigint NOT NULL,
    organization_id bigint,
    repository_id bigint,
    provider text COLLATE pg_catalog."C",
    url text COLLATE pg_catalog."C",
    facts bytea NOT NULL,
    since bigint NOT NULL
);
CREATE VIEW public.actor_organization_memberships AS
 SELECT t.actor_id,
    t.organization_id,
        CASE t.scope
            WHEN 1 THEN 'public'::text
            WHEN 2 THEN 'viewer'::text
            ELSE NULL::text
        END AS authorization_scope,
    c.observed_at,
        CASE c.status
            WHEN 2 THEN 1
            ELSE 0
        END AS complete
   FROM (public.set_members t
     JOIN public.coverage c ON (((c.actor_id = t.actor_id) AND (c.facet = t.facet) AND (c.scope = t.scope))))
  WHERE ((t.facet = 3) AND (t.until = '4611686018427387904'::bigint) AND (c.until = '4611686018427387904'::bigint) AND (c.audience <> 2));
CREATE VIEW public.actor_pinned_items AS
 SELECT t.actor_id,
    t."position" AS rank,
    t.repository_id,
    t.url AS gist_url,
        CASE t.scope
            WHEN 1 THEN 'public'::text
            WHEN 2 THEN 'viewer'::text
            ELSE NULL::text
        END AS authorization_scope,
    c.observed_at,
        CASE c.status
            WHEN 2 THEN 1
            ELSE 0
        END AS complete
   FROM (public.set_members t
     JOIN public.coverage c ON (((c.actor_id = t.actor_id) AND (c.facet = t.facet) AND (c.scope = t.scope))))
  WHERE ((t.facet = 4) AND (t.until = '4611686018427387904'::bigint) AND (c.until = '4611686018427387904'::bigint) AND (c.audience <> 2));
CREATE TABLE public.actor_versions (
    actor_id bigint NOT NULL,
    until bigint NOT NULL,
    audience bigint NOT NULL,
    kind bigint NOT NULL,
    database_id bigint,
    unavailable_at bigint,
    hireable bigint,
    followers bigint,
    following bigint,
    public_repositories bigint,
    public_gists bigint,
    created_at bigint,
    profile_updated_at bigint,
    key text NOT NULL COLLATE pg_catalog."C",
    login text NOT NULL COLLATE pg_catalog."C",
    login_key text NOT NULL COLLATE pg_catalog."C",
    node_id text COLLATE pg_catalog."C",
    name text COLLATE pg_catalog."C",
    bio text COLLATE pg_catalog."C",
    company text COLLATE pg_catalog."C",
    location text COLLATE pg_catalog."C",
    website_url text COLLATE pg_catalog."C",
    public_email text COLLATE pg_catalog."C",
    twitter_username text COLLATE pg_catalog."C",
    avatar_url text COLLATE pg_catalog."C",
    facts bytea NOT NULL,
    since bigint NOT NULL
);
CREATE VIEW public.actor_profiles AS
 SELECT actor_versions.actor_id,
    actor_versions.name,
    actor_versions.bio,
    actor_versions.company,
    actor_versions.location,
    actor_versions.website_url,
    actor_versions.public_email,
    actor_versions.twitter_username,
    actor_versions.avatar_url,
    actor_versions.hireable,
    actor_versions.followers,
    actor_versions.following,
    actor_versions.public_repositories,
    actor_versions.public_gists,
    actor_versions.created_at,
    actor_versions.profile_updated_at AS source_updated_at
   FROM public.actor_versions
  WHERE ((actor_versions.until = '4611686018427387904'::bigint) AND (actor_versions.profile_updated_at IS NOT NULL));
CREATE VIEW public.actor_repository_affiliations AS
 SELECT t.actor_id,
    t.repository_id,
        CASE t.facet
            WHEN 5 THEN 'owned'::text
            WHEN 6 THEN 'affiliated'::text
            WHEN 7 THEN 'contributed'::text
            ELSE NULL::text
        END AS relationship,
        CASE t.scope
            WHEN 1 THEN 'public'::text
            WHEN 2 THEN 'viewer'::text
            ELSE NULL::text
        END AS authorization_scope,
    c.observed_at,
        CASE c.status
            WHEN 2 THEN 1
            ELSE 0
        END AS complete
   FROM (public.set_members t
     JOIN public.coverage c ON (((c.actor_id = t.actor_id) AND (c.facet = t.facet) AND (c.scope = t.scope))))
  WHERE ((t.facet = ANY (ARRAY[(5)::bigint, (6)::bigint, (7)::bigint])) AND (t.until = '4611686018427387904'::bigint) AND (c.until = '4611686018427387904'::bigint) AND (c.audience <> 2));
CREATE VIEW public.actor_social_accounts AS
 SELECT t.actor_id,
    t.provider,
    t.url,
        CASE t.scope
            WHEN 1 THEN 'public'::text
            WHEN 2 THEN 'viewer'::text
            ELSE NULL::text
        END AS authorization_scope,
    c.observed_at,
        CASE c.status
            WHEN 2 THEN 1
            ELSE 0
        END AS complete
   FROM (public.set_members t
     JOIN public.coverage c ON (((c.actor_id = t.actor_id) AND (c.facet = t.facet) AND (c.scope = t.scope))))
  WHERE ((t.facet = 2) AND (t.until = '4611686018427387904'::bigint) AND (c.until = '4611686018427387904'::bigint) AND (c.audience <> 2));
CREATE TABLE public.actor_words (
    word text NOT NULL COLLATE pg_catalog."C",
    actor_id bigint NOT NULL,
    until bigint NOT NULL,
    since bigint NOT NULL,
    fields bigint NOT NULL
);
CREATE VIEW public.actors AS
 SELECT actor_versions.actor_id AS id,
    actor_versions.key,
    actor_versions.node_id,
    actor_versions.database_id,
    actor_versions.login,
    actor_versions.unavailable_at,
        CASE actor_versions.kind
            WHEN 1 THEN 'user'::text
            WHEN 2 THEN 'organization'::text
            WHEN 3 THEN 'bot'::text
            ELSE NULL::text
        END AS kind
   FROM public.actor_versions
  WHERE (actor_versions.until = '4611686018427387904'::bigint);
CREATE TABLE public.corpus (
    id bigint NOT NULL,
    revision bigint NOT NULL,
    last_id bigint NOT NULL,
    last_sequence bigint NOT NULL,
    github_host text COLLATE pg_catalog."C",
    secret bytea NOT NULL
);
CREATE TABLE public.corpus_format (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.facet_heads (
    actor_id bigint NOT NULL,
    facet bigint NOT NULL,
    scope bigint NOT NULL,
    held_id bigint,
    attempt_id bigint,
    etags text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.forgotten (
    digest text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.job_accounts (
    job_id text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    status bigint NOT NULL,
    identity text NOT NULL COLLATE pg_catalog."C",
    actor_key text NOT NULL COLLATE pg_catalog."C",
    facts bytea NOT NULL
);
CREATE TABLE public.job_tasks (
    job_id text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    turn bigint NOT NULL,
    failures bigint NOT NULL,
    not_before bigint NOT NULL,
    opened_at bigint NOT NULL,
    is_patient bigint NOT NULL,
    waits_for text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.jobs (
    id text NOT NULL COLLATE pg_catalog."C",
    request_digest text NOT NULL COLLATE pg_catalog."C",
    github_host text NOT NULL COLLATE pg_catalog."C",
    line text NOT NULL COLLATE pg_catalog."C",
    frontier text NOT NULL COLLATE pg_catalog."C",
    state bigint NOT NULL,
    started_at bigint NOT NULL,
    needs_token bigint NOT NULL,
    batched bigint NOT NULL,
    facts bytea NOT NULL
);
CREATE TABLE public.limit_notes (
    topic text NOT NULL COLLATE pg_catalog."C",
    author text NOT NULL COLLATE pg_catalog."C",
    note text NOT NULL COLLATE pg_catalog."C",
    expires_at bigint NOT NULL
);
CREATE TABLE public.pending_wipes (
    id bigint NOT NULL
);
CREATE TABLE public.repository_versions (
    database_id bigint NOT NULL,
    until bigint NOT NULL,
    audience bigint NOT NULL,
    is_private bigint NOT NULL,
    sequence bigint NOT NULL,
    owner_id bigint,
    name text NOT NULL COLLATE pg_catalog."C",
    name_key text NOT NULL COLLATE pg_catalog."C",
    owner_login text NOT NULL COLLATE pg_catalog."C",
    node_id text COLLATE pg_catalog."C",
    since bigint NOT NULL
);
CREATE VIEW public.repositories AS
 SELECT t.database_id AS id,
    t.node_id,
    ((COALESCE(a.login, t.owner_login) || '/'::text) || t.name) AS full_name,
    t.owner_id,
    t.is_private
   FROM (public.repository_versions t
     LEFT JOIN public.actor_versions a ON (((a.actor_id = t.owner_id) AND (a.until = '4611686018427387904'::bigint))))
  WHERE ((t.until = '4611686018427387904'::bigint) AND (t.audience <> 2));
CREATE TABLE public.revisions (
    number bigint NOT NULL,
    nonce bigint NOT NULL,
    committed_at bigint NOT NULL,
    horizon bigint,
    actors bigint
);
CREATE TABLE public.snapshot_names (
    name text NOT NULL COLLATE pg_catalog."C",
    number bigint NOT NULL
);
CREATE TABLE public.unknown_facets (
    actor_id bigint NOT NULL,
    until bigint NOT NULL,
    facets bigint NOT NULL,
    since bigint NOT NULL
);
INSERT INTO dbos.application_versions VALUES
	('01a2e763-a8fe-71e8-bb58-6e1119ff76dc', '1', 1799178397950, 1799178397950, 'gitcontribute');
INSERT INTO dbos.dbos_migrations VALUES
	(142);
INSERT INTO dbos.queues VALUES
	('51a5196b-c017-4145-b92a-2c7130a0f8f9', '75c47bdcfb0f9a56', NULL, 3, NULL, NULL, true, false, 0.1, 1799178398000, 1799178408260, 'gitcontribute', NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_input VALUES
	('75c47bdcfb0f9a56.77187299721307a7.100.0', '{"namedArgs":{},"positionalArgs":["77187299721307a7",100,0]}', 1799178408303),
	('75c47bdcfb0f9a56.07446567e519d8d0.0.0', '{"namedArgs":{},"positionalArgs":["07446567e519d8d0",0,0]}', 1799178408957),
	('75c47bdcfb0f9a56.cd968b0ea181c53a.-1.0', '{"namedArgs":{},"positionalArgs":["cd968b0ea181c53a",-1,0]}', 1799178408991),
	('75c47bdcfb0f9a56.61a42468bbb99000.0.0', '{"namedArgs":{},"positionalArgs":["61a42468bbb99000",0,0]}', 1799178409050);
INSERT INTO dbos.workflow_status VALUES
	('75c47bdcfb0f9a56.77187299721307a7.100.0', 'PENDING', 'turn', NULL, NULL, NULL, NULL, NULL, NULL, 'e82db724761e7304', 1799178408301, 1799178408313, '1', '', NULL, NULL, 1, '75c47bdcfb0f9a56', NULL, NULL, NULL, 1799178408313, NULL, 0, NULL, NULL, '01a2e763-d177-716f-9371-671f1439e928', NULL, 'portable_json', NULL, false, false, NULL, 'null', NULL, NULL, false, 'gitcontribute', '1ef672e0-5d37-443c-9960-1d11bd9cedc5', NULL, NULL, NULL, NULL, NULL),
	('75c47bdcfb0f9a56.07446567e519d8d0.0.0', 'PENDING', 'turn', NULL, NULL, NULL, NULL, NULL, NULL, 'e82db724761e7304', 1799178408955, 1799178408969, '1', '', NULL, NULL, 1, '75c47bdcfb0f9a56', NULL, NULL, NULL, 1799178408969, NULL, 0, NULL, NULL, '01a2e763-d406-7219-9baa-a2bbcc59155a', NULL, 'portable_json', NULL, false, false, NULL, 'null', NULL, NULL, false, 'gitcontribute', 'c2b9fc56-a797-44db-a369-2a34bf370e6d', NULL, NULL, NULL, NULL, NULL),
	('75c47bdcfb0f9a56.cd968b0ea181c53a.-1.0', 'PENDING', 'turn', NULL, NULL, NULL, NULL, NULL, NULL, 'e82db724761e7304', 1799178408990, 1799178409006, '1', '', NULL, NULL, 1, '75c47bdcfb0f9a56', NULL, NULL, NULL, 1799178409006, NULL, 0, NULL, NULL, '01a2e763-d42a-7798-badf-a658454b13af', NULL, 'portable_json', NULL, false, false, NULL, 'null', NULL, NULL, false, 'gitcontribute', 'ddc5c749-f9f8-4454-85fc-c35f44302a56', NULL, NULL, NULL, NULL, NULL),
	('75c47bdcfb0f9a56.61a42468bbb99000.0.0', 'ENQUEUED', 'turn', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1799178409049, 1799178409049, '1', '', NULL, NULL, 0, '75c47bdcfb0f9a56', NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, 'portable_json', NULL, false, false, NULL, 'null', NULL, NULL, false, 'gitcontribute', '6b3fa667-9664-4fd9-99c5-593e07e8d437', NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.access_keys VALUES
	('fca2d11dfcbe', 'f0eff0b66e290cea3cabc5ae04b6b431735f0b5770aa4b9eb0b2188c0aa57a75', 'admin', 'admin', 1799178402155439, NULL),
	('36bdddc4a846', '5f5b9027a90e4ee9fe588abc52566858362dc49b9fc91aac789709cfad5371a9', 'public', 'public', 1799178403849627, NULL);
INSERT INTO public.actor_ids VALUES
	(21, 1799178397266919, 35),
	(90, 1799178397522727, 36),
	(1, 1799178399079327, 31),
	(23, 1799178399117628, 34),
	(2, 1799178399082153, 21),
	(24, 1799178399079327, 22),
	(91, 1799178399117628, 41),
	(7, 1799178399252460, 32),
	(133, 1799178399472500, 51),
	(134, 1799178399472500, 52),
	(135, 1799178399472500, 53);
INSERT INTO public.actor_logins VALUES
	('helper[bot]', 21, 4611686018427387904, 1, 1799178397266919, 3),
	('ada', 1, 4611686018427387904, 1, 1799178397478032, 1),
	('searched', 90, 4611686018427387904, 1, 1799178397522727, 5),
	('gone', 23, 4611686018427387904, 1, 1799178397335634, 3),
	('guild', 2, 4611686018427387904, 1, 1799178399082153, 1),
	('hush', 24, 4611686018427387904, 1, 1799178399079327, 3),
	('bob', 7, 6, 1, 1799178397075322, 2),
	('bob', 7, 4611686018427387904, 0, 1799178397075322, 6),
	('bob', 91, 4611686018427387904, 1, 1799178399117628, 6),
	('countess', 1, 4611686018427387904, 1, 1799178399079327, 6),
	('robert', 7, 4611686018427387904, 1, 1799178399252460, 7),
	('waiting-one', 133, 4611686018427387904, 1, 1799178399472500, 8),
	('waiting-two', 134, 4611686018427387904, 1, 1799178399472500, 8),
	('waiting-three', 135, 4611686018427387904, 1, 1799178399472500, 8);
INSERT INTO public.actor_nodes VALUES
	('U_kgAf', 1, 1),
	('O_kgAV', 2, 1),
	('U_kgAg', 7, 2),
	('BOT_kgAj', 21, 3),
	('U_kgAi', 23, 3),
	('O_kgAW', 24, 3),
	('U_kgAk', 90, 5),
	('U_kgAp', 91, 6),
	('U_kgAz', 133, 8),
	('U_kgA0', 134, 8),
	('U_kgA1', 135, 8);
INSERT INTO public.actor_versions VALUES
	(2, 3, 0, 2, 21, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'github:node:O_kgAV', 'guild', 'guild', 'O_kgAV', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0a126769746875623a6e6f64653a4f5f6b67415612080a064f5f6b6741561a02081520022a056775696c6432056775696c64', 1),
	(2, 4611686018427387904, 0, 2, 21, NULL, NULL, 0, 0, 1, 0, 1420070400000000, 1420070400000000, 'github:node:O_kgAV', 'guild', 'guild', 'O_kgAV', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'https://github.example/avatars/u/21?v=4', '\x0a126769746875623a6e6f64653a4f5f6b67415612080a064f5f6b6741561a02081520022a056775696c6432056775696c643a3d42290a2768747470733a2f2f6769746875622e6578616d706c652f617661746172732f752f32313f763d3452005a00620208016a00720608809c92a505', 3),
	(21, 4611686018427387904, 0, 3, 35, NULL, NULL, 0, 0, 0, 0, 1420070400000000, 1420070400000000, 'github:node:BOT_kgAj', 'helper[bot]', 'helper[bot]', 'BOT_kgAj', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'https://github.example/avatars/u/35?v=4', '\x0a146769746875623a6e6f64653a424f545f6b67416a120a0a08424f545f6b67416a1a02082320032a0b68656c7065725b626f745d320b68656c7065725b626f745d3a3b42290a2768747470733a2f2f6769746875622e6578616d706c652f617661746172732f752f33353f763d3452005a0062006a00720608809c92a505', 3),
	(24, 4611686018427387904, 1, 2, 22, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'github:node:O_kgAW', 'hush', 'hush', 'O_kgAW', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0a126769746875623a6e6f64653a4f5f6b67415712080a064f5f6b6741571a02081620022a0468757368320468757368', 3),
	(90, 4611686018427387904, 0, 1, 36, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'github:node:U_kgAk', 'searched', 'searched', 'U_kgAk', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0a126769746875623a6e6f64653a555f6b67416b12080a06555f6b67416b1a02082420012a08736561726368656432087365617263686564', 5),
	(1, 6, 0, 1, 31, NULL, 1, 7, 0, 1, 0, 1420070400000000, 1420070400000000, 'github:node:U_kgAf', 'ada', 'ada', 'U_kgAf', 'Ada Éxample', 'Builds engines', NULL, NULL, NULL, NULL, NULL, 'https://github.example/avatars/u/31?v=4', '\x0a126769746875623a6e6f64653a555f6b67416612080a06555f6b6741661a02081f20012a0361646132036164613a650a0e0a0c41646120c38978616d706c6512100a0e4275696c647320656e67696e657342290a2768747470733a2f2f6769746875622e6578616d706c652f617661746172732f752f33313f763d344a020801520208075a00620208016a00720608809c92a505', 1),
	(23, 6, 0, 1, 34, NULL, NULL, 0, 0, 0, 0, 1420070400000000, 1420070400000000, 'github:node:U_kgAi', 'gone', 'gone', 'U_kgAi', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'https://github.example/avatars/u/34?v=4', '\x0a126769746875623a6e6f64653a555f6b67416912080a06555f6b6741691a02082220012a04676f6e653204676f6e653a3b42290a2768747470733a2f2f6769746875622e6578616d706c652f617661746172732f752f33343f763d3452005a0062006a00720608809c92a505', 3),
	(1, 4611686018427387904, 0, 1, 31, NULL, 1, 8, 0, 1, 0, 1420070400000000, 1799178398000000, 'github:node:U_kgAf', 'countess', 'countess', 'U_kgAf', 'Ada Éxample', 'Builds engines', NULL, NULL, NULL, NULL, NULL, 'https://github.example/avatars/u/31?v=4', '\x0a126769746875623a6e6f64653a555f6b67416612080a06555f6b6741661a02081f20012a08636f756e7465737332036164613208636f756e746573733a650a0e0a0c41646120c38978616d706c6512100a0e4275696c647320656e67696e657342290a2768747470733a2f2f6769746875622e6578616d706c652f617661746172732f752f33313f763d344a020801520208085a00620208016a00720608809c92a505', 6),
	(23, 4611686018427387904, 0, 1, 34, 1799178399117628, NULL, 0, 0, 0, 0, 1420070400000000, 1420070400000000, 'github:node:U_kgAi', 'gone', 'gone', 'U_kgAi', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'https://github.example/avatars/u/34?v=4', '\x0a126769746875623a6e6f64653a555f6b67416912080a06555f6b6741691a02082220012a04676f6e653204676f6e653a3b42290a2768747470733a2f2f6769746875622e6578616d706c652f617661746172732f752f33343f763d3452005a0062006a00720608809c92a5054a0b089f91f5d90610e0b88b38', 6),
	(91, 4611686018427387904, 0, 1, 41, NULL, NULL, 0, 0, 0, 0, 1420070400000000, 1420070400000000, 'github:node:U_kgAp', 'bob', 'bob', 'U_kgAp', 'A Stranger', NULL, NULL, NULL, NULL, NULL, NULL, 'https://github.example/avatars/u/41?v=4', '\x0a126769746875623a6e6f64653a555f6b67417012080a06555f6b6741701a02082920012a03626f623203626f623a490a0c0a0a4120537472616e67657242290a2768747470733a2f2f6769746875622e6578616d706c652f617661746172732f752f34313f763d3452005a0062006a00720608809c92a505', 6),
	(7, 7, 0, 1, 32, NULL, NULL, 0, 0, 0, 0, 1420070400000000, 1420070400000000, 'github:node:U_kgAg', 'bob', 'bob', 'U_kgAg', NULL, NULL, NULL, 'Berlin', NULL, NULL, NULL, 'https://github.example/avatars/u/32?v=4', '\x0a126769746875623a6e6f64653a555f6b67416712080a06555f6b6741671a02082020012a03626f623203626f623a4522080a064265726c696e42290a2768747470733a2f2f6769746875622e6578616d706c652f617661746172732f752f33323f763d3452005a0062006a00720608809c92a505', 2),
	(7, 4611686018427387904, 0, 1, 32, NULL, NULL, 0, 0, 0, 0, 1420070400000000, 1420070400000000, 'github:node:U_kgAg', 'robert', 'robert', 'U_kgAg', NULL, NULL, NULL, 'Berlin', NULL, NULL, NULL, 'https://github.example/avatars/u/32?v=4', '\x0a126769746875623a6e6f64653a555f6b67416712080a06555f6b6741671a02082020012a06726f626572743203626f623206726f626572743a4522080a064265726c696e42290a2768747470733a2f2f6769746875622e6578616d706c652f617661746172732f752f33323f763d3452005a0062006a00720608809c92a505', 7),
	(133, 4611686018427387904, 0, 1, 51, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'github:node:U_kgAz', 'waiting-one', 'waiting-one', 'U_kgAz', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0a126769746875623a6e6f64653a555f6b67417a12080a06555f6b67417a1a02083320012a0b77616974696e672d6f6e65320b77616974696e672d6f6e65', 8),
	(134, 4611686018427387904, 0, 1, 52, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'github:node:U_kgA0', 'waiting-two', 'waiting-two', 'U_kgA0', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0a126769746875623a6e6f64653a555f6b67413012080a06555f6b6741301a02083420012a0b77616974696e672d74776f320b77616974696e672d74776f', 8),
	(135, 4611686018427387904, 0, 1, 53, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'github:node:U_kgA1', 'waiting-three', 'waiting-three', 'U_kgA1', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0a126769746875623a6e6f64653a555f6b67413112080a06555f6b6741311a02083520012a0d77616974696e672d7468726565320d77616974696e672d7468726565', 8);
INSERT INTO public.actor_words VALUES
	('example', 1, 4611686018427387904, 1, 2),
	('builds', 1, 4611686018427387904, 1, 4),
	('engines', 1, 4611686018427387904, 1, 4),
	('guild', 2, 4611686018427387904, 1, 1),
	('berlin', 7, 4611686018427387904, 2, 16),
	('helper', 21, 4611686018427387904, 3, 1),
	('bot', 21, 4611686018427387904, 3, 1),
	('gone', 23, 4611686018427387904, 3, 1),
	('hush', 24, 4611686018427387904, 3, 1),
	('searched', 90, 4611686018427387904, 5, 1),
	('ada', 1, 6, 1, 3),
	('countess', 1, 4611686018427387904, 6, 1),
	('ada', 1, 4611686018427387904, 6, 2),
	('bob', 91, 4611686018427387904, 6, 1),
	('a', 91, 4611686018427387904, 6, 2),
	('stranger', 91, 4611686018427387904, 6, 2),
	('bob', 7, 7, 2, 1),
	('robert', 7, 4611686018427387904, 7, 1),
	('waiting', 133, 4611686018427387904, 8, 1),
	('one', 133, 4611686018427387904, 8, 1),
	('waiting', 134, 4611686018427387904, 8, 1),
	('two', 134, 4611686018427387904, 8, 1),
	('waiting', 135, 4611686018427387904, 8, 1),
	('three', 135, 4611686018427387904, 8, 1);
INSERT INTO public.corpus VALUES
	(1, 8, 135, 1799178399472500, '127.0.0.1', '\x11cbc716770b9f6d6b0d650571560bc0ee47a167805f74dc5d682b561972dc43');
INSERT INTO public.corpus_format VALUES
	('0001');
INSERT INTO public.coverage VALUES
	(7, 4611686018427387904, 4, 0, 2, 1, 1799178397075322, 14, '\x4215080410021a0b089d91f5d9061090a5f52328013001', 2),
	(7, 4611686018427387904, 1, 0, 2, 1, 1799178397075322, 8, '\x421d080110021a0b089d91f5d9061090a5f523220608809c92a50528013001', 2),
	(7, 4611686018427387904, 7, 0, 2, 1, 1799178397075322, 17, '\x4215080710021a0b089d91f5d9061090a5f52328013001', 2),
	(7, 4611686018427387904, 3, 1, 2, 2, 1799178397075322, 12, '\x4215080310021a0b089d91f5d9061090a5f52328023001', 2),
	(7, 4611686018427387904, 3, 2, 5, 0, NULL, NULL, '\x420408031005', 2),
	(7, 4611686018427387904, 6, 0, 2, 1, 1799178397075322, 16, '\x4215080610021a0b089d91f5d9061090a5f52328013001', 2),
	(7, 4611686018427387904, 2, 0, 2, 1, 1799178397075322, 10, '\x4215080210021a0b089d91f5d9061090a5f52328013001', 2),
	(7, 4611686018427387904, 5, 0, 2, 1, 1799178397075322, 15, '\x4215080510021a0b089d91f5d9061090a5f52328013001', 2),
	(7, 4611686018427387904, 8, 1, 2, 2, 1799178397075322, 18, '\x4227080810021a0b089d91f5d9061090a5f5232802300152100a0608809c89be0612060880d9acbf06', 2),
	(7, 4611686018427387904, 8, 2, 5, 0, NULL, NULL, '\x420408081005', 2),
	(1, 3, 3, 0, 2, 1, 1799178396960128, 5, '\x4216080310021a0c089c91f5d9061080c8e9c90328013001', 1),
	(1, 3, 1, 0, 2, 1, 1799178396944791, 3, '\x422c080110021a0c089c91f5d90610d8bbc1c203220608809c92a50528013001420c7075626c69635f656d61696c', 1),
	(2, 4611686018427387904, 2, 0, 4, 1, 1799178397232914, 78, '\x4213080210041a0b089d91f5d90610d0f8876f2801', 3),
	(2, 4611686018427387904, 5, 0, 2, 1, 1799178397279216, 82, '\x4216080510021a0c089d91f5d9061080ff91850128013001', 3),
	(1, 4611686018427387904, 3, 2, 2, 1, 1799178396960128, 5, '\x4216080310021a0c089c91f5d9061080c8e9c90328013001', 3),
	(2, 4611686018427387904, 8, 0, 4, 1, 1799178397232914, 86, '\x4213080810041a0b089d91f5d90610d0f8876f2801', 3),
	(21, 4611686018427387904, 3, 0, 4, 1, 1799178397232914, 28, '\x4213080310041a0b089d91f5d90610d0f8876f2801', 3),
	(21, 4611686018427387904, 6, 0, 4, 1, 1799178397232914, 31, '\x4213080610041a0b089d91f5d90610d0f8876f2801', 3),
	(23, 4611686018427387904, 3, 2, 5, 0, NULL, NULL, '\x420408031005', 3),
	(2, 4611686018427387904, 4, 0, 2, 1, 1799178397279216, 80, '\x4216080410021a0c089d91f5d9061080ff91850128013001', 3),
	(2, 4611686018427387904, 1, 0, 2, 1, 1799178397346132, 76, '\x421e080110021a0c089d91f5d90610a09c86a501220608809c92a50528013001', 3),
	(2, 4611686018427387904, 7, 0, 4, 1, 1799178397232914, 85, '\x4213080710041a0b089d91f5d90610d0f8876f2801', 3),
	(1, 4611686018427387904, 8, 2, 5, 0, NULL, NULL, '\x420408081005', 3),
	(21, 4611686018427387904, 2, 0, 4, 1, 1799178397232914, 27, '\x4213080210041a0b089d91f5d90610d0f8876f2801', 3),
	(21, 4611686018427387904, 5, 0, 4, 1, 1799178397232914, 30, '\x4213080510041a0b089d91f5d90610d0f8876f2801', 3),
	(21, 4611686018427387904, 8, 0, 4, 1, 1799178397232914, 33, '\x4213080810041a0b089d91f5d90610d0f8876f2801', 3),
	(23, 4611686018427387904, 8, 2, 5, 0, NULL, NULL, '\x420408081005', 3),
	(2, 4611686018427387904, 3, 0, 4, 1, 1799178397232914, 79, '\x4213080310041a0b089d91f5d90610d0f8876f2801', 3),
	(2, 4611686018427387904, 6, 0, 4, 1, 1799178397232914, 84, '\x4213080610041a0b089d91f5d90610d0f8876f2801', 3),
	(21, 4611686018427387904, 4, 0, 4, 1, 1799178397232914, 29, '\x4213080410041a0b089d91f5d90610d0f8876f2801', 3),
	(21, 4611686018427387904, 1, 0, 2, 1, 1799178397266919, 25, '\x421d080110021a0b089d91f5d90610d8b8a37f220608809c92a50528013001', 3),
	(21, 4611686018427387904, 7, 0, 4, 1, 1799178397232914, 32, '\x4213080710041a0b089d91f5d90610d0f8876f2801', 3),
	(23, 6, 4, 0, 2, 1, 1799178397279216, 70, '\x4216080410021a0c089d91f5d9061080ff91850128013001', 3),
	(23, 6, 1, 0, 2, 1, 1799178397279216, 65, '\x421e080110021a0c089d91f5d9061080ff918501220608809c92a50528013001', 3),
	(23, 6, 7, 0, 2, 1, 1799178397279216, 73, '\x4216080710021a0c089d91f5d9061080ff91850128013001', 3),
	(1, 6, 6, 0, 2, 1, 1799178397271714, 44, '\x4216080610021a0c089d91f5d90610d08dc8810128013001', 3),
	(1, 6, 3, 1, 2, 2, 1799178397271714, 38, '\x4216080310021a0c089d91f5d90610d08dc8810128023001', 3),
	(23, 6, 3, 1, 2, 2, 1799178397279216, 69, '\x4216080310021a0c089d91f5d9061080ff91850128023001', 3),
	(23, 6, 6, 0, 2, 1, 1799178397279216, 72, '\x4216080610021a0c089d91f5d9061080ff91850128013001', 3),
	(1, 6, 2, 0, 2, 1, 1799178397271714, 36, '\x4216080210021a0c089d91f5d90610d08dc8810128013001', 3),
	(1, 6, 5, 0, 2, 1, 1799178397271714, 42, '\x4216080510021a0c089d91f5d90610d08dc8810128013001', 3),
	(1, 6, 8, 1, 2, 2, 1799178397271714, 48, '\x4228080810021a0c089d91f5d90610d08dc881012802300152100a0608809c89be0612060880d9acbf06', 3),
	(23, 6, 2, 0, 2, 1, 1799178397279216, 67, '\x4216080210021a0c089d91f5d9061080ff91850128013001', 3),
	(23, 6, 5, 0, 2, 1, 1799178397279216, 71, '\x4216080510021a0c089d91f5d9061080ff91850128013001', 3),
	(23, 6, 8, 1, 2, 2, 1799178397279216, 74, '\x4228080810021a0c089d91f5d9061080ff9185012802300152100a0608809c89be0612060880d9acbf06', 3),
	(1, 6, 1, 0, 2, 1, 1799178397271714, 34, '\x421e080110021a0c089d91f5d90610d08dc88101220608809c92a50528013001', 3),
	(1, 6, 4, 0, 2, 1, 1799178397271714, 40, '\x4216080410021a0c089d91f5d90610d08dc8810128013001', 3),
	(1, 6, 7, 0, 2, 1, 1799178397271714, 46, '\x4216080710021a0c089d91f5d90610d08dc8810128013001', 3),
	(23, 4611686018427387904, 4, 0, 2, 1, 1799178397279216, 70, '\x4263080410021a0c089d91f5d9061080ff918501280130014a4b0a0b089f91f5d9061088f5891e10091a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e', 6),
	(23, 4611686018427387904, 1, 0, 2, 1, 1799178397279216, 65, '\x426b080110021a0c089d91f5d9061080ff918501220608809c92a505280130014a4b0a0b089f91f5d9061088f5891e10091a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e', 6),
	(91, 4611686018427387904, 1, 0, 2, 1, 1799178399079327, 114, '\x421d080110021a0b089f91f5d9061098dee925220608809c92a50528013001', 6),
	(23, 4611686018427387904, 7, 0, 2, 1, 1799178397279216, 73, '\x4263080710021a0c089d91f5d9061080ff918501280130014a4b0a0b089f91f5d9061088f5891e10091a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e', 6),
	(91, 4611686018427387904, 4, 0, 2, 1, 1799178399079327, 119, '\x4215080410021a0b089f91f5d9061098dee92528013001', 6),
	(91, 4611686018427387904, 7, 0, 2, 1, 1799178399079327, 122, '\x4215080710021a0b089f91f5d9061098dee92528013001', 6),
	(1, 4611686018427387904, 6, 0, 2, 1, 1799178399079327, 101, '\x4215080610021a0b089f91f5d9061098dee92528013001', 6),
	(1, 4611686018427387904, 3, 1, 2, 2, 1799178399079327, 96, '\x4215080310021a0b089f91f5d9061098dee92528023001', 6),
	(23, 4611686018427387904, 3, 1, 2, 2, 1799178397279216, 69, '\x4263080310021a0c089d91f5d9061080ff918501280230014a4b0a0b089f91f5d9061088f5891e10091a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e', 6),
	(91, 4611686018427387904, 3, 1, 2, 2, 1799178399079327, 118, '\x4215080310021a0b089f91f5d9061098dee92528023001', 6),
	(91, 4611686018427387904, 3, 2, 5, 0, NULL, NULL, '\x420408031005', 6),
	(23, 4611686018427387904, 6, 0, 2, 1, 1799178397279216, 72, '\x4263080610021a0c089d91f5d9061080ff918501280130014a4b0a0b089f91f5d9061088f5891e10091a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e', 6),
	(91, 4611686018427387904, 6, 0, 2, 1, 1799178399079327, 121, '\x4215080610021a0b089f91f5d9061098dee92528013001', 6),
	(1, 4611686018427387904, 2, 0, 2, 1, 1799178399079327, 94, '\x4215080210021a0b089f91f5d9061098dee92528013001', 6),
	(1, 4611686018427387904, 5, 0, 2, 1, 1799178399079327, 99, '\x4215080510021a0b089f91f5d9061098dee92528013001', 6),
	(1, 4611686018427387904, 8, 1, 2, 2, 1799178399079327, 103, '\x4227080810021a0b089f91f5d9061098dee9252802300152100a0608809c89be0612060880d9acbf06', 6),
	(23, 4611686018427387904, 2, 0, 2, 1, 1799178397279216, 67, '\x4263080210021a0c089d91f5d9061080ff918501280130014a4b0a0b089f91f5d9061088f5891e10091a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e', 6),
	(23, 4611686018427387904, 5, 0, 2, 1, 1799178397279216, 71, '\x4263080510021a0c089d91f5d9061080ff918501280130014a4b0a0b089f91f5d9061088f5891e10091a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e', 6),
	(23, 4611686018427387904, 8, 1, 2, 2, 1799178397279216, 74, '\x4275080810021a0c089d91f5d9061080ff918501280230014a4b0a0b089f91f5d9061088f5891e10091a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e52100a0608809c89be0612060880d9acbf06', 6),
	(91, 4611686018427387904, 8, 1, 2, 2, 1799178399079327, 123, '\x4227080810021a0b089f91f5d9061098dee9252802300152100a0608809c89be0612060880d9acbf06', 6),
	(91, 4611686018427387904, 8, 2, 5, 0, NULL, NULL, '\x420408081005', 6),
	(91, 4611686018427387904, 2, 0, 2, 1, 1799178399079327, 116, '\x4215080210021a0b089f91f5d9061098dee92528013001', 6),
	(91, 4611686018427387904, 5, 0, 2, 1, 1799178399079327, 120, '\x4215080510021a0b089f91f5d9061098dee92528013001', 6),
	(1, 4611686018427387904, 1, 0, 2, 1, 1799178399079327, 92, '\x421d080110021a0b089f91f5d9061098dee9252206089e91f5d90628013001', 6),
	(1, 4611686018427387904, 4, 0, 2, 1, 1799178399079327, 97, '\x4215080410021a0b089f91f5d9061098dee92528013001', 6),
	(1, 4611686018427387904, 7, 0, 2, 1, 1799178399079327, 102, '\x4215080710021a0b089f91f5d9061098dee92528013001', 6);
INSERT INTO public.day_versions VALUES
	(7, 0, 1740787200000000, 1743465600000000, '2025-03-01', 4611686018427387904, 0, 0, 2),
	(7, 0, 1740787200000000, 1743465600000000, '2025-03-02', 4611686018427387904, 0, 0, 2),
	(7, 0, 1740787200000000, 1743465600000000, '2025-03-03', 4611686018427387904, 0, 0, 2),
	(7, 0, 1740787200000000, 1743465600000000, '2025-03-04', 4611686018427387904, 0, 0, 2),
	(7, 0, 1740787200000000, 1743465600000000, '2025-03-05', 4611686018427387904, 0, 0, 2),
	(7, 0, 1740787200000000, 1743465600000000, '2025-03-06', 4611686018427387904, 0, 0, 2),
	(7, 0, 1740787200000000, 1743465600000000, '2025-03-07', 4611686018427387904, 1, 4, 2),
	(7, 0, 1740787200000000, 1743465600000000, '2025-03-08', 4611686018427387904, 0, 0, 2),
	(7, 0, 1740787200000000, 1743465600000000, '2025-03-09', 4611686018427387904, 0, 0, 2),
	(7, 0, 1740787200000000, 1743465600000000, '2025-03-10', 4611686018427387904, 0, 0, 2),
	(7, 0, 1740787200000000, 1743465600000000, '2025-03-11', 4611686018427387904, 0, 0, 2),
	(7, 0, 1740787200000000, 1743465600000000, '2025-03-12', 4611686018427387904, 0, 0, 2),
	(7, 0, 1740787200000000, 1743465600000000, '2025-03-13', 4611686018427387904, 0, 0, 2),
	(7, 0, 1740787200000000, 1743465600000000, '2025-03-14', 4611686018427387904, 0, 0, 2),
	(7, 0, 1740787200000000, 1743465600000000, '2025-03-15', 4611686018427387904, 0, 0, 2),
	(7, 0, 1740787200000000, 1743465600000000, '2025-03-16', 4611686018427387904, 0, 0, 2),
	(7, 0, 1740787200000000, 1743465600000000, '2025-03-17', 4611686018427387904, 0, 0, 2),
	(7, 0, 1740787200000000, 1743465600000000, '2025-03-18', 4611686018427387904, 0, 0, 2),
	(7, 0, 1740787200000000, 1743465600000000, '2025-03-19', 4611686018427387904, 0, 0, 2),
	(7, 0, 1740787200000000, 1743465600000000, '2025-03-20', 4611686018427387904, 0, 0, 2),
	(7, 0, 1740787200000000, 1743465600000000, '2025-03-21', 4611686018427387904, 0, 0, 2),
	(7, 0, 1740787200000000, 1743465600000000, '2025-03-22', 4611686018427387904, 0, 0, 2),
	(7, 0, 1740787200000000, 1743465600000000, '2025-03-23', 4611686018427387904, 0, 0, 2),
	(7, 0, 1740787200000000, 1743465600000000, '2025-03-24', 4611686018427387904, 0, 0, 2),
	(7, 0, 1740787200000000, 1743465600000000, '2025-03-25', 4611686018427387904, 0, 0, 2),
	(7, 0, 1740787200000000, 1743465600000000, '2025-03-26', 4611686018427387904, 0, 0, 2),
	(7, 0, 1740787200000000, 1743465600000000, '2025-03-27', 4611686018427387904, 0, 0, 2),
	(7, 0, 1740787200000000, 1743465600000000, '2025-03-28', 4611686018427387904, 0, 0, 2),
	(7, 0, 1740787200000000, 1743465600000000, '2025-03-29', 4611686018427387904, 0, 0, 2),
	(7, 0, 1740787200000000, 1743465600000000, '2025-03-30', 4611686018427387904, 0, 0, 2),
	(7, 0, 1740787200000000, 1743465600000000, '2025-03-31', 4611686018427387904, 0, 0, 2),
	(1, 0, 1740787200000000, 1743465600000000, '2025-03-01', 4611686018427387904, 3, 4, 3),
	(1, 0, 1740787200000000, 1743465600000000, '2025-03-02', 4611686018427387904, 0, 0, 3),
	(1, 0, 1740787200000000, 1743465600000000, '2025-03-03', 4611686018427387904, 0, 0, 3),
	(1, 0, 1740787200000000, 1743465600000000, '2025-03-04', 4611686018427387904, 0, 0, 3),
	(1, 0, 1740787200000000, 1743465600000000, '2025-03-05', 4611686018427387904, 1, 2, 3),
	(1, 0, 1740787200000000, 1743465600000000, '2025-03-06', 4611686018427387904, 1, 2, 3),
	(1, 0, 1740787200000000, 1743465600000000, '2025-03-07', 4611686018427387904, 0, 0, 3),
	(1, 0, 1740787200000000, 1743465600000000, '2025-03-08', 4611686018427387904, 0, 0, 3),
	(1, 0, 1740787200000000, 1743465600000000, '2025-03-09', 4611686018427387904, 2, 3, 3),
	(1, 0, 1740787200000000, 1743465600000000, '2025-03-10', 4611686018427387904, 0, 0, 3),
	(1, 0, 1740787200000000, 1743465600000000, '2025-03-11', 4611686018427387904, 0, 0, 3),
	(1, 0, 1740787200000000, 1743465600000000, '2025-03-12', 4611686018427387904, 0, 0, 3),
	(1, 0, 1740787200000000, 1743465600000000, '2025-03-13', 4611686018427387904, 0, 0, 3),
	(1, 0, 1740787200000000, 1743465600000000, '2025-03-14', 4611686018427387904, 0, 0, 3),
	(1, 0, 1740787200000000, 1743465600000000, '2025-03-15', 4611686018427387904, 0, 0, 3),
	(1, 0, 1740787200000000, 1743465600000000, '2025-03-16', 4611686018427387904, 0, 0, 3),
	(1, 0, 1740787200000000, 1743465600000000, '2025-03-17', 4611686018427387904, 0, 0, 3),
	(1, 0, 1740787200000000, 1743465600000000, '2025-03-18', 4611686018427387904, 0, 0, 3),
	(1, 0, 1740787200000000, 1743465600000000, '2025-03-19', 4611686018427387904, 0, 0, 3),
	(1, 0, 1740787200000000, 1743465600000000, '2025-03-21', 4611686018427387904, 0, 0, 3),
	(1, 0, 1740787200000000, 1743465600000000, '2025-03-22', 4611686018427387904, 0, 0, 3),
	(1, 0, 1740787200000000, 1743465600000000, '2025-03-23', 4611686018427387904, 0, 0, 3),
	(1, 0, 1740787200000000, 1743465600000000, '2025-03-24', 4611686018427387904, 0, 0, 3),
	(1, 0, 1740787200000000, 1743465600000000, '2025-03-25', 4611686018427387904, 0, 0, 3),
	(1, 0, 1740787200000000, 1743465600000000, '2025-03-26', 4611686018427387904, 0, 0, 3),
	(1, 0, 1740787200000000, 1743465600000000, '2025-03-27', 4611686018427387904, 0, 0, 3),
	(1, 0, 1740787200000000, 1743465600000000, '2025-03-28', 4611686018427387904, 0, 0, 3),
	(1, 0, 1740787200000000, 1743465600000000, '2025-03-29', 4611686018427387904, 0, 0, 3),
	(1, 0, 1740787200000000, 1743465600000000, '2025-03-30', 4611686018427387904, 0, 0, 3),
	(1, 0, 1740787200000000, 1743465600000000, '2025-03-31', 4611686018427387904, 0, 0, 3),
	(23, 0, 1740787200000000, 1743465600000000, '2025-03-01', 4611686018427387904, 0, 0, 3),
	(23, 0, 1740787200000000, 1743465600000000, '2025-03-02', 4611686018427387904, 0, 0, 3),
	(23, 0, 1740787200000000, 1743465600000000, '2025-03-03', 4611686018427387904, 0, 0, 3),
	(23, 0, 1740787200000000, 1743465600000000, '2025-03-04', 4611686018427387904, 0, 0, 3),
	(23, 0, 1740787200000000, 1743465600000000, '2025-03-05', 4611686018427387904, 0, 0, 3),
	(23, 0, 1740787200000000, 1743465600000000, '2025-03-06', 4611686018427387904, 0, 0, 3),
	(23, 0, 1740787200000000, 1743465600000000, '2025-03-07', 4611686018427387904, 0, 0, 3),
	(23, 0, 1740787200000000, 1743465600000000, '2025-03-08', 4611686018427387904, 0, 0, 3),
	(23, 0, 1740787200000000, 1743465600000000, '2025-03-09', 4611686018427387904, 0, 0, 3),
	(23, 0, 1740787200000000, 1743465600000000, '2025-03-10', 4611686018427387904, 0, 0, 3),
	(23, 0, 1740787200000000, 1743465600000000, '2025-03-11', 4611686018427387904, 0, 0, 3),
	(23, 0, 1740787200000000, 1743465600000000, '2025-03-12', 4611686018427387904, 0, 0, 3),
	(23, 0, 1740787200000000, 1743465600000000, '2025-03-13', 4611686018427387904, 0, 0, 3),
	(23, 0, 1740787200000000, 1743465600000000, '2025-03-14', 4611686018427387904, 0, 0, 3),
	(23, 0, 1740787200000000, 1743465600000000, '2025-03-15', 4611686018427387904, 0, 0, 3),
	(23, 0, 1740787200000000, 1743465600000000, '2025-03-16', 4611686018427387904, 0, 0, 3),
	(23, 0, 1740787200000000, 1743465600000000, '2025-03-17', 4611686018427387904, 0, 0, 3),
	(23, 0, 1740787200000000, 1743465600000000, '2025-03-18', 4611686018427387904, 0, 0, 3),
	(23, 0, 1740787200000000, 1743465600000000, '2025-03-19', 4611686018427387904, 0, 0, 3),
	(23, 0, 1740787200000000, 1743465600000000, '2025-03-20', 4611686018427387904, 0, 0, 3),
	(23, 0, 1740787200000000, 1743465600000000, '2025-03-21', 4611686018427387904, 0, 0, 3),
	(23, 0, 1740787200000000, 1743465600000000, '2025-03-22', 4611686018427387904, 0, 0, 3),
	(23, 0, 1740787200000000, 1743465600000000, '2025-03-23', 4611686018427387904, 0, 0, 3),
	(23, 0, 1740787200000000, 1743465600000000, '2025-03-24', 4611686018427387904, 0, 0, 3),
	(23, 0, 1740787200000000, 1743465600000000, '2025-03-25', 4611686018427387904, 0, 0, 3),
	(23, 0, 1740787200000000, 1743465600000000, '2025-03-26', 4611686018427387904, 0, 0, 3),
	(23, 0, 1740787200000000, 1743465600000000, '2025-03-27', 4611686018427387904, 0, 0, 3),
	(23, 0, 1740787200000000, 1743465600000000, '2025-03-28', 4611686018427387904, 0, 0, 3),
	(23, 0, 1740787200000000, 1743465600000000, '2025-03-29', 4611686018427387904, 0, 0, 3),
	(23, 0, 1740787200000000, 1743465600000000, '2025-03-30', 4611686018427387904, 0, 0, 3),
	(23, 0, 1740787200000000, 1743465600000000, '2025-03-31', 4611686018427387904, 0, 0, 3),
	(1, 2, 1740787200000000, 1743465600000000, '2025-03-01', 4611686018427387904, 0, 0, 4),
	(1, 2, 1740787200000000, 1743465600000000, '2025-03-02', 4611686018427387904, 0, 0, 4),
	(1, 2, 1740787200000000, 1743465600000000, '2025-03-03', 4611686018427387904, 0, 0, 4),
	(1, 2, 1740787200000000, 1743465600000000, '2025-03-04', 4611686018427387904, 0, 0, 4),
	(1, 2, 1740787200000000, 1743465600000000, '2025-03-05', 4611686018427387904, 1, 4, 4),
	(1, 2, 1740787200000000, 1743465600000000, '2025-03-06', 4611686018427387904, 0, 0, 4),
	(1, 2, 1740787200000000, 1743465600000000, '2025-03-07', 4611686018427387904, 0, 0, 4),
	(1, 2, 1740787200000000, 1743465600000000, '2025-03-08', 4611686018427387904, 0, 0, 4),
	(1, 2, 1740787200000000, 1743465600000000, '2025-03-09', 4611686018427387904, 0, 0, 4),
	(1, 2, 1740787200000000, 1743465600000000, '2025-03-10', 4611686018427387904, 0, 0, 4),
	(1, 2, 1740787200000000, 1743465600000000, '2025-03-11', 4611686018427387904, 0, 0, 4),
	(1, 2, 1740787200000000, 1743465600000000, '2025-03-12', 4611686018427387904, 0, 0, 4),
	(1, 2, 1740787200000000, 1743465600000000, '2025-03-13', 4611686018427387904, 0, 0, 4),
	(1, 2, 1740787200000000, 1743465600000000, '2025-03-14', 4611686018427387904, 0, 0, 4),
	(1, 2, 1740787200000000, 1743465600000000, '2025-03-15', 4611686018427387904, 0, 0, 4),
	(1, 2, 1740787200000000, 1743465600000000, '2025-03-16', 4611686018427387904, 0, 0, 4),
	(1, 2, 1740787200000000, 1743465600000000, '2025-03-17', 4611686018427387904, 0, 0, 4),
	(1, 2, 1740787200000000, 1743465600000000, '2025-03-18', 4611686018427387904, 0, 0, 4),
	(1, 2, 1740787200000000, 1743465600000000, '2025-03-19', 4611686018427387904, 0, 0, 4),
	(1, 2, 1740787200000000, 1743465600000000, '2025-03-20', 4611686018427387904, 0, 0, 4),
	(1, 2, 1740787200000000, 1743465600000000, '2025-03-21', 4611686018427387904, 0, 0, 4),
	(1, 2, 1740787200000000, 1743465600000000, '2025-03-22', 4611686018427387904, 0, 0, 4),
	(1, 2, 1740787200000000, 1743465600000000, '2025-03-23', 4611686018427387904, 0, 0, 4),
	(1, 2, 1740787200000000, 1743465600000000, '2025-03-24', 4611686018427387904, 0, 0, 4),
	(1, 2, 1740787200000000, 1743465600000000, '2025-03-25', 4611686018427387904, 0, 0, 4),
	(1, 2, 1740787200000000, 1743465600000000, '2025-03-26', 4611686018427387904, 0, 0, 4),
	(1, 2, 1740787200000000, 1743465600000000, '2025-03-27', 4611686018427387904, 0, 0, 4),
	(1, 2, 1740787200000000, 1743465600000000, '2025-03-28', 4611686018427387904, 0, 0, 4),
	(1, 2, 1740787200000000, 1743465600000000, '2025-03-29', 4611686018427387904, 0, 0, 4),
	(1, 2, 1740787200000000, 1743465600000000, '2025-03-30', 4611686018427387904, 0, 0, 4),
	(1, 2, 1740787200000000, 1743465600000000, '2025-03-31', 4611686018427387904, 0, 0, 4),
	(1, 0, 1740787200000000, 1743465600000000, '2025-03-20', 6, 0, 0, 3),
	(1, 0, 1740787200000000, 1743465600000000, '2025-03-20', 4611686018427387904, 1, 2, 6),
	(91, 0, 1740787200000000, 1743465600000000, '2025-03-01', 4611686018427387904, 0, 0, 6),
	(91, 0, 1740787200000000, 1743465600000000, '2025-03-02', 4611686018427387904, 0, 0, 6),
	(91, 0, 1740787200000000, 1743465600000000, '2025-03-03', 4611686018427387904, 0, 0, 6),
	(91, 0, 1740787200000000, 1743465600000000, '2025-03-04', 4611686018427387904, 0, 0, 6),
	(91, 0, 1740787200000000, 1743465600000000, '2025-03-05', 4611686018427387904, 0, 0, 6),
	(91, 0, 1740787200000000, 1743465600000000, '2025-03-06', 4611686018427387904, 0, 0, 6),
	(91, 0, 1740787200000000, 1743465600000000, '2025-03-07', 4611686018427387904, 0, 0, 6),
	(91, 0, 1740787200000000, 1743465600000000, '2025-03-08', 4611686018427387904, 0, 0, 6),
	(91, 0, 1740787200000000, 1743465600000000, '2025-03-09', 4611686018427387904, 0, 0, 6),
	(91, 0, 1740787200000000, 1743465600000000, '2025-03-10', 4611686018427387904, 0, 0, 6),
	(91, 0, 1740787200000000, 1743465600000000, '2025-03-11', 4611686018427387904, 0, 0, 6),
	(91, 0, 1740787200000000, 1743465600000000, '2025-03-12', 4611686018427387904, 0, 0, 6),
	(91, 0, 1740787200000000, 1743465600000000, '2025-03-13', 4611686018427387904, 0, 0, 6),
	(91, 0, 1740787200000000, 1743465600000000, '2025-03-14', 4611686018427387904, 0, 0, 6),
	(91, 0, 1740787200000000, 1743465600000000, '2025-03-15', 4611686018427387904, 0, 0, 6),
	(91, 0, 1740787200000000, 1743465600000000, '2025-03-16', 4611686018427387904, 0, 0, 6),
	(91, 0, 1740787200000000, 1743465600000000, '2025-03-17', 4611686018427387904, 0, 0, 6),
	(91, 0, 1740787200000000, 1743465600000000, '2025-03-18', 4611686018427387904, 0, 0, 6),
	(91, 0, 1740787200000000, 1743465600000000, '2025-03-19', 4611686018427387904, 0, 0, 6),
	(91, 0, 1740787200000000, 1743465600000000, '2025-03-20', 4611686018427387904, 0, 0, 6),
	(91, 0, 1740787200000000, 1743465600000000, '2025-03-21', 4611686018427387904, 0, 0, 6),
	(91, 0, 1740787200000000, 1743465600000000, '2025-03-22', 4611686018427387904, 0, 0, 6),
	(91, 0, 1740787200000000, 1743465600000000, '2025-03-23', 4611686018427387904, 0, 0, 6),
	(91, 0, 1740787200000000, 1743465600000000, '2025-03-24', 4611686018427387904, 0, 0, 6),
	(91, 0, 1740787200000000, 1743465600000000, '2025-03-25', 4611686018427387904, 0, 0, 6),
	(91, 0, 1740787200000000, 1743465600000000, '2025-03-26', 4611686018427387904, 0, 0, 6),
	(91, 0, 1740787200000000, 1743465600000000, '2025-03-27', 4611686018427387904, 0, 0, 6),
	(91, 0, 1740787200000000, 1743465600000000, '2025-03-28', 4611686018427387904, 0, 0, 6),
	(91, 0, 1740787200000000, 1743465600000000, '2025-03-29', 4611686018427387904, 0, 0, 6),
	(91, 0, 1740787200000000, 1743465600000000, '2025-03-30', 4611686018427387904, 0, 0, 6),
	(91, 0, 1740787200000000, 1743465600000000, '2025-03-31', 4611686018427387904, 0, 0, 6);
INSERT INTO public.facet_heads VALUES
	(1, 3, 1, 5, NULL, '["W/\"0709ef96068600c7b40fd219a50d15b2ca7041aa44d4321a7088f11c858e2daf\""]'),
	(7, 3, 2, 12, NULL, '[]'),
	(7, 4, 1, 14, NULL, '[]'),
	(7, 5, 1, 15, NULL, '[]'),
	(7, 6, 1, 16, NULL, '[]'),
	(7, 1, 1, 8, NULL, '[]'),
	(7, 7, 1, 17, NULL, '[]'),
	(7, 2, 1, 10, NULL, '[]'),
	(7, 8, 2, 18, NULL, '[]'),
	(2, 5, 1, 82, NULL, '[]'),
	(2, 7, 1, 85, NULL, '[]'),
	(21, 5, 1, 30, NULL, '[]'),
	(21, 3, 1, 28, NULL, '[]'),
	(21, 7, 1, 32, NULL, '[]'),
	(2, 2, 1, 78, NULL, '[]'),
	(2, 6, 1, 84, NULL, '[]'),
	(2, 4, 1, 80, NULL, '[]'),
	(21, 2, 1, 27, NULL, '[]'),
	(2, 8, 1, 86, NULL, '[]'),
	(21, 6, 1, 31, NULL, '[]'),
	(2, 1, 1, 76, NULL, '["W/\"ada97e30f6c059768e754c6432ddb09644b2824e8d374c9970fddeae7ad01eb4\""]'),
	(21, 4, 1, 29, NULL, '[]'),
	(21, 8, 1, 33, NULL, '[]'),
	(2, 3, 1, 79, NULL, '[]'),
	(21, 1, 1, 25, NULL, '["W/\"0e0d2dbd38359bb3456e087027c27111b6b6673dbb7c3e3b44f5e6f9aa78d198\""]'),
	(1, 5, 1, 99, NULL, '[]'),
	(1, 7, 1, 102, NULL, '[]'),
	(23, 1, 1, 65, 125, '[]'),
	(1, 8, 2, 103, NULL, '[]'),
	(23, 5, 1, 71, 129, '[]'),
	(1, 4, 1, 97, NULL, '[]'),
	(1, 2, 1, 94, NULL, '[]'),
	(23, 7, 1, 73, 131, '[]'),
	(1, 3, 2, 96, NULL, '[]'),
	(23, 8, 2, 74, 132, '[]'),
	(1, 6, 1, 101, NULL, '[]'),
	(23, 2, 1, 67, 126, '[]'),
	(23, 4, 1, 70, 128, '[]'),
	(23, 6, 1, 72, 130, '[]'),
	(1, 1, 1, 92, NULL, '[]'),
	(23, 3, 2, 69, 127, '[]'),
	(91, 6, 1, 121, NULL, '[]'),
	(91, 3, 2, 118, NULL, '[]'),
	(91, 1, 1, 114, NULL, '[]'),
	(91, 5, 1, 120, NULL, '[]'),
	(91, 7, 1, 122, NULL, '[]'),
	(91, 8, 2, 123, NULL, '[]'),
	(91, 2, 1, 116, NULL, '[]'),
	(91, 4, 1, 119, NULL, '[]');
INSERT INTO public.forgotten VALUES
	('15b517ce37b7573b73b6c20a70e32234798112c0926a1d832caf47f1a7a7da8c'),
	('16bd9bcf220328885f0c3f6232234a2d1fae82d278b8e06bb011e59cc99b98c2'),
	('d5dd47f8dbe7237786ecbd926b668bf832baf1ac29d1c0fba4b51ccc24462a11');
INSERT INTO public.item_versions VALUES
	(20, 7, 0, 1741341600000000, 202503, 4, 101, 1, 0, 'PRR_kwBlzQP6', 'https://github.example/guild/tool/pull/1018#pullrequestreview-1018', 'PR_kwBlzQP6', 1741341600000000, '\x180420012a0608a087abbe063a0e0a0c5052525f6b77426c7a51503642440a4268747470733a2f2f6769746875622e6578616d706c652f6775696c642f746f6f6c2f70756c6c2f313031382370756c6c726571756573747265766965772d313031385001', 2, 4611686018427387904),
	(50, 1, 0, 1740816000000000, 202503, 1, 103, 3, 0, NULL, NULL, NULL, NULL, '\x180120012a060880fd8abe065003', 3, 4611686018427387904),
	(51, 1, 0, 1741255200000000, 202503, 2, 102, 1, 0, 'I_kwBmzQP4', 'https://github.example/hush/vault/issues/1016', NULL, NULL, '\x180220012a0608a0e4a5be063a0c0a0a495f6b77426d7a515034422f0a2d68747470733a2f2f6769746875622e6578616d706c652f687573682f7661756c742f6973737565732f313031365001', 3, 4611686018427387904),
	(52, 1, 0, 1741168800000000, 202503, 3, 101, 1, 0, 'PR_kwBlzQP3', 'https://github.example/guild/tool/pull/1015', NULL, NULL, '\x180320012a0608a0c1a0be063a0d0a0b50525f6b77426c7a515033422d0a2b68747470733a2f2f6769746875622e6578616d706c652f6775696c642f746f6f6c2f70756c6c2f313031355001', 3, 4611686018427387904),
	(89, 1, 2, 1741168800000000, 202503, 3, 101, 1, 0, 'PR_kwBlzQP3', 'https://github.example/guild/tool/pull/1015', NULL, NULL, '\x180320012a0608a0c1a0be063a0d0a0b50525f6b77426c7a515033422d0a2b68747470733a2f2f6769746875622e6578616d706c652f6775696c642f746f6f6c2f70756c6c2f313031355001', 4, 4611686018427387904),
	(105, 1, 0, 1742464800000000, 202503, 2, 101, 1, 0, 'I_kwBlzQQJ', 'https://github.example/guild/tool/issues/1033', NULL, NULL, '\x180220012a0608a0ceefbe063a0c0a0a495f6b77426c7a51514a422f0a2d68747470733a2f2f6769746875622e6578616d706c652f6775696c642f746f6f6c2f6973737565732f313033335001', 6, 4611686018427387904);
INSERT INTO public.job_accounts VALUES
	('41bbf2ebca11661f', 0, 1, 'github:id:31', 'github:node:U_kgAf', '\x0a0c6769746875623a69643a333110011a126769746875623a6e6f64653a555f6b6741662208636f756e7465737328013204080118013204080218013204080318013204080418013204080518013204080618013204080718013216080812100a0608809c89be0612060880d9acbf061801'),
	('41bbf2ebca11661f', 1, 1, 'bob', 'github:node:U_kgAp', '\x0a03626f6210011a126769746875623a6e6f64653a555f6b6741702203626f6228023204080118013204080218013204080318013204080418013204080518013204080618013204080718013216080812100a0608809c89be0612060880d9acbf061801'),
	('77187299721307a7', 0, 4, 'nobody0', '', '\x0a076e6f626f647930100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('41bbf2ebca11661f', 3, 4, 'gone', 'github:node:U_kgAi', '\x0a04676f6e6510041a126769746875623a6e6f64653a555f6b6741692204676f6e6532420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e32420802180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e32420803180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e32420804180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e32420805180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e32420806180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e32420807180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a0608809c89be0612060880d9acbf06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('41bbf2ebca11661f', 2, 7, '', '', '\x1007323c1807200c2a3654686973206163636f756e742077617320666f72676f7474656e2c20616e64206973206e657665722073746f72656420616761696e2e'),
	('77187299721307a7', 1, 4, 'nobody1', '', '\x0a076e6f626f647931100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 100, 0, 'waiting-one', '', '\x0a0b77616974696e672d6f6e65'),
	('77187299721307a7', 101, 0, 'waiting-two', '', '\x0a0b77616974696e672d74776f'),
	('77187299721307a7', 102, 0, 'waiting-three', '', '\x0a0d77616974696e672d7468726565'),
	('77187299721307a7', 2, 4, 'nobody2', '', '\x0a076e6f626f647932100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 3, 4, 'nobody3', '', '\x0a076e6f626f647933100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 4, 4, 'nobody4', '', '\x0a076e6f626f647934100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 5, 4, 'nobody5', '', '\x0a076e6f626f647935100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 6, 4, 'nobody6', '', '\x0a076e6f626f647936100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 7, 4, 'nobody7', '', '\x0a076e6f626f647937100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 8, 4, 'nobody8', '', '\x0a076e6f626f647938100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 9, 4, 'nobody9', '', '\x0a076e6f626f647939100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 10, 4, 'nobody10', '', '\x0a086e6f626f64793130100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 11, 4, 'nobody11', '', '\x0a086e6f626f64793131100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 12, 4, 'nobody12', '', '\x0a086e6f626f64793132100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 13, 4, 'nobody13', '', '\x0a086e6f626f64793133100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 14, 4, 'nobody14', '', '\x0a086e6f626f64793134100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 15, 4, 'nobody15', '', '\x0a086e6f626f64793135100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 16, 4, 'nobody16', '', '\x0a086e6f626f64793136100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 17, 4, 'nobody17', '', '\x0a086e6f626f64793137100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 18, 4, 'nobody18', '', '\x0a086e6f626f64793138100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 19, 4, 'nobody19', '', '\x0a086e6f626f64793139100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 20, 4, 'nobody20', '', '\x0a086e6f626f64793230100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 21, 4, 'nobody21', '', '\x0a086e6f626f64793231100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 22, 4, 'nobody22', '', '\x0a086e6f626f64793232100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 23, 4, 'nobody23', '', '\x0a086e6f626f64793233100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 24, 4, 'nobody24', '', '\x0a086e6f626f64793234100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 25, 4, 'nobody25', '', '\x0a086e6f626f64793235100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 26, 4, 'nobody26', '', '\x0a086e6f626f64793236100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 27, 4, 'nobody27', '', '\x0a086e6f626f64793237100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 28, 4, 'nobody28', '', '\x0a086e6f626f64793238100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 29, 4, 'nobody29', '', '\x0a086e6f626f64793239100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 30, 4, 'nobody30', '', '\x0a086e6f626f64793330100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 31, 4, 'nobody31', '', '\x0a086e6f626f64793331100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 32, 4, 'nobody32', '', '\x0a086e6f626f64793332100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 33, 4, 'nobody33', '', '\x0a086e6f626f64793333100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 34, 4, 'nobody34', '', '\x0a086e6f626f64793334100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 35, 4, 'nobody35', '', '\x0a086e6f626f64793335100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 36, 4, 'nobody36', '', '\x0a086e6f626f64793336100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 37, 4, 'nobody37', '', '\x0a086e6f626f64793337100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 38, 4, 'nobody38', '', '\x0a086e6f626f64793338100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 39, 4, 'nobody39', '', '\x0a086e6f626f64793339100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 40, 4, 'nobody40', '', '\x0a086e6f626f64793430100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 41, 4, 'nobody41', '', '\x0a086e6f626f64793431100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 42, 4, 'nobody42', '', '\x0a086e6f626f64793432100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 43, 4, 'nobody43', '', '\x0a086e6f626f64793433100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 44, 4, 'nobody44', '', '\x0a086e6f626f64793434100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 45, 4, 'nobody45', '', '\x0a086e6f626f64793435100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 46, 4, 'nobody46', '', '\x0a086e6f626f64793436100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 47, 4, 'nobody47', '', '\x0a086e6f626f64793437100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 48, 4, 'nobody48', '', '\x0a086e6f626f64793438100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 49, 4, 'nobody49', '', '\x0a086e6f626f64793439100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 50, 4, 'nobody50', '', '\x0a086e6f626f64793530100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 51, 4, 'nobody51', '', '\x0a086e6f626f64793531100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 52, 4, 'nobody52', '', '\x0a086e6f626f64793532100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 53, 4, 'nobody53', '', '\x0a086e6f626f64793533100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 54, 4, 'nobody54', '', '\x0a086e6f626f64793534100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 55, 4, 'nobody55', '', '\x0a086e6f626f64793535100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 56, 4, 'nobody56', '', '\x0a086e6f626f64793536100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 57, 4, 'nobody57', '', '\x0a086e6f626f64793537100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 58, 4, 'nobody58', '', '\x0a086e6f626f64793538100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 59, 4, 'nobody59', '', '\x0a086e6f626f64793539100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 60, 4, 'nobody60', '', '\x0a086e6f626f64793630100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 61, 4, 'nobody61', '', '\x0a086e6f626f64793631100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 62, 4, 'nobody62', '', '\x0a086e6f626f64793632100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 63, 4, 'nobody63', '', '\x0a086e6f626f64793633100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 64, 4, 'nobody64', '', '\x0a086e6f626f64793634100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 65, 4, 'nobody65', '', '\x0a086e6f626f64793635100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 66, 4, 'nobody66', '', '\x0a086e6f626f64793636100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 67, 4, 'nobody67', '', '\x0a086e6f626f64793637100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 68, 4, 'nobody68', '', '\x0a086e6f626f64793638100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 69, 4, 'nobody69', '', '\x0a086e6f626f64793639100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 70, 4, 'nobody70', '', '\x0a086e6f626f64793730100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 71, 4, 'nobody71', '', '\x0a086e6f626f64793731100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 72, 4, 'nobody72', '', '\x0a086e6f626f64793732100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 73, 4, 'nobody73', '', '\x0a086e6f626f64793733100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 74, 4, 'nobody74', '', '\x0a086e6f626f64793734100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 75, 4, 'nobody75', '', '\x0a086e6f626f64793735100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 76, 4, 'nobody76', '', '\x0a086e6f626f64793736100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 77, 4, 'nobody77', '', '\x0a086e6f626f64793737100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 78, 4, 'nobody78', '', '\x0a086e6f626f64793738100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 79, 4, 'nobody79', '', '\x0a086e6f626f64793739100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 80, 4, 'nobody80', '', '\x0a086e6f626f64793830100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 81, 4, 'nobody81', '', '\x0a086e6f626f64793831100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 82, 4, 'nobody82', '', '\x0a086e6f626f64793832100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 83, 4, 'nobody83', '', '\x0a086e6f626f64793833100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 84, 4, 'nobody84', '', '\x0a086e6f626f64793834100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 85, 4, 'nobody85', '', '\x0a086e6f626f64793835100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 86, 4, 'nobody86', '', '\x0a086e6f626f64793836100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 87, 4, 'nobody87', '', '\x0a086e6f626f64793837100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 88, 4, 'nobody88', '', '\x0a086e6f626f64793838100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 89, 4, 'nobody89', '', '\x0a086e6f626f64793839100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 90, 4, 'nobody90', '', '\x0a086e6f626f64793930100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 91, 4, 'nobody91', '', '\x0a086e6f626f64793931100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 92, 4, 'nobody92', '', '\x0a086e6f626f64793932100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 93, 4, 'nobody93', '', '\x0a086e6f626f64793933100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 94, 4, 'nobody94', '', '\x0a086e6f626f64793934100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 95, 4, 'nobody95', '', '\x0a086e6f626f64793935100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 96, 4, 'nobody96', '', '\x0a086e6f626f64793936100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 97, 4, 'nobody97', '', '\x0a086e6f626f64793937100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 98, 4, 'nobody98', '', '\x0a086e6f626f64793938100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('77187299721307a7', 99, 4, 'nobody99', '', '\x0a086e6f626f64793939100432420801180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e3254080812100a060880c9e9b206120608808bd2bb06180420092a3a4769744875622066696e6473206e6f2073756368206163636f756e742e204974206d61792062652064656c65746564206f722068696464656e2e'),
	('07446567e519d8d0', 0, 0, 'github:id:53', 'github:node:U_kgA1', '\x0a126769746875623a6e6f64653a555f6b6741311a126769746875623a6e6f64653a555f6b674131220d77616974696e672d7468726565'),
	('07446567e519d8d0', 1, 0, 'github:id:52', 'github:node:U_kgA0', '\x0a126769746875623a6e6f64653a555f6b6741301a126769746875623a6e6f64653a555f6b674130220b77616974696e672d74776f'),
	('07446567e519d8d0', 2, 0, 'github:id:51', 'github:node:U_kgAz', '\x0a126769746875623a6e6f64653a555f6b67417a1a126769746875623a6e6f64653a555f6b67417a220b77616974696e672d6f6e65'),
	('61a42468bbb99000', 0, 0, 'waiting-one', '', '\x0a0b77616974696e672d6f6e65'),
	('61a42468bbb99000', 1, 0, 'waiting-two', '', '\x0a0b77616974696e672d74776f'),
	('61a42468bbb99000', 2, 0, 'waiting-three', '', '\x0a0d77616974696e672d7468726565');
INSERT INTO public.job_tasks VALUES
	('77187299721307a7', 100, 0, 0, 0, 1799178406893883, 0, ''),
	('07446567e519d8d0', 0, 0, 0, 0, 1799178408932795, 0, ''),
	('cd968b0ea181c53a', -1, 0, 0, 0, 1799178408965771, 0, ''),
	('61a42468bbb99000', 0, 0, 0, 0, 1799178409038393, 0, '');
INSERT INTO public.jobs VALUES
	('41bbf2ebca11661f', '4b962231af19ac42fe4a7d99b5efb441834ed477c84b498f93d47fce63b12c9d', '127.0.0.1', '75c47bdcfb0f9a56', '', 3, 1799178397557196, 1, 100, '\x0a103431626266326562636131313636316610033004380148045204080110025204080410015204080710015a0908041004220308ff266a0c089d91f5d90610e0c5d88902720c089f91f5d90610a8c6b894017a1a220801020304050607082a0608809c89be0632060880d9acbf06'),
	('77187299721307a7', 'fb514e72a7c7fd5a19d7adfcf3fe96e891bd0e16fd8249d91bcefdc07519e2b7', '127.0.0.1', '75c47bdcfb0f9a56', '', 1, 1799178406887785, 1, 200, '\x0a103737313837323939373231333037613710013067380148645204080410645a09080a1012220308ed266a0c08a691f5d90610a88caaa7037a14220201082a060880c9e9b20632060880ca8cc306'),
	('07446567e519d8d0', 'edb991a27a5ac8d9a43c9812ba81229ada22111c6471cabea209a75a9c86a0b7', '127.0.0.1', '75c47bdcfb0f9a56', '', 1, 1799178408839134, 1, 100, '\x0a1030373434363536376535313964386430100130033801420208035a006a0c08a891f5d90610b0d69090037a3f1a3a0a0777616974696e67c00101c80102d2012841584d4141414141414141414346745970365745576f75467441466e323879625754535a574d386f220103'),
	('cd968b0ea181c53a', 'dd1c132c228d2142197184018227d066ab04cefd4db40fd6d74daa9696d8ce92', '127.0.0.1', '75c47bdcfb0f9a56', '', 1, 1799178408959438, 1, 0, '\x0a106364393638623065613138316335336110016a0c08a891f5d90610b0b9bfc9037a1812136c6f636174696f6e3a57616974696e6768616d220102'),
	('61a42468bbb99000', '5cdc1962d2568235b4a604062e5924a8f339ed9a536dfa11cb31fad54a230fc2', '127.0.0.1', '75c47bdcfb0f9a56', '', 1, 1799178409034367, 1, 100, '\x0a10363161343234363862626239393030301001300338016a0b08a991f5d9061098ccb1107a03220104');
INSERT INTO public.limit_notes VALUES
	('limits-d5acc6188c38', 'd1ca433bacc1bb19', '{"pauses": {}, "work": [[1799178397.528948, 0.022483061000002635, false, 3], [1799178397.4878137, 0.10266131700018377, true, 5], [1799178399.2613559, 0.12740434500005904, true, 4], [1799178399.477865, 0.004597060000151032, false, 1]], "busy": {}}', 1799178460),
	('limits-anonymous', '9868447ff0d7b0e6', '{"pauses": {}, "work": [[1799178396.964688, 0.011083610000014232, false, 2]], "busy": {}}', 1799178457),
	('limits-50c8fd5e90e5', '119e60eab541455e', '{"pauses": {}, "work": [[1799178397.0905602, 0.014456321999887223, true, 1]], "busy": {}}', 1799178458),
	('limits-d5acc6188c38', 'c92888bac6a3123e', '{"pauses": {}, "work": [[1799178408.781348, 0.42693441900019025, true, 10]], "busy": {"limits-d5acc6188c38-1": 1799178410.00832, "limits-d5acc6188c38-2": 1799178410.0114598, "limits-d5acc6188c38-0": 1799178409.7124786, "limits-d5acc6188c38-3": 1799178409.7250834}}', 1799178470);
INSERT INTO public.observations VALUES
	(1, 3, 1, 1, 1, 2, 2, 0, 1799178396944791, 1799178396944791, 1420070400000000, NULL, NULL, NULL, 4, '', '', '', 'public_email', NULL),
	(1, 5, 1, 3, 1, 2, 2, 0, 1799178396960128, 1799178396960128, NULL, NULL, NULL, NULL, 6, '', '', '', '', NULL),
	(7, 8, 2, 1, 1, 2, 1, 0, 1799178397075322, 1799178397075322, 1420070400000000, NULL, NULL, NULL, 9, '', '', '', '', 'former-owner'),
	(7, 10, 2, 2, 1, 2, 1, 0, 1799178397075322, 1799178397075322, NULL, NULL, NULL, NULL, 11, '', '', '', '', 'former-owner'),
	(7, 12, 2, 3, 2, 2, 1, 0, 1799178397075322, 1799178397075322, NULL, NULL, NULL, NULL, 13, '', 'former-owner:read:org,read:user,repo', '50c8fd5e90e5', '', 'former-owner'),
	(7, 14, 2, 4, 1, 2, 1, 0, 1799178397075322, 1799178397075322, NULL, NULL, NULL, NULL, 11, '', '', '', '', 'former-owner'),
	(7, 15, 2, 5, 1, 2, 1, 0, 1799178397075322, 1799178397075322, NULL, NULL, NULL, NULL, 11, '', '', '', '', 'former-owner'),
	(7, 16, 2, 6, 1, 2, 1, 0, 1799178397075322, 1799178397075322, NULL, NULL, NULL, NULL, 11, '', '', '', '', 'former-owner'),
	(7, 17, 2, 7, 1, 2, 1, 0, 1799178397075322, 1799178397075322, NULL, NULL, NULL, NULL, 11, '', '', '', '', 'former-owner'),
	(7, 18, 2, 8, 2, 2, 1, 0, 1799178397075322, 1799178397075322, NULL, 1740787200000000, 1743465600000000, NULL, 19, '', 'former-owner:read:org,read:user,repo', '50c8fd5e90e5', '', 'former-owner'),
	(21, 25, 3, 1, 1, 2, 2, 0, 1799178397266919, 1799178397266919, 1420070400000000, NULL, NULL, NULL, 26, '', '', '', '', NULL),
	(21, 27, 3, 2, 1, 4, 2, 0, 1799178397232914, 1799178397232914, NULL, NULL, NULL, NULL, NULL, '', '', '', '', NULL),
	(21, 28, 3, 3, 1, 4, 2, 0, 1799178397232914, 1799178397232914, NULL, NULL, NULL, NULL, NULL, '', '', '', '', NULL),
	(21, 29, 3, 4, 1, 4, 2, 0, 1799178397232914, 1799178397232914, NULL, NULL, NULL, NULL, NULL, '', '', '', '', NULL),
	(21, 30, 3, 5, 1, 4, 2, 0, 1799178397232914, 1799178397232914, NULL, NULL, NULL, NULL, NULL, '', '', '', '', NULL),
	(21, 31, 3, 6, 1, 4, 2, 0, 1799178397232914, 1799178397232914, NULL, NULL, NULL, NULL, NULL, '', '', '', '', NULL),
	(21, 32, 3, 7, 1, 4, 2, 0, 1799178397232914, 1799178397232914, NULL, NULL, NULL, NULL, NULL, '', '', '', '', NULL),
	(21, 33, 3, 8, 1, 4, 2, 0, 1799178397232914, 1799178397232914, NULL, NULL, NULL, NULL, NULL, '', '', '', '', NULL),
	(1, 34, 3, 1, 1, 2, 1, 0, 1799178397271714, 1799178397271714, 1420070400000000, NULL, NULL, NULL, 35, '', '', '', '', 'owner'),
	(1, 36, 3, 2, 1, 2, 1, 0, 1799178397271714, 1799178397271714, NULL, NULL, NULL, NULL, 37, '', '', '', '', 'owner'),
	(1, 38, 3, 3, 2, 2, 1, 0, 1799178397271714, 1799178397271714, NULL, NULL, NULL, NULL, 39, '', 'owner:read:org,read:user,repo', 'd5acc6188c38', '', 'owner'),
	(1, 40, 3, 4, 1, 2, 1, 0, 1799178397271714, 1799178397271714, NULL, NULL, NULL, NULL, 41, '', '', '', '', 'owner'),
	(1, 42, 3, 5, 1, 2, 1, 0, 1799178397271714, 1799178397271714, NULL, NULL, NULL, NULL, 43, '', '', '', '', 'owner'),
	(1, 44, 3, 6, 1, 2, 1, 0, 1799178397271714, 1799178397271714, NULL, NULL, NULL, NULL, 45, '', '', '', '', 'owner'),
	(1, 46, 3, 7, 1, 2, 1, 0, 1799178397271714, 1799178397271714, NULL, NULL, NULL, NULL, 47, '', '', '', '', 'owner'),
	(1, 48, 3, 8, 2, 2, 1, 0, 1799178397271714, 1799178397271714, NULL, 1740787200000000, 1743465600000000, NULL, 49, '', 'owner:read:org,read:user,repo', 'd5acc6188c38', '', 'owner'),
	(23, 65, 3, 1, 1, 2, 1, 0, 1799178397279216, 1799178397279216, 1420070400000000, NULL, NULL, NULL, 66, '', '', '', '', 'owner'),
	(23, 67, 3, 2, 1, 2, 1, 0, 1799178397279216, 1799178397279216, NULL, NULL, NULL, NULL, 68, '', '', '', '', 'owner'),
	(23, 69, 3, 3, 2, 2, 1, 0, 1799178397279216, 1799178397279216, NULL, NULL, NULL, NULL, 68, '', 'owner:read:org,read:user,repo', 'd5acc6188c38', '', 'owner'),
	(23, 70, 3, 4, 1, 2, 1, 0, 1799178397279216, 1799178397279216, NULL, NULL, NULL, NULL, 68, '', '', '', '', 'owner'),
	(23, 71, 3, 5, 1, 2, 1, 0, 1799178397279216, 1799178397279216, NULL, NULL, NULL, NULL, 68, '', '', '', '', 'owner'),
	(23, 72, 3, 6, 1, 2, 1, 0, 1799178397279216, 1799178397279216, NULL, NULL, NULL, NULL, 68, '', '', '', '', 'owner'),
	(23, 73, 3, 7, 1, 2, 1, 0, 1799178397279216, 1799178397279216, NULL, NULL, NULL, NULL, 68, '', '', '', '', 'owner'),
	(23, 74, 3, 8, 2, 2, 1, 0, 1799178397279216, 1799178397279216, NULL, 1740787200000000, 1743465600000000, NULL, 75, '', 'owner:read:org,read:user,repo', 'd5acc6188c38', '', 'owner'),
	(2, 76, 3, 1, 1, 2, 2, 0, 1799178397346132, 1799178397346132, 1420070400000000, NULL, NULL, NULL, 77, '', '', '', '', 'owner'),
	(2, 78, 3, 2, 1, 4, 2, 0, 1799178397232914, 1799178397232914, NULL, NULL, NULL, NULL, NULL, '', '', '', '', 'owner'),
	(2, 79, 3, 3, 1, 4, 2, 0, 1799178397232914, 1799178397232914, NULL, NULL, NULL, NULL, NULL, '', '', '', '', 'owner'),
	(2, 80, 3, 4, 1, 2, 1, 0, 1799178397279216, 1799178397279216, NULL, NULL, NULL, NULL, 81, '', '', '', '', 'owner'),
	(2, 82, 3, 5, 1, 2, 1, 0, 1799178397279216, 1799178397279216, NULL, NULL, NULL, NULL, 83, '', '', '', '', 'owner'),
	(2, 84, 3, 6, 1, 4, 2, 0, 1799178397232914, 1799178397232914, NULL, NULL, NULL, NULL, NULL, '', '', '', '', 'owner'),
	(2, 85, 3, 7, 1, 4, 2, 0, 1799178397232914, 1799178397232914, NULL, NULL, NULL, NULL, NULL, '', '', '', '', 'owner'),
	(2, 86, 3, 8, 1, 4, 2, 0, 1799178397232914, 1799178397232914, NULL, NULL, NULL, NULL, NULL, '', '', '', '', 'owner'),
	(1, 87, 4, 8, 2, 2, 1, 0, 1799178397478032, 1799178397478032, NULL, 1740787200000000, 1743465600000000, 2, 88, '', 'owner:read:org,read:user,repo', 'd5acc6188c38', '', 'owner'),
	(1, 92, 6, 1, 1, 2, 1, 0, 1799178399079327, 1799178399079327, 1799178398000000, NULL, NULL, NULL, 93, '', '', '', '', 'owner'),
	(1, 94, 6, 2, 1, 2, 1, 0, 1799178399079327, 1799178399079327, NULL, NULL, NULL, NULL, 95, '', '', '', '', 'owner'),
	(1, 96, 6, 3, 2, 2, 1, 0, 1799178399079327, 1799178399079327, NULL, NULL, NULL, NULL, 39, '', 'owner:read:org,read:user,repo', 'd5acc6188c38', '', 'owner'),
	(1, 97, 6, 4, 1, 2, 1, 0, 1799178399079327, 1799178399079327, NULL, NULL, NULL, NULL, 98, '', '', '', '', 'owner'),
	(1, 99, 6, 5, 1, 2, 1, 0, 1799178399079327, 1799178399079327, NULL, NULL, NULL, NULL, 100, '', '', '', '', 'owner'),
	(1, 101, 6, 6, 1, 2, 1, 0, 1799178399079327, 1799178399079327, NULL, NULL, NULL, NULL, 45, '', '', '', '', 'owner'),
	(1, 102, 6, 7, 1, 2, 1, 0, 1799178399079327, 1799178399079327, NULL, NULL, NULL, NULL, 47, '', '', '', '', 'owner'),
	(1, 103, 6, 8, 2, 2, 1, 0, 1799178399079327, 1799178399079327, NULL, 1740787200000000, 1743465600000000, NULL, 104, '', 'owner:read:org,read:user,repo', 'd5acc6188c38', '', 'owner'),
	(91, 114, 6, 1, 1, 2, 1, 0, 1799178399079327, 1799178399079327, 1420070400000000, NULL, NULL, NULL, 115, '', '', '', '', 'owner'),
	(91, 116, 6, 2, 1, 2, 1, 0, 1799178399079327, 1799178399079327, NULL, NULL, NULL, NULL, 117, '', '', '', '', 'owner'),
	(91, 118, 6, 3, 2, 2, 1, 0, 1799178399079327, 1799178399079327, NULL, NULL, NULL, NULL, 117, '', 'owner:read:org,read:user,repo', 'd5acc6188c38', '', 'owner'),
	(91, 119, 6, 4, 1, 2, 1, 0, 1799178399079327, 1799178399079327, NULL, NULL, NULL, NULL, 117, '', '', '', '', 'owner'),
	(91, 120, 6, 5, 1, 2, 1, 0, 1799178399079327, 1799178399079327, NULL, NULL, NULL, NULL, 117, '', '', '', '', 'owner'),
	(91, 121, 6, 6, 1, 2, 1, 0, 1799178399079327, 1799178399079327, NULL, NULL, NULL, NULL, 117, '', '', '', '', 'owner'),
	(91, 122, 6, 7, 1, 2, 1, 0, 1799178399079327, 1799178399079327, NULL, NULL, NULL, NULL, 117, '', '', '', '', 'owner'),
	(91, 123, 6, 8, 2, 2, 1, 0, 1799178399079327, 1799178399079327, NULL, 1740787200000000, 1743465600000000, NULL, 124, '', 'owner:read:org,read:user,repo', 'd5acc6188c38', '', 'owner'),
	(23, 125, 6, 1, 1, 1, 1, 9, 1799178399063077, 1799178399063077, NULL, NULL, NULL, NULL, NULL, 'GitHub finds no such account. It may be deleted or hidden.', '', '', '', 'owner'),
	(23, 126, 6, 2, 1, 1, 1, 9, 1799178399063077, 1799178399063077, NULL, NULL, NULL, NULL, NULL, 'GitHub finds no such account. It may be deleted or hidden.', '', '', '', 'owner'),
	(23, 127, 6, 3, 2, 1, 1, 9, 1799178399063077, 1799178399063077, NULL, NULL, NULL, NULL, NULL, 'GitHub finds no such account. It may be deleted or hidden.', 'owner:read:org,read:user,repo', 'd5acc6188c38', '', 'owner'),
	(23, 128, 6, 4, 1, 1, 1, 9, 1799178399063077, 1799178399063077, NULL, NULL, NULL, NULL, NULL, 'GitHub finds no such account. It may be deleted or hidden.', '', '', '', 'owner'),
	(23, 129, 6, 5, 1, 1, 1, 9, 1799178399063077, 1799178399063077, NULL, NULL, NULL, NULL, NULL, 'GitHub finds no such account. It may be deleted or hidden.', '', '', '', 'owner'),
	(23, 130, 6, 6, 1, 1, 1, 9, 1799178399063077, 1799178399063077, NULL, NULL, NULL, NULL, NULL, 'GitHub finds no such account. It may be deleted or hidden.', '', '', '', 'owner'),
	(23, 131, 6, 7, 1, 1, 1, 9, 1799178399063077, 1799178399063077, NULL, NULL, NULL, NULL, NULL, 'GitHub finds no such account. It may be deleted or hidden.', '', '', '', 'owner'),
	(23, 132, 6, 8, 2, 1, 1, 9, 1799178399063077, 1799178399063077, NULL, 1740787200000000, 1743465600000000, NULL, NULL, 'GitHub finds no such account. It may be deleted or hidden.', 'owner:read:org,read:user,repo', 'd5acc6188c38', '', 'owner');
INSERT INTO public.payloads VALUES
	(4, 1, '\xf8ccf3c91498f0a02729ce808b43e521', '\x789c8550d14e032110fc9586e7b340ab36921853bf415f8c09d93be8dd460ec801ad8df1df5deeac3e36f032bbb3b3b3f3c5d030b5950df3c1585d017bd51ffdfec01ae6428f9e0a6080503e475bbbc94e84e00819265d2647b521e79814e73de6a1b46bfb096374962f9cc40bdfcaa7e3e32d8dfdf3892e37bbb5a027d5f67e27252f249df8b26dc8a3bba23ef3ea8c3ea23de95f7fb1b40e3bea24cc568319eb090770c9d28d3056cadec0eabd08d13d2c5244eec218c19f99f2c5b986b5743a11e70c3ac818fca56347407701034e165a1250792aa4df62a0a9e782cea495f5949e4d35b913e64c36abd7c5c232be58d5938d213125ff0a3da64c05d1b043702e9c2815a6761784be9f7b1dedced668c8b47323e4dd8d90f45f8450f37fabe9447385f3fd03c1b2a5b0'),
	(6, 1, '\x9182172d2207ab645f424efb891b2d17', '\x789c458dcd0ac2301084df65cfa16baa580888f804bd7929254413d2604c427e8a20bebb2b3dc89c6698f9669adee034889e3308511bf93330ca87bd5c81818fd6050a6c735e9357abaa2acb963d854bada90844ebead26e9d79a967f206b74ec1863d3fafa703cdb429f7ec52759160a179cfe08f2002ef876e47e2627f1c38c7986dc1edf333cf5f233a34cf'),
	(9, 7, '\x1823d04aa757be51769cb1faba9c37ce', '\x789c858f414fc3300c85ff8bcf85761d5c2a2134b8c09d5db854ceea65d6d2244adc9569da7fc7dd54894325241ffcf2dee7d817685b3947f2d81334b0cd94a000eea6be3dda8d55d5a1a0c14c9ffabaae0b70c1b2d7800946dd3be907e70a301ce67617fa88fe3c4b1776281c26ec8d9253be80914c66a16d72738a7a6415a0a68c2c42695ae8ef0f78d265d20d818348cc4d595a96c3601ee907fbe8a8bc47723994ebfaf5f4f234dd933f38111aa773f6e832e97eaa85ba8de8a0ba5a3d3f542badafaa6a6ef5add410bbff22fbe05c182965682e2041d0bd87c12b505d6793bd5d3213c5a0d787c4b4085bceb2605c7f01c3d38de5'),
	(11, 7, '\x8a25f492351e85e9b130ade8e94bf99f', '\x789c0dc8ab0ac0300c05d07fb9ba623ab66a66cc978a42d34d8464f40183d27fdf8e3c61a25b4fe26d68076d0e4fba78d762a0893bb583df7efe052a491a3bb0663f6ab30ad221b21cd4323750882b7e53801bcd'),
	(13, 7, '\x72fbc880a2235270a4c2144101af7b4e', '\x789c0dccb10ac2301446e177f9e72c3a063a48a70eadbab8942257721b8321579a1b1042deddac1f87b356a828c5514a52d893c1973c4f6917d88a37e5857f7aeb04bb53cc6cc0c98de5c872c062be0f039a4112c71976ad08aef3f5f9f197070c1c29bd28f3d4f5dcdf517c483df0254487b6b5ed0fcddc2a18'),
	(19, 7, '\x34ee21079b7cc77ab292498cff7243ab', '\x789ced985d6fda301486ff8b771b96d8b45b17a917c0360da9e323a29bb40a21434cb06ae2cc714a29e2bfcf4e221a20996866a649abc44538e7f83db6f3247a9dbb0d980bbe042e400eba6c38cd86038105242f449a3a12e180c4c0bddba89cc4acc3974b2a3b3c94824e134979a8928e9525bb719c908adc2061cc233f1312578d2e5478e48192d5411dcceb3c12f1984a2ed61542bb024ae2ef542e7665c4cfa69fd50ad548d0591a2de8747812cab4605608773023a18f0570771b7138b91521f7d94e15077ec4eb2ce863490eb77baf4369df1bf240981ad6ebf73e81ed786b9da88e6aa85bc7324d33321766642ecdc8bc3323f3be5c0696cb7ceedf7aa32f93e16dcb1b756fca15afce8ac40723cb868e19993af897c898e11c9ae11c9ae11cd6e1fc640ea019fc6105fe2f95a9c37c898c19b89119b89119b8511db84fe60099611e99611e9979b7233370233370233370a33a709fcc41d30cf3cd7a7e464d53e58f3c657bfdecf2d4a4c716a025de7293bad36e38e7fa7a81e31e7994031502ee1cb398584079b64e2262ae7c5ba8eca56a16723ff5b3ba7154e9490d2a977ad917e983afc3eb6b50e8b0017c364b84207e4bee399211745c47ff7e00bd63decee1ee648f26a6fb53950703cf9bdcafdaec6938d00f5122f46d5a4819c5ae6d07ca4627d3b7e4112f2346ec20a1ccb725e7ccd6823674e0d51b7d253269914a37741868a3fd7c2bf366aa55d0662aa728c2531c93ae8aaa72b546bcd45869ed740d03411f52d2f205f0554852173e99c87544f2f2be0870489fb0de5e3d4cf7e8ab1ead6fea1fe3010d55209d35d86ef7ef4f61038aeb9f09a2dafe6683b729bba2ea30f26704658fefde090d65af93c2092d8ffc3b27b4a303d8b94f68fff14ba144ffefb17871f4b5208fbcb2f8cae299591cff026ba25f6f'),
	(26, 21, '\x1efc1476c16eaa739c9087b7ea7230c4', '\x789c8550c14ec3300cfd9748bb8db5dd28932a21c4c49dcb4e2014a5add71adc266adc9509f1ef382d1de3028a0f79ceb3dfcbfb5058aa6c932e556b4bd001a8dde35ebf55f7af6aa9c856d84aab0672d03de7965fa4cb270781675980391a369dee3b0a3c66e7b328aa90eb3e5fc1bb691c4134717cd4479bf4ee787b2d633f7ca127ebed2a9693649b9b6d9244bd07614fa28b7427b28bf441866a6ee86fa5df46c31e7d4418f4b765d7e78485bc7864d0a66cc2ef0e863c4800a6114adb132d55611b67dad30c73c941a6c7400ac368dbf9051a8334831a3b30399db7e468e72b0fc82c6682a34ba1c990eec059afb2f8dca8d0f3d43858223b481e1708db6a4485e83194dab0b85bc7497a152752fb38cec67a0a19b8f21fcee717d035a854'),
	(35, 1, '\x2bcb60c9f1bf744388eaf8530443da2a', '\x789c858f414fc3300c85ffca94f3a02903212a2154b8c09d5d1052e5365e67912655e2ac4c53ff3bee4a2fec80e443ecef3de7f9a4aa8a8f3d3ae850156a1b31a8b52233bdabafb6dc496780a186886f32dde46b657d4b4e046040e8afb334b0fa4c5a370fdfd0f51685d4e4053c27b226aed08909a38c1bdff5e08eaa70c9da695b034cde2dfd807524c66db0cb043b206994787920660c53ccf9df5901078918ce16b567ee6391652df13ed5d738c7c96649cc52b6c99f0e8fb7d395f19502422d610b0e09259ab48ca664d973a3f3bb2b9d4bbd6b5d9ceb434ca937ff4976de5a3f6088aa3829f60cf6c5272786fb7181e4dabf500b0cd87b39de07c20b732ebca5c817408fe30f39a294a5'),
	(37, 1, '\x0c5baac9d9e17e444490137999029d87', '\x789c15c9b10ac3201446e177f96769e82a6492503234b45943860bde3405aba2d71210dfbde978beb35448107226142fd05785482f1efd16a02b76ca131ff238097a23975981bd3525e590a0717ff63d9a820f9633f4521153f8be2dffe76d988679345028c99dbd8bc4acbb8e2c5df8a04f748cb6b6f50766e32bdd'),
	(39, 1, '\x65ea684e05cd66aa6c75a961b9ddb2b5', '\x789c5dcbbd0ac3201486e17bf966973a0a194aa60cfd99da2184728a46a5a225472120de7bdd5ababe3cef5c9153a630a612339414789335535c135485233e9b3d5f7b825a29b01130518f65e3b441e16487014d20266d186aaef0bae7cbe3658f370868caf4243653aff2201092f5b1035b7cd07dfcf5f77f2fbfde1576684b5b3ed69d38a9'),
	(41, 1, '\x863c52229702508467590a3d3331bd5e', '\x789c5d8f4d6bc3300c86ff8bce6659d79ba187ad87d1c34619f4544a501a2531736d63c95b4bc87f9fb24fd6e3fb20bd1ffb11240afa752c41c0de1948d8d3267411ec0803f2339d65ab086c879ec90085765d32c70c169efad50a260321b6c460f723d4b55c12053ce903bc508aec24e60b1870ed4cead7fe21a86a51b041a68dd2c5ed522dbe5e28f42ed07ccedbecde50fe82e37ba03cb7fa97b16385dfee3b75bfef54f9a82e0ab0c5abace5629acc95c5a36381df06218a6e3150b257358824b655d53b194a7343673c254f2a59aa9f4bdd7ecc2e898b9a198af79fed4be3dd11ace442d3613a7c00f094795f'),
	(43, 1, '\xb98c0f4128a4b29e124b3435f11d59cc', '\x789c5d90416bc3300c85ff8bce1e242bbd187ac80a83c236bab15e564ad06225314ded203bddba90ff3ea5091d0c74d1c7f3d37bdef7107dc466ed3b1741a70a5aac68e34a0fba871ac30b7dc7ad20d0253681149033eb8e8367d0f0fcba5ac1a0c0794301f4be076b04bfe5c7eac1810283113f31d046689a2c44882771128fca3a12810d5bb6678c7ff6fecb118fb7f33c5e5a9a1fec824035b9efc43d2b656bbcb8084083ff6e2d520925910ab66db45e44ae6b1ae9c6f6847c79425775d74e130e11b9c21fe2f917960a4acfc7794bc6988fb2df32da907151db33991b2a98a485c9440ff749babc4b5299f724d1d7f990806d17ea49315e1d0ec3e117eca27d12'),
	(45, 1, '\x5d3b53ec6241a6309cdd6d54ee934ce0', '\x789c454f5d6bc23014fd2ff7b98374b097800f9d3010e67463ec6122e5ae49d3604cca4de2a6d2ffbedb2a0af7e59c9c9c8fcd195248e8e621fb04b22ca047a317be0d20cfd0617cd37f69cd14c8165dd40568afe699622090b07c9fcd6028c007a523c8cd19ac62faa3de99670705284cf883512f982d059b7bdcb3134786f1d9c635d903a6bb79f8f59ac6e4ba4ec75e5fe52b32e8ed09930d7efc3666ac38a3fa62e482b19e0993ad536319aed290ed27b1f4d939de44768f747c456ff2b4e542c784ec7cd2745d2f0a6803edeec8c617c6b7763656d474f6a0d58d6a48737f55b11e1e45f9f4204abe4f21e474df5cb0cfb1bb28c6d4613b6cff01e8bc7b90'),
	(47, 1, '\x8a25f492351e85e9b130ade8e94bf99f', '\x789c0dc8ab0ac0300c05d07fb9ba623ab66a66cc978a42d34d8464f40183d27fdf8e3c61a25b4fe26d68076d0e4fba78d762a0893bb583df7efe052a491a3bb0663f6ab30ad221b21cd4323750882b7e53801bcd'),
	(49, 1, '\x4c045256aaea5a9132d7379611e2dfba', '\x789ced985d6fda301486ff8bafd3c5764adb21f5a2a59d8ad401cd60955621e412035143cc6c074a2bfefbec846609247ccd5c4c6ad58b72ecbce7f8cd93704e9fdec180b331a8020c71e5043a2710010b489689383a3221432a40f5e95dad4912d4d878eccb1a0b25f79f23e9b3502d3a56b2581722a22b6b68b9d68a82c0a5bf232a56af2ed8e1d2a94f672bfbe0729f4b274cf892f1f9b60d3e158fbe1ca5dba897949f24e52a11f7fb7134a35363512841155ba09f09d74840438f70504d8dc8e53eb7c08cd297c4a9ec8537649e043d22e9aaddb90c495e271fbda7531aa8cbbe353b6efbaef7d0b972dbf5fb5bb0e82eac1d13e1e244b03851a3d950ead6ba8c6346e6d48c4ca5580615cbfcb8ad351b3719f70a14cf8c2b9e9b39eac50132bbd3f1b5581d17abb7efeaeee6532368e4d4a8e4f1d857c60cfcc80cfcc80cfca8047e3344a0920761df22cdd08f0ea1bf40a604f33d65b019b8b119b8f12170efcc0136c33c36c33c3e84f902193370633370633370e343e0de9903c70cf3ce21cc7775996a7dade7bc9effed02e3a279e6e33bf03d25e1f65e86d7a1caaa2a21cf44d0ba8a22a81aac908c7569341cfa21551b7cd1e2fe34ae774002412dc066218d7bbd5e4fce2774794147a8a095a87794fad5407d0a98525101e291955c0e5a2cf2a7135a5277d4f570c0f4df23221af455b65428cdadfacc5ac40553f9c1f787cb4be5260899b7ecc259bf1f714ebd2b996b26dbf0a20aa1fafd159fc74d7bdb54f6c3c5a4cb54c62eba7ae77ac77e9c0acfda086ea9302e26bd7df5decbec7afcf6d0d22f90886b2846524e44d5b687aaa98f9ebfd057329e04d41e4562644f4914483b96103682f1b7581914e33528700a45ac936742f2a81489261f92d07f23dabb0f349a1a8dc70c1aba40b0503f9ae649e920741ce32bdb8dcf94941ad572b5ff81f2dfd9e6ff30f203cf968c05b656d2ee5736b81facb98f52f7b5c81e0f64a9fb3f33eec7e515d95f3865ee7513422596b9055a9f974da7ff269cbcaf73233b4ebe3f3223fb32b2cbc80e378cec70ebc85eb0e3f8233bdc36b24303efb3823b6ae881ddacfc9fb378baf6efa365e493c54f168fcc62f70fde7d0bd8'),
	(66, 23, '\x710d60ed6f69bb57a32ed0a7fac691a9', '\x789c854f3d6bc3400cfd2f37bbb5d3b88ba194d0a5dd9ba58b9163e5222a9f8e3b396e08f9ef95130c1d02050d7a7a1f3c9d5ddbea296280015de3b619932b1cf5f3de7efb0d19ea41a1838c1f765dd78563f1144ce025a0d1376b18990bd7912ceb4e8608e1b440961d284958f0845d26c56de2e58203900167913a912aa6b9cddf74385a9374b5b8836acc4d597ad2c3d83de20f0c91b1bc49723996ebfaf5f852cfcfe4774a081d5bce1e38a37533acd86fd4829eaad5f343b5b2f9acaae63a5fe61a63ff9f642fcc3261caae393b15057e933198a1ba2c24057f8f4c18c5be974478d7ec29eb1de2f20bd7268d7c'),
	(68, 23, '\x8a25f492351e85e9b130ade8e94bf99f', '\x789c0dc8ab0ac0300c05d07fb9ba623ab66a66cc978a42d34d8464f40183d27fdf8e3c61a25b4fe26d68076d0e4fba78d762a0893bb583df7efe052a491a3bb0663f6ab30ad221b21cd4323750882b7e53801bcd'),
	(75, 23, '\x9b3b91a41e8b956f1143618e2fa4feda', '\x789ced973f6fc23010c5bf8be720c50ef44fc6a61d902a8a583a2006971cc56a88a9ed4011e2bbd724880648d4c81cea50b6e8ddf9ddc9fa297a1eaec944c9190909f359a7e5072d9f128f18595282ad32e7efa049385cdb9ae1492467336122991a25de3223646a8bbe5714bb5a675053eb67493280cf0c74dde952c700160296357d03984b2d8c54abdf1a04e85761a6fb36888bf58b5e65072931ced5924f24b3d4e40de3921cf104d2982b12ee2fe278f612e0a3b8a9f2c147be2ac4981b38beee830995739f6101893dd67be93d91cd68e33574670eeedea94d8063d3c6b1e9e0d8dce0d8dce2d8dc5d94837b9425a98f63e3c27c850d0edc14076e8a03377581bb31071487798ac33c7561bec206076e860337c3819bb9c0dd980386c33cc3619ee1fcd0190edc0c076e8603377381bb3107010ef3815b88b16bdafa49907c58fd443bbbf4c823a22250aef348da4d2772fb3de5ba075fa66f25124e78a2c12336a84599d2d286b5d4664a3b2c95711e62b783e7b54114d1b932c09eebafea82ef79c6053507af0156505c7a0dec947ffc1ab8b2f8372cb64f5ea63be5cae295c50bb338fa06c0f4dd70'),
	(77, 2, '\xa620dddf94a3031682072bddc82f2314', '\x789c85504d4fc3300cfd2f3997b5291f932a21c42fe082387089dc364badb949d4381b03f1df71b775ec048a0f79f6b3fd9ebf14f6aaa975a17ce8ad99817a315bf7fca60a45c1a19784cb48bd603e443bd727071e3f813178c9c20e1826932792dac01c5353960e79c8edca7ec018c996274e2a7359eba7dde39db4fdf285aeebf5aa92a79bdb87b5d6654e56d8cbde8147fa7bfec29cfbcc0eedde9cb5c6dc12765249c8d6403fce863640c98a631885e23351a1ba3046f08705b6625dba8f37e84e46cf153b02d202069c2cb47499d26258bebc476611332bba5e741264261b43528dbe241c26964455a84d200a7bf17f85d0bb23ea641fdbde008bbabad2f737959678adaae618eff30d62ff0fe7fb07b00ba3b7'),
	(81, 2, '\x8a25f492351e85e9b130ade8e94bf99f', '\x789c0dc8ab0ac0300c05d07fb9ba623ab66a66cc978a42d34d8464f40183d27fdf8e3c61a25b4fe26d68076d0e4fba78d762a0893bb583df7efe052a491a3bb0663f6ab30ad221b21cd4323750882b7e53801bcd'),
	(83, 2, '\x5d3b53ec6241a6309cdd6d54ee934ce0', '\x789c454f5d6bc23014fd2ff7b98374b097800f9d3010e67463ec6122e5ae49d3604cca4de2a6d2ffbedb2a0af7e59c9c9c8fcd195248e8e621fb04b22ca047a317be0d20cfd0617cd37f69cd14c8165dd40568afe699622090b07c9fcd6028c007a523c8cd19ac62faa3de99670705284cf883512f982d059b7bdcb3134786f1d9c635d903a6bb79f8f59ac6e4ba4ec75e5fe52b32e8ed09930d7efc3666ac38a3fa62e482b19e0993ad536319aed290ed27b1f4d939de44768f747c456ff2b4e542c784ec7cd2745d2f0a6803edeec8c617c6b7763656d474f6a0d58d6a48737f55b11e1e45f9f4204abe4f21e474df5cb0cfb1bb28c6d4613b6cff01e8bc7b90'),
	(88, 1, '\x092394f012786b003b8b9431497a5a1c', '\x789ced975d6fda301486ff8bafd32536ed3e22f502d8a621757c447493562164881bac9a98390e9422fefb8e13c402848da546eaa4222ee0f8f83d27f663e5f5dd0add2b39453e221eb9baf06a171e460ed2b210a999c88c462c41fedd0ac634154d399d72dd94b1567c946a2e6318f49c7cb09524293b32d64d8508d8cf9425fbb3f16146c0e69c2d8e28056c2613aea55afe2d81b3e43bd7936d1a0bf3f6f35c0585141f67d1824e53a6b1ce12c68570930a168754217fbb10fb0fb160ec215fa9e2c48f74990743aad9fe72ef5428ad7bc3e64cc0b476a7fd09ad076be744755241dd3994a9d991b9b42373552e83cb653e776e83fe9761efb61ef45b37e58a6fed34f6ce8eccfbb322f1c14a93d8b3235305ff12193b9c633b9c633b9ce3239cdbe100db611edb611e5761be44c60edcc40edcc40edca40adc277340ec304fec304faa305f2263076e62076e62076e5205ee9339a8d961be56cdcf409b307ee0291bcbdf2e0f9a1e38889778cb55e64e5bf1bd34bf273469b347dd8510f2efa9489883c0b335539548f06d31d84b2816cb30f3b3a6f0eca827fd2765f4b5777d8d0ada2b24c7e3542916d6f58e7fe963cff7ccf707324f146c1de856b6d092a9cc61047583e1c3a2219e7a5d73645365d66fa2f52cf15d37027f9b8edeb0473a9d09e6462917a1aba514ae5172b197bd4c54613137a2a01935048cc13ed2114d580ba2900e4f41a766638d48d66557f179b6d79b16e52266990f1e0ef572c636e91d15d1983f51b380669aa9d1811af56ff04fc888c710c8da436bf8ec2d7fa9e17feef6aa631785e709e7476be7f644f2a35eb83d6d22e7bf3d9564bc8cdbd30b3eb07f56fecf59bc3cb8c96f22af2cbeb278661607bf007ad53fcd'),
	(93, 1, '\x65bdf94ee2e5dc1a8a3640cebb3f177d', '\x789c6550c16ec2300cfd1594335b530a1b449a26b6cb7687cb3409a5ad29d6d2a44a1c3a84f8f7397495a621f990e7f79efd9cb3d8ede8d481d52d0825b601bc980aacd37bf7d5acf78c6a4dbad401deb95be453615c839605958b96200496fcdad7b59e7c4629abd5b76e3b03cc94e898788968ea3001cb4e4886cab59db627a16c34268dac34a1b323eea10c48b0f566ec40ab9181602ff548043e651df60e0a7de49cfe6a1107a22ea82c6b900eb1bc87214e36484216b3227f3e3ecdd3a9e10d3de892c32af211381a43827a4d3c6726f3c59dccb93652aa6b7db02976f51fc9ecf12a596cf2959a3fa86299247b678cebc107a1ce821c69f39abe4ba8e56524d136ff49c9a487cef1f1ce23dc9873e61b0c7443c8cbe5073c6f971a'),
	(95, 1, '\xe91ced31dc76e28067994a74dc0e2d58', '\x789c8dce310b83301404e0ff7273a8d031e014a438544a577178344f2da449c88b2204ff7b75eadaf1eef8e0fa821c323913169fa1af0a91266efd18a00b66928eb7fc382ae8919cb0027b6b96242141e33ed53576051f2c0b745f105358df96cff1d674cdb3355058923bf29c73145d5564e9c21b7da2e3c3fe455ee73b16f9b9611fbe04223edc'),
	(98, 1, '\x491d3e7e7cc3e8d24ccd33681d9a1148', '\x789c5d904b6bc3400c84ff8bcea66e9adb420e6d0e25879650c82904b3b6657be966b5acb47960fcdf2bf749739c0fcd8ca4fd084262fd9a7210300f0544dbe32674046684c1f22b5e64ab084c673d630118da754e4c090cbcf4ab154c05046a91c1ec47a82ab9460cf6a80678c348ec84d2150a70ed4caaf7fe29a86aadd8da326e942eee971af165c1d0bb80f3386f933b59f92ba673c0346ff5af63c70abfd3779afed8a9f2a4290a9af92a64be295c2ea6a9b8c979762cf0bb4620b5a9ccc9ab1a44229bb2ec9d0cb9bec38b3d468f2a59ca9f497d40935c14475a1cb2f79f27e4dabb068ca48cd3613a7c00a4797bad'),
	(100, 1, '\x6ff6943d41c6309bb555e4b0d511766b', '\x789c5d90416bc3300c85ff8bce1e382bbd187ac80a83c236bab15e564ad01225314ded203bddba90ff3ea5091d0c74d1c7f3d37bdef7107dc466ed3b17c1240a5aac68e34a0fa6871ac30b7dc7ad203025368114902bd61d07cf60e0f975b5824181f3050530fb1e6c21f82d3b560f0e141418f113036d84267a21423c89937854d691086cd8b23d63fcb3f75f8e78bc9d65f1d2d2fc601704aac97d27ee69295be3c545403e66a710fe1d5c24924c72e56cdb68bd285dd7345290ed09f9f284aeeaaec5261c2272853fc4f3572c15949e8ff3a6c7ac8fb2df82da90725edb3315379433499522153ddceb6479a7139977adcd753e2460db857a528c5787c370f805db8d7f60'),
	(104, 1, '\x11af0f07f1e6318c5a9331540b8b0ec3', '\x789ced985d6fda301486ff4baed3c5764ad721f5a2a59dcad4f191c12aad42c80513a28698d90e142afefbec84a681247c64ee45a5222ee0d8797dfcfa7172e2871763c4e8c4a81a08a0ca09b04f00344c43d054c4569129760937aa0f2fb24d60bf4627134fd4682098f7180a8f06b2d136e3c63ae721d96a43ebb656e8fb0ef91b12be7d35ccf670c8cc23f3ad7e60ddcf2153ca3d41d9625f078ff07b4f8c936e6418a71f0fcae440cc1b44d1944e8d868188f21ea4c235ec93608899514d8cd818fbdc34e6843cc54ea52fbcc68b3838c4826cdbbd31423caebd19bd2333e2cbcbbe37bb4ee7b6dfee5e3a9dfadd8db1eaadcc030742f90381fc811acd865437b332b61e99533d32957c19982ff3eba6d66c5ca7dccb513cd3aef855cf54cf4bc81c4ec7b77c7594afdeb9ad3bbb670d819659c382ed71ac8c1ef8a11ef8a11ef86101fc7a8880051be1d824f5d00fcbd09f235380f99132a800eef23709a487735486f38391407af0477af04765f0cf91d1c339d2c339d2c3392ac3f9c11cd87aeeed7619e67b2a4dd99e293faf166f056194344bfd7d31bca19470fa4fee5520479599e047cc495d462190b55680272a3512b85e4064078fb798378bf21d619f13d3a0f38044655fbf2f1653b2bea0cb65d08cd5bb52fd7224fff954aac8c040cd8770be35a00d57abcd2972a5ab2aec7a30a2eaf718f30679162d194a129075672d649cca248c9fed8b0b69a911d0e1ba2aa78341c818195e8a8de2b203ceab00c8ef9f68524e52eb26b2af56c655a77477d5533db315fc9119ba876578d681604f865132c91ad6fb4ff3abc9b2dd527791902932c6424c79d5b25c59e4878f5fc8339e4c7d628d433eb66638f4851549700b82e8a95644c62443064ac8887436c1102c2ce4a2c95c1c784bacbc7be5a3a9f8b84ff1a1123456f26316b883402977fc65bbfd639f3b6ee8f9434b50eabfb963db3bdcf133eec0c41d2573c4ae2974e777ca9d28c1c81eb5e3a785ef8defb3732afb9d4fa59438d572d60bd0b28f5800a5a4e0ac7c04fb735fca8f5a84408aa59640e9b3a297f9ff138e9f691b271c287ec6a64e38d691434e38c08e130eb0f78423a7c7fb9f70807d271c40c3ed3e6745356dd8ddca1f9cc5d3cc69db3af2c9e2278befcc62ef1fe7c16f17'),
	(115, 91, '\xe46967bf588317e43ca6fc4c67f64723', '\x789c858f4d4fc3300c86ff0aca79d016954b25842a2e70865db854ceea6516691225ceca34edbfe3b6f45609c907dbeffbf8e3aaba8e2f011d0ca81ab54f18d54e513fe5ddb76983543d306848f82eddbada29eb0d393168af45fd23dbbb0f8ee0cccc6bf2d292e4e08700eea21a97ad9dc8033079b7d623ea448cfb68d70e0e4076617924668cd349cb8ec501673927ce883a3187d41485213e65fd803f30048bc56249452eeaeae5fc5c4f1fa5378a08daca9c23d884729bd48c7dcb32e8b1ac9eeecb4ae2b32c9b39be84caa1ffcf72f4d6fa116352cd55b167b0af3e3b01cadb2a92335b62c4e0e57b1f09376143893784db2fb9708dc2'),
	(117, 91, '\x8a25f492351e85e9b130ade8e94bf99f', '\x789c0dc8ab0ac0300c05d07fb9ba623ab66a66cc978a42d34d8464f40183d27fdf8e3c61a25b4fe26d68076d0e4fba78d762a0893bb583df7efe052a491a3bb0663f6ab30ad221b21cd4323750882b7e53801bcd'),
	(124, 91, '\x9b3b91a41e8b956f1143618e2fa4feda', '\x789ced973f6fc23010c5bf8be720c50ef44fc6a61d902a8a583a2006971cc56a88a9ed4011e2bbd724880648d4c81cea50b6e8ddf9ddc9fa297a1eaec944c9190909f359a7e5072d9f128f18595282ad32e7efa049385cdb9ae1492467336122991a25de3223646a8bbe5714bb5a675053eb67493280cf0c74dde952c700160296357d03984b2d8c54abdf1a04e85761a6fb36888bf58b5e65072931ced5924f24b3d4e40de3921cf104d2982b12ee2fe278f612e0a3b8a9f2c147be2ac4981b38beee830995739f6101893dd67be93d91cd68e33574670eeedea94d8063d3c6b1e9e0d8dce0d8dce2d8dc5d94837b9425a98f63e3c27c850d0edc14076e8a03377581bb31071487798ac33c7561bec206076e860337c3819bb9c0dd980386c33cc3619ee1fcd0190edc0c076e8603377381bb3107010ef3815b88b16bdafa49907c58fd443bbbf4c823a22250aef348da4d2772fb3de5ba075fa66f25124e78a2c12336a84599d2d286b5d4664a3b2c95711e62b783e7b54114d1b932c09eebafea82ef79c6053507af0156505c7a0dec947ffc1ab8b2f8372cb64f5ea63be5cae295c50bb338fa06c0f4dd70');
INSERT INTO public.period_versions VALUES
	(7, 0, 1740787200000000, 1743465600000000, 4611686018427387904, 18, 1799178397075322, 1799178397075322, 1, 0, 0, 1743465600000000, 0, 0, 0, 1, 0, 0, 1, 0, 'former-owner', 2),
	(23, 0, 1740787200000000, 1743465600000000, 4611686018427387904, 74, 1799178397279216, 1799178397279216, 1, 0, 1, 1743465600000000, 0, 0, 0, 0, 0, 0, 0, 0, 'owner', 3),
	(1, 2, 1740787200000000, 1743465600000000, 4611686018427387904, 87, 1799178397478032, 1799178397478032, 1, 0, 0, 1743465600000000, 0, 0, 1, 0, 0, 0, 1, 0, 'owner', 4),
	(1, 0, 1740787200000000, 1743465600000000, 6, 48, 1799178397271714, 1799178397271714, 1, 0, 0, 1743465600000000, 3, 1, 1, 0, 0, 2, 7, 0, 'owner', 3),
	(1, 0, 1740787200000000, 1743465600000000, 4611686018427387904, 103, 1799178399079327, 1799178399079327, 1, 0, 0, 1743465600000000, 3, 2, 1, 0, 0, 2, 8, 0, 'owner', 6),
	(91, 0, 1740787200000000, 1743465600000000, 4611686018427387904, 123, 1799178399079327, 1799178399079327, 1, 0, 1, 1743465600000000, 0, 0, 0, 0, 0, 0, 0, 0, 'owner', 6);
INSERT INTO public.repository_versions VALUES
	(101, 3, 1, 0, 1799178397279216, 2, 'tool', 'tool', 'guild', 'R_kgBl', 2),
	(101, 4611686018427387904, 0, 0, 1799178399082153, 2, 'tool', 'tool', 'guild', 'R_kgBl', 3),
	(102, 4611686018427387904, 1, 1, 1799178399079327, 24, 'vault', 'vault', 'hush', 'R_kgBm', 3),
	(103, 6, 0, 0, 1799178399079327, 1, 'engine', 'engine', 'ada', 'R_kgBn', 3),
	(103, 4611686018427387904, 0, 0, 1799178399079327, 1, 'engine', 'engine', 'countess', 'R_kgBn', 6);
INSERT INTO public.revisions VALUES
	(0, 1005372511071776751, 1799178396892072, NULL, NULL),
	(1, 3171689226611134121, 1799178396998107, 1799178396960128, 2),
	(2, 8464788326405105574, 1799178397150137, 1799178397075322, 3),
	(3, 2746496019216350516, 1799178397433373, 1799178397346132, 7),
	(4, 488823097922430871, 1799178397512275, 1799178397478032, 7),
	(5, 3400683462132022620, 1799178397539200, 1799178397478032, 8),
	(6, 5443371585267934616, 1799178399241555, 1799178399082153, 9),
	(7, 6264777818009910730, 1799178399284583, 1799178399082153, 9),
	(8, 6582195184733948805, 1799178399486974, 1799178399082153, 12);
INSERT INTO public.set_members VALUES
	(1, 3, 1, 21, 4611686018427387904, 2, NULL, NULL, NULL, '\x1a041a020815', 1),
	(7, 3, 2, 21, 4611686018427387904, 2, NULL, NULL, NULL, '\x1a041a020815', 2),
	(1, 2, 1, 0, 4611686018427387904, NULL, NULL, 'generic', 'https://ada.example', '\x121e0a0767656e65726963121368747470733a2f2f6164612e6578616d706c65', 3),
	(1, 3, 2, 21, 4611686018427387904, 2, NULL, NULL, NULL, '\x1a041a020815', 3),
	(1, 3, 2, 22, 4611686018427387904, 24, NULL, NULL, NULL, '\x1a041a020816', 3),
	(1, 4, 1, 1, 4611686018427387904, NULL, 103, NULL, NULL, '\x2206080112020867', 3),
	(1, 4, 1, 2, 4611686018427387904, NULL, NULL, NULL, 'https://github.example/gist/notes', '\x222e08021a2a0a056e6f746573122168747470733a2f2f6769746875622e6578616d706c652f676973742f6e6f746573', 3),
	(1, 5, 1, 103, 4611686018427387904, NULL, 103, NULL, NULL, '\x2a180801120208672a02080532003a0042004a0608809c92a505', 3),
	(1, 6, 1, 101, 4611686018427387904, NULL, 101, NULL, NULL, '\x2a160802120208652a0032003a0042004a0608809c92a505', 3),
	(2, 5, 1, 101, 4611686018427387904, NULL, 101, NULL, NULL, '\x2a160801120208652a0032003a0042004a0608809c92a505', 3),
	(1, 2, 1, 1, 4611686018427387904, NULL, NULL, 'generic', 'https://countess.example', '\x12230a0767656e65726963121868747470733a2f2f636f756e746573732e6578616d706c65', 6);
INSERT INTO public.snapshot_names VALUES
	('first', 5);
INSERT INTO public.total_versions VALUES
	(7, 0, 1740787200000000, 1743465600000000, 101, 4, 4611686018427387904, 1, 2),
	(1, 0, 1740787200000000, 1743465600000000, 103, 1, 4611686018427387904, 3, 3),
	(1, 0, 1740787200000000, 1743465600000000, 102, 2, 4611686018427387904, 1, 3),
	(1, 0, 1740787200000000, 1743465600000000, 101, 3, 4611686018427387904, 1, 3),
	(1, 2, 1740787200000000, 1743465600000000, 101, 3, 4611686018427387904, 1, 4),
	(1, 0, 1740787200000000, 1743465600000000, 101, 2, 4611686018427387904, 1, 6);
INSERT INTO public.unknown_facets VALUES
	(1, 3, 500, 1),
	(2, 3, 510, 1),
	(24, 4611686018427387904, 510, 3),
	(90, 4611686018427387904, 510, 5),
	(133, 4611686018427387904, 510, 8),
	(134, 4611686018427387904, 510, 8),
	(135, 4611686018427387904, 510, 8);
ALTER TABLE ONLY dbos.application_versions
    ADD CONSTRAINT application_versions_pkey PRIMARY KEY (version_id);
ALTER TABLE ONLY dbos.application_versions
    ADD CONSTRAINT application_versions_version_name_key UNIQUE (version_name);
ALTER TABLE ONLY dbos.dbos_migrations
    ADD CONSTRAINT dbos_migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY dbos.durable_object_state
    ADD CONSTRAINT durable_object_state_pkey PRIMARY KEY (application_name, object_name, object_id, key);
ALTER TABLE ONLY dbos.event_dispatch_kv
    ADD CONSTRAINT event_dispatch_kv_pkey PRIMARY KEY (service_name, workflow_fn_name, key);
ALTER TABLE ONLY dbos.external_objects
    ADD CONSTRAINT external_objects_pkey PRIMARY KEY (store_id, object_key);
ALTER TABLE ONLY dbos.notifications
    ADD CONSTRAINT notifications_pkey PRIMARY KEY (message_uuid);
ALTER TABLE ONLY dbos.operation_outputs
    ADD CONSTRAINT operation_outputs_pkey PRIMARY KEY (workflow_uuid, function_id);
ALTER TABLE ONLY dbos.queues
    ADD CONSTRAINT queues_name_key UNIQUE (name);
ALTER TABLE ONLY dbos.queues
    ADD CONSTRAINT queues_pkey PRIMARY KEY (queue_id);
ALTER TABLE ONLY dbos.streams
    ADD CONSTRAINT streams_pkey PRIMARY KEY (workflow_uuid, key, "offset");
ALTER TABLE ONLY dbos.workflow_events_history
    ADD CONSTRAINT workflow_events_history_pkey PRIMARY KEY (workflow_uuid, function_id, key);
ALTER TABLE ONLY dbos.workflow_events
    ADD CONSTRAINT workflow_events_pkey PRIMARY KEY (workflow_uuid, key);
ALTER TABLE ONLY dbos.workflow_input
    ADD CONSTRAINT workflow_input_pkey PRIMARY KEY (workflow_uuid);
ALTER TABLE ONLY dbos.workflow_output
    ADD CONSTRAINT workflow_output_pkey PRIMARY KEY (workflow_uuid);
ALTER TABLE ONLY dbos.workflow_schedules
    ADD CONSTRAINT workflow_schedules_pkey PRIMARY KEY (schedule_id);
ALTER TABLE ONLY dbos.workflow_schedules
    ADD CONSTRAINT workflow_schedules_schedule_name_key UNIQUE (schedule_name);
ALTER TABLE ONLY dbos.workflow_status
    ADD CONSTRAINT workflow_status_pkey PRIMARY KEY (workflow_uuid);
ALTER TABLE ONLY public.access_keys
    ADD CONSTRAINT access_keys_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.actor_ids
    ADD CONSTRAINT actor_ids_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.actor_logins
    ADD CONSTRAINT actor_logins_pkey PRIMARY KEY (login_key, actor_id, until);
ALTER TABLE ONLY public.actor_nodes
    ADD CONSTRAINT actor_nodes_pkey PRIMARY KEY (node_id);
ALTER TABLE ONLY public.actor_versions
    ADD CONSTRAINT actor_versions_pkey PRIMARY KEY (actor_id, until);
ALTER TABLE ONLY public.actor_words
    ADD CONSTRAINT actor_words_pkey PRIMARY KEY (word, actor_id, until, since, fields);
ALTER TABLE ONLY public.corpus_format
    ADD CONSTRAINT corpus_format_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.corpus
    ADD CONSTRAINT corpus_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.coverage
    ADD CONSTRAINT coverage_pkey PRIMARY KEY (actor_id, until, facet, audience);
ALTER TABLE ONLY public.day_versions
    ADD CONSTRAINT day_versions_pkey PRIMARY KEY (actor_id, organization_id, start_at, end_at, date, until);
ALTER TABLE ONLY public.facet_heads
    ADD CONSTRAINT facet_heads_pkey PRIMARY KEY (actor_id, facet, scope);
ALTER TABLE ONLY public.forgotten
    ADD CONSTRAINT forgotten_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY public.item_versions
    ADD CONSTRAINT item_versions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.job_accounts
    ADD CONSTRAINT job_accounts_pkey PRIMARY KEY (job_id, "position");
ALTER TABLE ONLY public.job_tasks
    ADD CONSTRAINT job_tasks_pkey PRIMARY KEY (job_id, "position");
ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.limit_notes
    ADD CONSTRAINT limit_notes_pkey PRIMARY KEY (topic, author);
ALTER TABLE ONLY public.observations
    ADD CONSTRAINT observations_pkey PRIMARY KEY (actor_id, id);
ALTER TABLE ONLY public.payloads
    ADD CONSTRAINT payloads_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.pending_wipes
    ADD CONSTRAINT pending_wipes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.period_versions
    ADD CONSTRAINT period_versions_pkey PRIMARY KEY (actor_id, organization_id, start_at, end_at, until);
ALTER TABLE ONLY public.repository_versions
    ADD CONSTRAINT repository_versions_pkey PRIMARY KEY (database_id, until, audience);
ALTER TABLE ONLY public.revisions
    ADD CONSTRAINT revisions_pkey PRIMARY KEY (number);
ALTER TABLE ONLY public.set_members
    ADD CONSTRAINT set_members_pkey PRIMARY KEY (actor_id, facet, scope, "position", until);
ALTER TABLE ONLY public.snapshot_names
    ADD CONSTRAINT snapshot_names_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.total_versions
    ADD CONSTRAINT total_versions_pkey PRIMARY KEY (actor_id, organization_id, start_at, end_at, repository_id, kind, until);
ALTER TABLE ONLY public.unknown_facets
    ADD CONSTRAINT unknown_facets_pkey PRIMARY KEY (actor_id, until);
CREATE INDEX idx_application_versions_owner_timestamp ON dbos.application_versions USING btree (application_name, version_timestamp DESC);
CREATE INDEX idx_application_versions_timestamp ON dbos.application_versions USING btree (version_timestamp DESC);
CREATE INDEX idx_external_objects_store_created_at ON dbos.external_objects USING btree (store_id, created_at);
CREATE INDEX idx_operation_outputs_completed_at_function_name_v2 ON dbos.operation_outputs USING btree (completed_at_epoch_ms, function_name) INCLUDE (application_name);
CREATE INDEX idx_operation_outputs_retention ON dbos.operation_outputs USING btree (retention_timestamp);
CREATE INDEX idx_workflow_input_retention ON dbos.workflow_input USING btree (retention_timestamp);
CREATE INDEX idx_workflow_output_retention ON dbos.workflow_output USING btree (retention_timestamp);
CREATE INDEX idx_workflow_status_archive_pending ON dbos.workflow_status USING btree (application_name, completed_at, workflow_uuid) WHERE (archive_pending IS TRUE);
CREATE INDEX idx_workflow_status_attributes ON dbos.workflow_status USING gin (attributes) WHERE (attributes IS NOT NULL);
CREATE INDEX idx_workflow_status_completed_at ON dbos.workflow_status USING btree (completed_at) WHERE (completed_at IS NOT NULL);
CREATE INDEX idx_workflow_status_deadline_v2 ON dbos.workflow_status USING btree (workflow_deadline_epoch_ms) WHERE ((status = ANY (ARRAY['ENQUEUED'::text, 'PENDING'::text, 'DELAYED'::text, 'SUSPENDED'::text])) AND (workflow_deadline_epoch_ms IS NOT NULL));
CREATE INDEX idx_workflow_status_delayed ON dbos.workflow_status USING btree (delay_until_epoch_ms) WHERE (status = 'DELAYED'::text);
CREATE INDEX idx_workflow_status_failed ON dbos.workflow_status USING btree (status, created_at) WHERE (status = ANY (ARRAY['ERROR'::text, 'CANCELLED'::text, 'MAX_RECOVERY_ATTEMPTS_EXCEEDED'::text]));
CREATE INDEX idx_workflow_status_forked_from ON dbos.workflow_status USING btree (forked_from) WHERE (forked_from IS NOT NULL);
CREATE INDEX idx_workflow_status_in_flight_v2 ON dbos.workflow_status USING btree (queue_name, status, priority, created_at) INCLUDE (application_name) WHERE (status = ANY (ARRAY['ENQUEUED'::text, 'PENDING'::text]));
CREATE INDEX idx_workflow_status_object ON dbos.workflow_status USING btree (object_name, created_at) INCLUDE (application_name) WHERE (object_name IS NOT NULL);
CREATE INDEX idx_workflow_status_object_id ON dbos.workflow_status USING btree (object_id, created_at) INCLUDE (application_name) WHERE (object_id IS NOT NULL);
CREATE INDEX idx_workflow_status_parent_workflow_id ON dbos.workflow_status USING btree (parent_workflow_id) WHERE (parent_workflow_id IS NOT NULL);
CREATE INDEX idx_workflow_status_partition_dequeue_v3 ON dbos.workflow_status USING btree (queue_name, status, queue_partition_key, priority, created_at, workflow_uuid) INCLUDE (application_name) WHERE ((status = ANY (ARRAY['ENQUEUED'::text, 'PENDING'::text])) AND (queue_partition_key IS NOT NULL));
CREATE INDEX idx_workflow_status_pending ON dbos.workflow_status USING btree (created_at) WHERE (status = 'PENDING'::text);
CREATE INDEX idx_workflow_status_rate_limited ON dbos.workflow_status USING btree (queue_name, started_at_epoch_ms) WHERE (rate_limited = true);
CREATE INDEX idx_workflow_status_schedule_name ON dbos.workflow_status USING btree (schedule_name) WHERE (schedule_name IS NOT NULL);
CREATE INDEX idx_workflow_status_started_at ON dbos.workflow_status USING btree (started_at_epoch_ms) WHERE (started_at_epoch_ms IS NOT NULL);
CREATE INDEX idx_workflow_status_suspended ON dbos.workflow_status USING btree (delay_until_epoch_ms) WHERE (status = 'SUSPENDED'::text);
CREATE INDEX idx_workflow_topic ON dbos.notifications USING btree (destination_uuid, topic);
CREATE UNIQUE INDEX uq_application_versions_owner_version ON dbos.application_versions USING btree (application_name, version_name) WHERE (application_name IS NOT NULL);
CREATE UNIQUE INDEX uq_application_versions_unclaimed_version ON dbos.application_versions USING btree (version_name) WHERE (application_name IS NULL);
CREATE UNIQUE INDEX uq_workflow_status_dedup_id ON dbos.workflow_status USING btree (queue_name, deduplication_id) WHERE (deduplication_id IS NOT NULL);
CREATE INDEX workflow_status_created_at_index ON dbos.workflow_status USING btree (created_at);
CREATE UNIQUE INDEX actor_ids_by_database_id ON public.actor_ids USING btree (database_id);
CREATE INDEX actor_logins_by_closing ON public.actor_logins USING btree (until) WHERE (until < '4611686018427387904'::bigint);
CREATE INDEX actor_versions_by_actor ON public.actor_versions USING btree (actor_id, until, since, audience, login_key, kind, hireable, followers, following, public_repositories, public_gists, created_at, profile_updated_at);
CREATE INDEX actor_versions_by_closing ON public.actor_versions USING btree (until) WHERE (until < '4611686018427387904'::bigint);
CREATE INDEX actor_versions_by_created_at ON public.actor_versions USING btree (created_at, actor_id, until, since, audience, login_key, kind, hireable, followers, following, public_repositories, public_gists, profile_updated_at);
CREATE INDEX actor_versions_by_database_id ON public.actor_versions USING btree (database_id, actor_id, until, since, audience);
CREATE INDEX actor_versions_by_followers ON public.actor_versions USING btree (followers, actor_id, until, since, audience, login_key, kind, hireable, following, public_repositories, public_gists, created_at, profile_updated_at);
CREATE INDEX actor_versions_by_following ON public.actor_versions USING btree (following, actor_id, until, since, audience, login_key, kind, hireable, followers, public_repositories, public_gists, created_at, profile_updated_at);
CREATE INDEX actor_versions_by_hireable ON public.actor_versions USING btree (hireable, actor_id, until, since, audience, login_key, kind, followers, following, public_repositories, public_gists, created_at, profile_updated_at);
CREATE INDEX actor_versions_by_kind ON public.actor_versions USING btree (kind, actor_id, until, since, audience, login_key, hireable, followers, following, public_repositories, public_gists, created_at, profile_updated_at);
CREATE INDEX actor_versions_by_login_key ON public.actor_versions USING btree (login_key, actor_id, until, since, audience, kind, hireable, followers, following, public_repositories, public_gists, created_at, profile_updated_at);
CREATE INDEX actor_versions_by_profile_updated_at ON public.actor_versions USING btree (profile_updated_at, actor_id, until, since, audience, login_key, kind, hireable, followers, following, public_repositories, public_gists, created_at);
CREATE INDEX actor_versions_by_public_gists ON public.actor_versions USING btree (public_gists, actor_id, until, since, audience, login_key, kind, hireable, followers, following, public_repositories, created_at, profile_updated_at);
CREATE INDEX actor_versions_by_public_repositories ON public.actor_versions USING btree (public_repositories, actor_id, until, since, audience, login_key, kind, hireable, followers, following, public_gists, created_at, profile_updated_at);
CREATE INDEX actor_versions_open_by_profile_updated_at ON public.actor_versions USING btree (profile_updated_at, actor_id, until, since, audience, login_key, kind, hireable, followers, following, public_repositories, public_gists, created_at) WHERE (until = '4611686018427387904'::bigint);
CREATE INDEX coverage_by_actor ON public.coverage USING btree (actor_id, facet, until, since, audience, status, scope, observed_at);
CREATE INDEX coverage_by_status ON public.coverage USING btree (facet, status, observed_at, actor_id, until, since, audience);
CREATE INDEX coverage_open_by_status ON public.coverage USING btree (facet, status, observed_at, actor_id, until, audience) WHERE (until = '4611686018427387904'::bigint);
CREATE INDEX item_versions_by_actor ON public.item_versions USING btree (actor_id, organization_id, occurred_at, id, repository_id, kind, count, month, until, since);
CREATE INDEX item_versions_by_actor_count ON public.item_versions USING btree (actor_id, organization_id, count, occurred_at, id, repository_id, kind, until, since);
CREATE INDEX item_versions_by_kind ON public.item_versions USING btree (kind, organization_id, occurred_at, id, actor_id, repository_id, count, month, until, since);
CREATE INDEX item_versions_by_kind_count ON public.item_versions USING btree (kind, organization_id, count, occurred_at, id, actor_id, repository_id, until, since);
CREATE INDEX item_versions_by_repository ON public.item_versions USING btree (repository_id, organization_id, occurred_at, id, actor_id, kind, count, month, until, since);
CREATE INDEX item_versions_by_repository_count ON public.item_versions USING btree (repository_id, organization_id, count, occurred_at, id, actor_id, kind, until, since);
CREATE INDEX jobs_by_start ON public.jobs USING btree (started_at, id);
CREATE UNIQUE INDEX payloads_by_content ON public.payloads USING btree (actor_id, digest);
CREATE INDEX period_versions_by_opening ON public.period_versions USING btree (since, actor_id);
CREATE INDEX repository_versions_by_closing ON public.repository_versions USING btree (until) WHERE (until < '4611686018427387904'::bigint);
CREATE INDEX repository_versions_by_owner ON public.repository_versions USING btree (owner_id, name_key, database_id, until, since, audience);
CREATE INDEX set_members_by_closing ON public.set_members USING btree (until) WHERE (until < '4611686018427387904'::bigint);
CREATE INDEX set_members_by_opening ON public.set_members USING btree (since, actor_id);
CREATE INDEX set_members_by_organization ON public.set_members USING btree (organization_id, actor_id, facet, scope, until, since);
CREATE INDEX set_members_by_repository ON public.set_members USING btree (repository_id, actor_id, facet, scope, until, since);
CREATE INDEX unknown_facets_by_facets ON public.unknown_facets USING btree (facets, until, actor_id, since);
ALTER TABLE ONLY dbos.notifications
    ADD CONSTRAINT notifications_destination_uuid_fkey FOREIGN KEY (destination_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY dbos.streams
    ADD CONSTRAINT streams_workflow_uuid_fkey FOREIGN KEY (workflow_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY dbos.workflow_events_history
    ADD CONSTRAINT workflow_events_history_workflow_uuid_fkey FOREIGN KEY (workflow_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY dbos.workflow_events
    ADD CONSTRAINT workflow_events_workflow_uuid_fkey FOREIGN KEY (workflow_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
