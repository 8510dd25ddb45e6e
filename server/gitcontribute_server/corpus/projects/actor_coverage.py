"""What projects' coverage means for one account's count."""

from collections.abc import Iterator, Sequence

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.read import names
from gitcontribute_server.corpus.read.contribution_coverage import named_coverage
from gitcontribute_server.corpus.read.recall import is_forgotten
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.model import times
from gitcontribute_server.model.doubts import add_doubt
from gitcontribute_server.model.refs import parse_ref
from gitcontribute_server.model.times import Span

_UNREADABLE = (
    pb.ERROR_REASON_REPOSITORY_BLOCKED,
    pb.ERROR_REASON_REPOSITORY_GONE,
    pb.ERROR_REASON_REPOSITORY_FEATURE_OFF,
    pb.ERROR_REASON_GITHUB_FORBIDDEN,
)
_NAMES_IN_A_DOUBT = 3


def coverage_of_anyone(projects: Sequence[pb.ProjectCoverage], window: Span, is_named: bool) -> pb.ContributionCoverage:
    """A gap in any repository is one in everybody's count."""
    gaps = [(project, gap) for project in projects for gap in project.gaps]
    coverage = pb.ContributionCoverage(status=pb.COVERAGE_STATUS_PARTIAL if gaps else pb.COVERAGE_STATUS_COMPLETE)
    distinct = {gap.span.SerializeToString(): gap.span for _, gap in gaps}
    coverage.gaps.extend(map(times.interval, times.union(map(times.span_of, distinct.values()))))
    unreadable = [_place(project, gap) for project, gap in gaps if gap.reason in _UNREADABLE]
    unread = [_place(project, gap) for project, gap in gaps if gap.reason not in _UNREADABLE]
    is_unknown = all(project.status == pb.COVERAGE_STATUS_UNKNOWN for project in projects)
    if unreadable:
        add_doubt(coverage, pb.DOUBT_KIND_UNREADABLE_REPOSITORY, _some_of(unreadable))
    if unread:
        kind = pb.DOUBT_KIND_NOT_SYNCED if is_unknown else pb.DOUBT_KIND_GAPS
        add_doubt(coverage, kind, _some_of(unread), sync_helps=True)
    if not is_named:
        coverage.status = pb.COVERAGE_STATUS_PARTIAL
        add_doubt(coverage, pb.DOUBT_KIND_NO_PROJECT)
    if is_unknown:
        coverage.status = pb.COVERAGE_STATUS_UNKNOWN
        coverage.ClearField("gaps")
        coverage.gaps.append(times.interval(window))
    else:
        coverage.authorization_scope = projects[0].authorization_scope
        read_at = (times.micros(each.observed_at) for each in projects if each.HasField("observed_at"))
        if earliest := min(read_at, default=None):
            coverage.observed_at.FromMicroseconds(earliest)
    return coverage


def actor_coverage(
    view: View, refs: Sequence[str], matches: Sequence[names.Match], of_anyone: pb.ContributionCoverage, window: Span
) -> Iterator[pb.ContributionCoverage]:
    """Items are credited by numeric ID. So an ID that the corpus has not seen has none, unless it was forgotten."""
    actors = names.summaries(view, (match.actor_id for match in matches))
    for ref, match in zip(refs, matches, strict=True):
        coverage = named_coverage(ref, match, actors.get(match.actor_id))
        if match.actor_id == names.NOBODY and (number := parse_ref(ref).database_id) and not is_forgotten(view, number):
            coverage.database_id.value = number
        if coverage.HasField("database_id"):
            coverage.MergeFrom(of_anyone)
        else:
            coverage.gaps.append(times.interval(window))
            if not match.previous_holders:
                add_doubt(coverage, pb.DOUBT_KIND_UNKNOWN_ACCOUNT, sync_helps=not parse_ref(ref).database_id)
        yield coverage


def _place(project: pb.ProjectCoverage, gap: pb.ProjectGap) -> str:
    return gap.repository.full_name or project.project or "a private repository"


def _some_of(places: list[str]) -> str:
    distinct = list(dict.fromkeys(places))
    return ", ".join(distinct[:_NAMES_IN_A_DOUBT]) + " and others" * (len(distinct) > _NAMES_IN_A_DOUBT)
