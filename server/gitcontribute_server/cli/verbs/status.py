from gitcontribute_server.cli import options, output
from gitcontribute_server.cli.connection import Connection, resolve_snapshot
from gitcontribute_server.cli.exits import ExitCode
from gitcontribute_server.cli.output import note, say
from gitcontribute_server.model.wording import label, listed

_STATUSES = ("complete", "partial", "unknown", "not_applicable", "withheld")


def status(connection: Connection, at: options.At = None, as_json: options.AsJson = False) -> ExitCode:
    """Count what the corpus holds, and how much of it is known."""
    with connection.open() as client:
        stats = client.corpus.get_stats(snapshot=resolve_snapshot(client, at))
    if as_json:
        output.print_json(stats.to_dict())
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
    if not stats.actors:
        note(f"The corpus is empty. Fill it with: {connection.command('sync', 'LOGIN')}")
        return ExitCode.COMPLETE
    headers = list(map(label, _STATUSES))
    rows = ([label(str(facet.facet)), *(getattr(facet, name) for name in _STATUSES)] for facet in stats.facets)
    say()
    output.print_table(["actors by facet", *headers], rows, right=headers)
    return ExitCode.COMPLETE
