import heapq
import re
from collections.abc import Iterable
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any

from gitcontribute.enums import ContributionSortText
from gitcontribute_server.cli import options, output
from gitcontribute_server.cli.accounts import Accounts
from gitcontribute_server.cli.activity import (
    Selection,
    add_coverage,
    find_people,
    note_doubts,
    note_unknown_names,
    refs_in_calls,
)
from gitcontribute_server.cli.connection import Connection, latest_snapshot, resolve_snapshot
from gitcontribute_server.cli.exits import CommandError, ExitCode
from gitcontribute_server.cli.output import Cell, note
from gitcontribute_server.cli.project_activity import note_project_gaps, note_unknown_people
from gitcontribute_server.model.wording import label

if TYPE_CHECKING:
    from gitcontribute import Contribution


def contributions(
    accounts: Accounts,
    selection: Selection,
    connection: Connection,
    sort: Annotated[
        ContributionSortText, options.choice("--sort", ContributionSortText, "What to sort by.")
    ] = "occurred_at",
    order: options.SortOrder = None,
    limit: options.Limit = 30,
    at: options.At = None,
    include_private: options.IncludePrivate = False,
    as_json: options.AsJson = False,
    as_csv: options.AsCsv = False,
) -> ExitCode:
    """List commits, issues, pull requests, reviews and new repositories, or all that was done in a project.

    Without accounts, lists those of everyone who was synced, or who worked in the project.

    * `gitcontribute contributions octocat --period 2025Q1 --kind pull_request`
    * `gitcontribute contributions --project acme --period 90d --kind merge`
    """
    options.one_format(as_json, as_csv)
    request = selection.request()
    request.update(hide_private_names=not include_private, sort=sort, order=order, page_size=options.page_size(limit))
    request.update(include_private=include_private)
    with connection.open() as client:
        snapshot = resolve_snapshot(client, at) or latest_snapshot(client)
        people = find_people(client, accounts, snapshot) if accounts.given else []
        # To the server, no actors means everyone.
        batches = refs_in_calls(people) if accounts.given else [[]]
        pages = [
            client.corpus.search_contributions(keys, **request, snapshot=snapshot, include_total=True)
            for keys in batches
        ]
        if any(page.withheld for page in pages):
            raise CommandError("This key may not see contributions. They need the role `read`.")
        items = list(islice(_merged(pages, sort, order), limit or None))
    add_coverage(people, [each for page in pages for each in page.coverage])
    total = sum(page.total or 0 for page in pages)
    projects = pages[0].project_coverage if pages else ()

    if as_json:
        document = {
            "items": [item.to_dict() for item in items],
            "total": total,
            "coverage": [
                (person.coverage.to_dict() if person.coverage else {"status": "unknown"}) | {"ref": person.member.ref}
                for person in people
            ],
            "project_coverage": [each.to_dict() for each in projects],
            "synced_actors_only": not (accounts.given or selection.project),
            "snapshot": snapshot,
        }
        output.print_json(document)
    elif as_csv:
        headers = ["occurred_at", "login", "kind", "count", "repository", "url"]
        output.print_csv(headers, (_csv_row(item) for item in items))
    elif items:
        rows = (_table_row(item) for item in items)
        output.print_table(["date", "login", "kind", "count", "where"], rows, right=["count"])

    anything = not people or any(person.status != "unknown" for person in people)
    anything &= bool(items) or not projects or any(each.status != "unknown" for each in projects)
    if anything:
        note(output.shown_of(len(items), total, "item"))
    if selection.project:
        if not selection.window:
            note("This speaks only of the periods that were synced.")
        everything = note_project_gaps(projects, selection, connection, include_private=include_private)
        return ExitCode.of(
            anything=anything, everything=note_unknown_people(people, selection, accounts, connection) and everything
        )
    if not (people and selection.window):
        note("This speaks only of the accounts and periods that were synced.")
    everything = note_doubts(people, selection, accounts, connection)
    return ExitCode.of(anything=anything, everything=not note_unknown_names(pages) and everything)


def _merged(
    pages: Iterable[Iterable[Contribution]], sort: ContributionSortText, order: str | None
) -> Iterable[Contribution]:
    """Lists that the server sorted, as one."""

    def key(item: Contribution) -> Any:
        return (item.count, item.occurred_at) if sort == "count" else item.occurred_at

    return heapq.merge(*pages, key=key, reverse=order != "ascending")


def _csv_row(item: Contribution) -> list[Cell]:
    return [
        f"{item.occurred_at:%Y-%m-%dT%H:%M:%SZ}",
        item.login,
        item.kind,
        item.count,
        output.repository_name(item.repository),
        item.target_url or "",
    ]


def _table_row(item: Contribution) -> list[Cell]:
    repository, url = output.repository_name(item.repository), item.target_url or ""
    number = re.search(r"/(?:issues|pull|discussions)/(\d+)(#|$)", url)
    where = f"{repository}#{number[1]}" if number else repository
    return [f"{item.occurred_at:%Y-%m-%d}", item.login, label(str(item.kind)), item.count, where]
