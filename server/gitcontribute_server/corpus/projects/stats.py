"""What a snapshot holds, with its projects."""

from sqlalchemy import func, select

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.projects.schema import project_items
from gitcontribute_server.corpus.projects.scope import synced_projects
from gitcontribute_server.corpus.read import stats
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import at_snapshot
from gitcontribute_server.corpus.sql import Query

_ITEMS = Query(select(func.count()).select_from(project_items).where(at_snapshot(project_items)))


def get_stats(view: View, request: pb.GetStatsRequest) -> pb.GetStatsResponse:
    response = stats.get_stats(view, request)
    response.project_items = view.scalar(_ITEMS)
    response.projects.extend(project.text for project in synced_projects(view.as_public()))
    return response
