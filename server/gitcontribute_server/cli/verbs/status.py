from typing import TYPE_CHECKING

from gitcontribute_server.cli import options, output
from gitcontribute_server.cli.connection import Connection, resolve_snapshot
from gitcontribute_server.cli.exits import ExitCode
from gitcontribute_server.cli.output import note, say
from gitcontribute_server.cli.schedules import print_schedules
from gitcontribute_server.model.wording import label, listed
lazy from gitcontribute import PermissionDeniedError

if TYPE_CHECKING:
    from gitcontribute import Client, ListSchedulesResponse

_STATUSES = ("complete", "partial", "unknown", "not_applicable", "withheld")


def status(connection: Connection, at: options.At = None, as_json: options.AsJson = False) -> ExitCode:
    """Count what the corpus holds, and how much of it is known. Lists its schedules too."""
    with connection.open() as client:
        stats = client.corpus.get_stats(snapshot=resolve_snapshot(client, at))
        schedules = None if at else _schedules(client)
    if as_json:
        items = None if schedules is None else [each.to_dict() for each in schedules.items]
        output.print_json(stats.to_dict() | {"schedules": items})
        return ExitCode.COMPLETE

    output.print_fields(
        [
            ("corpus", connection.describe()),
            ("GitHub host", stats.github_host),
            ("actors", stats.actors),
            ("repositories", stats.repositories),
            ("contributions", "withheld" if stats.contributions is None else stats.contributions),
            ("projects", listed(stats.projects, 20) or None),
            ("items in projects", stats.project_items),
            ("observations", stats.observations),
            ("committed", output.moment(stats.committed_at)),
            ("snapshot", str(stats.snapshot)),
        ]
    )
    if schedules is not None and schedules.items:
        say()
        print_schedules(schedules.items, connection, has_server=bool(schedules.has_server))
    if not stats.actors:
        note(f"The corpus is empty. Fill it with: {connection.command('sync', 'LOGIN')}")
        return ExitCode.COMPLETE
    headers = list(map(label, _STATUSES))
    rows = ([label(str(facet.facet)), *(getattr(facet, name) for name in _STATUSES)] for facet in stats.facets)
    say()
    output.print_table(["actors by facet", *headers], rows, right=headers)
    return ExitCode.COMPLETE


def _schedules(client: Client) -> ListSchedulesResponse | None:
    """None for a caller who may not list them. A corpus has no more than fit one page."""
    try:
        return client.github.list_schedules(page_size=options.LARGEST_PAGE)
    except PermissionDeniedError:
        return None
