"""What a snapshot holds, with its projects."""

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.projects.schema import project_items
from gitcontribute_server.corpus.projects.scope import synced_projects
from gitcontribute_server.corpus.read import stats
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.tallies import tallies_of


def get_stats(view: View, request: pb.GetStatsRequest) -> pb.GetStatsResponse:
    response = stats.get_stats(view, request)
    response.project_items = sum(tally.rows for tally in tallies_of(view, project_items))
    response.projects.extend(project.text for project in synced_projects(view.as_public()))
    return response
