import sys
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gitcontribute.enums import ChangeKindText
from gitcontribute_server.cli import options, output
from gitcontribute_server.cli.accounts import Accounts, in_calls
from gitcontribute_server.cli.children import child_name
from gitcontribute_server.cli.connection import Connection, latest_snapshot, resolve_snapshot
from gitcontribute_server.cli.exits import ExitCode
from gitcontribute_server.cli.following import reconnecting
from gitcontribute_server.cli.output import Cell, moment, note, repository_name, say
from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.model.wording import counted, label, listed
lazy from gitcontribute import NotFoundError

if TYPE_CHECKING:
    from gitcontribute import Change, ChangeValue, Client, SnapshotToken

_CSV_COLUMNS = ["login", "database_id", "kind", "facet", "field", "before", "after", "observed_from", "observed_to"]


def changes(
    accounts: Accounts,
    connection: Connection,
    since: Annotated[
        str | None, typer.Option("--since", metavar="SNAPSHOT", help="The earlier snapshot, written as for `--at`.")
    ] = None,
    at: options.At = None,
    kinds: Annotated[
        list[ChangeKindText] | None, options.choice("--kind", ChangeKindText, "Only these changes.")
    ] = None,
    follow: Annotated[
        bool, typer.Option("--follow", help="Print each snapshot's changes as they come, from `--since` or from now.")
    ] = False,
    cursor: Annotated[
        str, typer.Option("--cursor", metavar="CURSOR", help="Go on where an earlier `--follow` stopped.")
    ] = "",
    include_private: options.IncludePrivate = False,
    limit: options.Limit = 0,
    as_json: options.AsJson = False,
    as_csv: options.AsCsv = False,
) -> ExitCode:
    """List what changed between two snapshots, for some accounts or all. Only what was read whole at both is compared.

    * `gitcontribute changes --since 30d`
    * `gitcontribute changes octocat --since 2025-03-01 --at submitted`
    * `gitcontribute changes --follow --json`
    """
    options.one_format(as_json, as_csv)
    if not follow and (cursor or since is None):
        raise InputError("--cursor needs --follow." if cursor else "Give --since, or --follow.")
    if follow and limit:
        raise InputError("--follow takes no --limit. --at ends it at a snapshot.")
    members = accounts.members if accounts.given else []
    asked = {ref: member.ref for member in members if (ref := accounts.ref_of(member))}
    unknown = [member.ref for member in members if not accounts.ref_of(member)]
    filters: dict[str, Any] = {"kinds": kinds, "hide_private_names": not include_private}
    with connection.open() as client:
        earlier, later = None if cursor else _snapshot_unless_before_corpus(client, since), resolve_snapshot(client, at)
        from_start = since is not None and earlier is None and not cursor
        if from_start:
            note(f"The corpus is younger than {since}. These are the changes of each of its snapshots in turn.")
        watch = {"since": earlier, "from_start": from_start, "actors": list(asked), **filters}
        if follow:
            if unknown:
                note(f"Left out {listed(unknown)}: {accounts.lock_path} pins no account to them.", "yellow")
            if members and not asked:
                return ExitCode.FAILED
            _follow(client, watch | {"snapshot": later}, cursor, asked, as_json=as_json, as_csv=as_csv)
            return ExitCode.PARTIAL if unknown else ExitCode.COMPLETE
        later = later or latest_snapshot(client)
        unseen: list[str] = []
        every: Iterable[Change] = ()
        if from_start and (asked or not members):
            every = _step_by_step(client, watch | {"snapshot": later}, unseen)
        elif earlier:
            calls = in_calls(asked) if members else [[]]
            size = options.page_size(limit and limit + 1)
            every = _between(client, calls, {"since": earlier, "snapshot": later, "page_size": size, **filters}, unseen)
        found = list(islice(every, limit + 1 if limit else None))
        unknown += [asked[ref] for ref in unseen]

    shown = found[: limit or None]
    if as_json:
        items = [change.to_dict() for change in shown]
        ends = {"since": earlier, "snapshot": later, "unknown_actors": unknown, "has_more": len(shown) < len(found)}
        output.print_json({"items": items, **ends})
    elif as_csv:
        output.print_csv(_CSV_COLUMNS, map(_csv_row, shown))
    elif shown:
        output.print_table(["account", "change", "before", "after"], (_row(each) for each in shown))
    else:
        note("No changes among what was read whole at both snapshots.")
    if len(shown) < len(found) and not as_json:
        note("There are more. --limit 0 lists them all.")
    if unknown:
        which = "corpus has" if from_start else "earlier snapshot had"
        note(f"The {which} not seen {listed(unknown)}, so there is nothing to compare.", "yellow")
    return ExitCode.of(anything=len(unknown) < len(members), everything=not unknown)


def _snapshot_unless_before_corpus(client: Client, since: str | None) -> SnapshotToken | None:
    try:
        return resolve_snapshot(client, since)
    except NotFoundError:
        if since and since.strip()[:1].isdigit():  # a time, and not a name
            return None
        raise


def _between(
    client: Client, calls: Iterable[list[str]], request: dict[str, Any], unseen: list[str]
) -> Iterator[Change]:
    pages = [client.corpus.list_changes(actors=refs, **request) for refs in calls]
    unseen += [ref for page in pages for ref in page.unknown_actors]
    given: set[Change] = set()  # a change between two accounts can come in two calls
    for page in pages:
        for change in page:
            if change not in given:
                given.add(change)
                yield change


def _step_by_step(client: Client, request: dict[str, Any], unseen: list[str]) -> list[Change]:
    steps = list(client.corpus.watch_changes(**request, page_size=options.LARGEST_PAGE))
    unseen += steps[-1].unknown_actors
    return [change for step in steps for change in step.items]


def _follow(
    client: Client, request: dict[str, Any], cursor: str, asked: dict[str, str], *, as_json: bool, as_csv: bool
) -> None:
    """With `as_json`, each message is one line."""
    if as_csv and not cursor:  # a resumed file has its header
        output.print_csv(_CSV_COLUMNS, [])
    has_caught_up = False
    try:
        for step in reconnecting(lambda: client.corpus.watch_changes(**request, cursor=cursor or None)):  # noqa: B023
            if as_json:
                output.print_json_line(step.to_dict())
            elif as_csv:
                output.print_csv_rows(map(_csv_row, step.items))
            else:
                for account, what, before, after in map(_row, step.items):
                    say(moment(step.committed_at), "  ", account, "  ", what, ": ", before, " -> ", after)
            sys.stdout.flush()
            cursor = str(step.cursor)
            if step.is_caught_up and not has_caught_up:
                has_caught_up = True
                if step.unknown_actors:
                    note(
                        f"The corpus has not seen {listed([asked[ref] for ref in step.unknown_actors])} yet.", "yellow"
                    )
                note(f"Up to date with the snapshot of {moment(step.committed_at)}.")
    finally:
        if cursor:
            note(f"To go on from here, add: --cursor {cursor}")


def _csv_row(change: Change) -> list[object]:
    actor, between = change.actor, change.between
    return [
        *((actor.login, actor.database_id) if actor else (None, None)),
        str(change.kind),
        change.facet and str(change.facet),
        change.field or change.login,
        *(side and (_iso(side.time) or _cell(side)) for side in (change.before, change.after)),
        *((_iso(between.start), _iso(between.end)) if between else (None, None)),
    ]


def _iso(time: datetime | None) -> str | None:
    return f"{time:%Y-%m-%dT%H:%M:%SZ}" if time else None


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
