from typing import TYPE_CHECKING, Annotated

import typer

from gitcontribute_server.cli import options, output
from gitcontribute_server.cli.connection import Connection
from gitcontribute_server.cli.deleting import DryRun, Yes, confirm
from gitcontribute_server.cli.exits import ExitCode
from gitcontribute_server.cli.output import moment, say
from gitcontribute_server.inputs.periods import parse_past
from gitcontribute_server.model.wording import counted, listed

if TYPE_CHECKING:
    from gitcontribute import PruneResponse


def prune(
    connection: Connection,
    before: Annotated[
        str, typer.Option("--before", metavar="TIME", help="A date, a time with its offset, or an age such as `90d`.")
    ],
    dry_run: DryRun = False,
    yes: Yes = False,
    as_json: options.AsJson = False,
) -> ExitCode:
    """Delete the history before a time, and the jobs that had ended by then. Today's facts and named snapshots stay.

    * `gitcontribute prune --before 90d --dry-run`
    """
    limit = parse_past(before)
    with connection.open() as client:
        outcome = client.corpus.prune(limit, dry_run=True) if dry_run or not yes else None
        if outcome is None or (outcome.deleted and not dry_run):
            if outcome:
                confirm(f"Delete {_size(outcome)} from before {moment(limit)} in {connection.describe()}?", yes=yes)
            outcome = client.corpus.prune(limit)
    if as_json:
        output.print_json({"dry_run": dry_run, "before": limit, **outcome.to_dict()})
        return ExitCode.COMPLETE
    if outcome.deleted:
        say(f"{'Would delete' if dry_run else 'Deleted'} {_size(outcome)} from before {moment(limit)}.")
        output.print_table(["table", "rows"], ([each.table, each.rows] for each in outcome.deleted), right=["rows"])
    else:
        say(f"There is nothing to prune before {moment(limit)}.")
    if outcome.spared_names:
        say(f"Kept by name: {listed(outcome.spared_names)}.")
    return ExitCode.COMPLETE


def _size(outcome: PruneResponse) -> str:
    return f"{counted(outcome.snapshots, 'snapshot')} ({counted(sum(each.rows for each in outcome.deleted), 'row')})"
