"""Checks a request for a job, and fixes what would otherwise move while the job runs."""

from collections.abc import Iterable

from gitcontribute import GitHubTokenRequiredError, InvalidArgumentError, InvalidRefError
from gitcontribute import v1 as pb
from gitcontribute_server.corpus.jobs.erasure import forgotten_among, forgotten_result
from gitcontribute_server.corpus.jobs.store import is_public
from gitcontribute_server.corpus.read.actor_search import search_actors
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.periods import parse_period
from gitcontribute_server.jobs import passes, projects, slicing
from gitcontribute_server.model import times
from gitcontribute_server.model.projects import ProjectRef, parse_project
from gitcontribute_server.model.refs import parse_group, parse_ref
from gitcontribute_server.sync.projects.plan import plan_projects
from gitcontribute_server.sync.syncer import Syncer

_LOOK_UP_SECONDS = 20
_MAX_GROUPS = 100


def new_job(corpus: Corpus, job_id: str, request: pb.StartJobRequest, *, has_token: bool) -> pb.Job:
    now = times.now()
    job = pb.Job(id=job_id, state=pb.JOB_STATE_RUNNING, started_at=times.stamp(now))
    job.is_listed = bool(request.accounts or request.projects) and not request.members
    kept = job.request
    kept.CopyFrom(request)
    kept.github_search = kept.github_search.strip()
    _fill_in_times(kept, now)
    sources = kept.accounts or kept.members, kept.github_search, kept.HasField("corpus_query"), kept.projects
    if sum(map(bool, sources)) != 1:
        raise InvalidArgumentError(
            "A job takes exactly one of accounts or members, github_search, corpus_query and projects."
        )
    for name in ("accounts", "projects", "request_id"):  # they may name someone who is later forgotten
        kept.ClearField(name)
    if request.projects:
        _check_projects(job, request.projects, has_token=has_token)
        job.project_progress.value = 0
        return job
    if kept.include_private or kept.full:
        raise InvalidArgumentError("include_private and full are for projects.")
    if kept.members:
        _check_members(job, has_token=has_token)
    elif kept.github_search:
        slicing.whole(kept.github_search, job.started_at.seconds)
    elif kept.HasField("corpus_query"):
        if kept.corpus_query.cursor:
            raise InvalidArgumentError("corpus_query takes no cursor: a job reads all of its pages.")
        with corpus.view(sees_viewer_scope=not is_public(job_id), snapshot=kept.corpus_query.snapshot) as view:
            search_actors(view, kept.corpus_query)
            kept.corpus_query.snapshot = view.token
    passes.plan_of(job, has_token=has_token)
    return job


def listed_accounts(corpus: Corpus, syncer: Syncer, texts: list[str]) -> list[tuple[str, pb.JobResult]]:
    """Each account once, with its identity. A forgotten one is never stored: it gets a row without names."""
    refs: dict[str, str] = {}
    for number, text in enumerate(texts, 1):
        try:
            refs.setdefault(parse_ref(text).identity, text)
        except InvalidRefError as error:
            raise InvalidRefError(f"Account {number:,}: {error.message}") from None
    with corpus.database.reading() as session:
        forgotten = forgotten_among(session, corpus.tokens, refs)
    blanked = dict.fromkeys(forgotten, forgotten_result())
    if logins := [identity for identity in forgotten if not identity.startswith("github:")]:
        # A forgotten account's login may have a new holder, whom only GitHub can tell from the old one.
        asked = pb.SyncActorsRequest(users=[f"@{login}" for login in logins])
        for login, found in zip(logins, syncer.sync_actors(asked, _LOOK_UP_SECONDS).results, strict=True):
            if found.status == pb.SYNC_STATUS_COMPLETE:
                del blanked[login]
            elif found.reason != pb.ERROR_REASON_FORGOTTEN:
                blanked[login] = pb.JobResult(status=found.status)
                detail = f"Its login was a forgotten account's, and is not stored. {found.detail}"
                blanked[login].reads.add(status=found.status, reason=found.reason, detail=detail)
    return [("", blanked[each]) if each in blanked else (each, pb.JobResult(ref=ref)) for each, ref in refs.items()]


def listed_projects(texts: Iterable[str]) -> list[tuple[str, pb.JobResult]]:
    """Each project once, with its owner."""
    first_spellings: dict[ProjectRef, str] = {}
    for text in texts:
        first_spellings.setdefault(parse_project(text), text)
    return [
        (project.owner, pb.JobResult(ref=text, project=pb.ProjectSyncResult(project=text)))
        for project, text in first_spellings.items()
    ]


def _check_members(job: pb.Job, *, has_token: bool) -> None:
    if len(job.request.members) > _MAX_GROUPS:
        raise InvalidArgumentError(f"A job takes the members of at most {_MAX_GROUPS} organizations and teams.")
    groups = dict.fromkeys(map(parse_group, job.request.members))
    job.request.members[:] = ["/".join(filter(None, group)) for group in groups]
    if not has_token:
        raise GitHubTokenRequiredError("Listing members needs a GitHub token. Set GITHUB_TOKEN.")


def _check_projects(job: pb.Job, texts: Iterable[str], *, has_token: bool) -> None:
    request = job.request
    if request.facets or request.default_facets or request.organization_node_id:
        raise InvalidArgumentError("A job of projects takes no facets and no organization_node_id.")
    plan_projects(projects.request_for(job, texts), times.micros(job.started_at))
    if not has_token:
        raise GitHubTokenRequiredError("Reading a project needs a GitHub token. Set GITHUB_TOKEN.")


def _fill_in_times(request: pb.StartJobRequest, now: int) -> None:
    """Those that were given relative to the job's start."""
    if request.period:
        if request.HasField("start") or request.HasField("end"):
            raise InvalidArgumentError("Give period, or start and end, not both.")
        try:
            period = parse_period(request.period)
        except InputError as error:
            raise InvalidArgumentError(str(error)) from None
        request.start.FromDatetime(period.start)
        if not request.period.strip().endswith(".."):
            request.end.FromDatetime(period.end)
    if request.HasField("start") and not request.HasField("end") and not request.projects:
        request.end.FromMicroseconds((now // times.DAY - 1) * times.DAY)
    if request.HasField("not_observed_for"):
        if request.corpus_query.HasField("observed_before"):
            raise InvalidArgumentError("Give not_observed_for or the query's observed_before, not both.")
        request.corpus_query.observed_before.FromMicroseconds(max(0, now - request.not_observed_for.ToMicroseconds()))
