from typing import TYPE_CHECKING, Annotated

import typer

from gitcontribute.enums import ChangeKindText
from gitcontribute_server.cli import options, output
from gitcontribute_server.cli.accounts import Accounts, in_calls
from gitcontribute_server.cli.children import child_name
from gitcontribute_server.cli.connection import Connection, latest_snapshot, resolve_snapshot
from gitcontribute_server.cli.exits import ExitCode
from gitcontribute_server.cli.output import Cell, moment, note, repository_name
from gitcontribute_server.model.wording import counted, label, listed

if TYPE_CHECKING:
    from gitcontribute import Change, ChangeValue


def changes(
    accounts: Accounts,
    connection: Connection,
    since: Annotated[
        str, typer.Option("--since", metavar="SNAPSHOT", help="The earlier snapshot, written as for `--at`.")
    ],
    at: options.At = None,
    kinds: Annotated[
        list[ChangeKindText] | None, options.choice("--kind", ChangeKindText, "Only these changes.")
    ] = None,
    include_private: options.IncludePrivate = False,
    limit: options.Limit = 0,
    as_json: options.AsJson = False,
) -> ExitCode:
    """List what changed between two snapshots, for some accounts or all. Only what was read whole at both is compared.

    * `gitcontribute changes --since 30d`
    * `gitcontribute changes octocat --since 2025-03-01 --at submitted`
    """
    members = accounts.members if accounts.given else []
    asked = {ref: member.ref for member in members if (ref := accounts.ref_of(member))}
    unknown = [member.ref for member in members if not accounts.ref_of(member)]
    found: dict[Change, None] = {}  # a change between two accounts can come in two calls
    with connection.open() as client:
        earlier, later = resolve_snapshot(client, since), resolve_snapshot(client, at) or latest_snapshot(client)
        for refs in in_calls(asked) if members else [[]]:
            page = client.corpus.list_changes(
                earlier,
                actors=refs,
                kinds=kinds,
                hide_private_names=not include_private,
                snapshot=later,
                page_size=options.page_size(limit and limit + 1),
            )
            unknown += [asked[ref] for ref in page.unknown_actors]
            for change in page:
                found[change] = None
                if limit and len(found) > limit:
                    break

    shown = list(found)[: limit or None]
    if as_json:
        items = [change.to_dict() for change in shown]
        ends = {"since": earlier, "snapshot": later, "unknown_actors": unknown, "has_more": len(shown) < len(found)}
        output.print_json({"items": items, **ends})
    elif shown:
        output.print_table(["account", "change", "before", "after"], (_row(each) for each in shown))
        if len(shown) < len(found):
            note("There are more. --limit 0 lists them all.")
    else:
        note("No changes among what was read whole at both snapshots.")
    if unknown:
        note(f"The earlier snapshot had not seen {listed(unknown)}, so there is nothing to compare.", "yellow")
    return ExitCode.of(anything=len(unknown) < len(members), everything=not unknown)


def _row(change: Change) -> list[Cell]:
    facet = label(str(change.facet))
    what = {
        "login_reassigned": f"login {change.login} reassigned",
        "profile_field": label(change.field),
        "child_added": f"added to {facet}",
        "child_removed": f"removed from {facet}",
    }.get(str(change.kind), label(str(change.kind)))
    before, after = (_cell(side) if side else None for side in (change.before, change.after))
    return [change.actor.login if change.actor else None, what, before, after]


def _cell(value: ChangeValue) -> Cell:
    if holder := value.holder:
        return f"{holder.login} (ID {holder.database_id or holder.node_id})"
    if value.child:
        return child_name(value.child)
    if item := value.contribution:
        where = repository_name(item.repository)
        return f"{counted(item.count, label(str(item.kind)))} in {where} on {item.occurred_at:%Y-%m-%d}"
    if value.repository:
        return repository_name(value.repository)
    return "yes" if value.flag else value.text or moment(value.time) or value.number
