"""Searches and sums of contributions: the corpus gives the items and their coverage, and this adds the certainty."""

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.read import contribution_sums, contributions, periods
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.model import times
from gitcontribute_server.service import certainty


def search(view: View, request: pb.SearchContributionsRequest) -> pb.SearchContributionsResponse:
    response = contributions.search_contributions(view, request)
    certainty.judge_coverage(response.coverage, times.span_of(request))
    return response


def summarize(view: View, request: pb.SummarizeContributionsRequest) -> pb.SummarizeContributionsResponse:
    response = contribution_sums.summarize_contributions(view, request)
    certainty.judge_sums(response, times.span_of(request), by_month=pb.CONTRIBUTION_GROUP_MONTH in request.group_by)
    return response


def list_periods(view: View, request: pb.ListContributionPeriodsRequest) -> pb.ListContributionPeriodsResponse:
    response = periods.list_contribution_periods(view, request)
    certainty.judge_coverage([response.coverage], times.span_of(request))
    return response
