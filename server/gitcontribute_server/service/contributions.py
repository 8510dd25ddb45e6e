"""Searches and sums of contributions: the corpus gives the items and their coverage, and this adds the certainty."""

from gitcontribute import InvalidArgumentError
from gitcontribute import v1 as pb
from gitcontribute_server.corpus.projects.selection import ProjectSelection
from gitcontribute_server.corpus.read import contribution_sums, periods
from gitcontribute_server.corpus.read.contribution_filters import Selection
from gitcontribute_server.corpus.read.contribution_search import Searchable, search_contributions
from gitcontribute_server.corpus.read.contributions import ProfileSearch
from gitcontribute_server.corpus.read.item_selection import Request
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.model import times
from gitcontribute_server.service import certainty

_PROFILE, _REPOSITORY = pb.CONTRIBUTION_SOURCE_GITHUB_PROFILE, pb.CONTRIBUTION_SOURCE_GITHUB_REPOSITORY


def search(view: View, request: pb.SearchContributionsRequest) -> pb.SearchContributionsResponse:
    sources = _sources(request)
    asked: list[Searchable] = [ProfileSearch(view, request)] if _PROFILE in sources else []
    if _REPOSITORY in sources:
        asked.append(ProjectSelection(view, request, counts_unattributed=request.include_total))
    response = search_contributions(view, request, asked)
    certainty.judge_coverage(response.coverage, times.span_of(request))
    return response


def summarize(view: View, request: pb.SummarizeContributionsRequest) -> pb.SummarizeContributionsResponse:
    sources = _sources(request)
    if len(sources) > 1:
        raise InvalidArgumentError("A sum over both sources would count some work twice. Give one of them.")
    in_projects = ProjectSelection(view, request) if _REPOSITORY in sources else None
    response = contribution_sums.summarize_contributions(in_projects or Selection(view, request), request)
    by_month = pb.CONTRIBUTION_GROUP_MONTH in request.group_by
    of_anyone = in_projects.of_anyone if in_projects else None
    certainty.judge_sums(response, times.span_of(request), by_month=by_month, of_anyone=of_anyone)
    return response


def _sources(request: Request) -> set[int]:
    sources: set[int] = set(request.sources) or {_REPOSITORY if request.projects else _PROFILE}
    if _PROFILE in sources and (request.projects or request.except_projects):
        raise InvalidArgumentError(
            "projects and except_projects are for the source github_repository alone. "
            "For profiles, give repository_owners or repositories."
        )
    return sources


def list_periods(view: View, request: pb.ListContributionPeriodsRequest) -> pb.ListContributionPeriodsResponse:
    response = periods.list_contribution_periods(view, request)
    certainty.judge_coverage([response.coverage], times.span_of(request))
    return response
