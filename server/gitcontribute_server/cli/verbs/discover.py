from typing import TYPE_CHECKING, Annotated

import typer

from gitcontribute.enums import UserSearchSortText
from gitcontribute_server.cli import options, output
from gitcontribute_server.cli.connection import Connection
from gitcontribute_server.cli.exits import ExitCode
from gitcontribute_server.cli.output import note
from gitcontribute_server.cli.syncing import Spending
from gitcontribute_server.model.wording import counted
lazy from gitcontribute import GitContributeError

if TYPE_CHECKING:
    from gitcontribute import ActorSummary, SearchUsersResponse


_GITHUB_PAGE = 100
_GITHUB_CAP = 1000


def discover(
    query: Annotated[list[str], typer.Argument(metavar="QUERY", help="GitHub's own search syntax.")],
    connection: Connection,
    sort: Annotated[
        UserSearchSortText | None, options.choice("--sort", UserSearchSortText, "Default: best match.")
    ] = None,
    order: options.SortOrder = None,
    limit: options.Limit = 30,
    as_json: options.AsJson = False,
    as_csv: options.AsCsv = False,
) -> ExitCode:
    """Search GitHub for accounts.

    A hit is recorded as an identity only: sync it to read its profile.

    * `gitcontribute discover 'location:Berlin followers:>100' --csv > berlin.csv`
    * `gitcontribute sync --file berlin.csv`
    """

    options.one_format(as_json, as_csv)
    hits: dict[str, ActorSummary] = {}  # GitHub's pages can shift, and repeat a hit.
    replies: list[SearchUsersResponse] = []
    shortfalls: list[str] = []
    spent = Spending()
    page: int | None = 1
    with connection.open(create=True) as client:
        while page and (not limit or len(hits) < limit):
            try:
                reply = client.github.search_users(
                    " ".join(query),
                    sort=sort,
                    order=order,
                    page=page,
                    page_size=min(limit or _GITHUB_PAGE, _GITHUB_PAGE),
                )
            except GitContributeError as error:
                if not replies:
                    raise
                shortfalls.append(f"Stopped at page {page}: {error}")
                break
            replies.append(reply)
            spent.add(reply.usage)
            hits |= {actor.key: actor for actor in reply.actors}
            page = reply.next_page

    actors, total = list(hits.values())[: limit or None], replies[-1].total_count
    if any(reply.incomplete_results for reply in replies):
        shortfalls.append("GitHub gave up before it had found every match.")
    if not page and min(total, limit or total) > _GITHUB_CAP:
        shortfalls.append(f"GitHub serves only the first {_GITHUB_CAP:,} matches. Narrow the search, say by created:.")

    headers, rows = (
        ["login", "kind", "database_id"],
        [(each.login, each.kind, str(each.database_id)) for each in actors],
    )
    if as_json:
        found = {"actors": [actor.to_dict() for actor in actors], "total_count": total, "complete": not shortfalls}
        output.print_json(found | {"snapshot": replies[-1].snapshot, "usage": spent.to_dict()})
    elif as_csv:
        output.print_csv(headers, rows)
    elif actors:
        output.print_table(["login", "kind", "ID"], rows, right=["ID"])
    note(f"{len(actors):,} of {counted(total, 'match', 'matches')}. {spent}.")
    if actors and not (as_json or as_csv):
        note(f"Hits have no profile until they are synced: {connection.command('sync', actors[0].login)}")
    for shortfall in shortfalls:
        note(shortfall, "yellow")
    return ExitCode.PARTIAL if shortfalls else ExitCode.COMPLETE
