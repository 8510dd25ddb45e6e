from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gitcontribute_server.cli import options, output
from gitcontribute_server.cli.accounts import Accounts, in_calls
from gitcontribute_server.cli.connection import Connection
from gitcontribute_server.cli.deleting import DryRun, Yes, confirm
from gitcontribute_server.cli.exits import ExitCode
from gitcontribute_server.cli.files import replacing
from gitcontribute_server.cli.output import note
from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.files import read_text
from gitcontribute_server.model.wording import counted, label, listed

if TYPE_CHECKING:
    from gitcontribute import Client, ForgetResult


def forget(
    accounts: Accounts,
    connection: Connection,
    replay_list: Annotated[
        Path | None,
        typer.Option("--replay-list", metavar="FILE", help="Add the IDs here, to forget them again after a restore."),
    ] = None,
    dry_run: DryRun = False,
    yes: Yes = False,
    as_json: options.AsJson = False,
) -> ExitCode:
    """Erase accounts from every snapshot, and never store them again.

    * `gitcontribute forget octocat --replay-list forgotten.txt`
    * `gitcontribute forget --file forgotten.txt --yes`, after restoring a backup
    """
    refs = [ref for member in accounts.members if (ref := accounts.ref_of(member))]
    nobody = [member.ref for member in accounts.members if not accounts.ref_of(member)]
    listed_before = _read_list(replay_list)
    with connection.open() as client:
        results, deleted = _forget(client, refs, dry_run=True)
        settled = [result for result in results if result.status not in ("not_found", "ambiguous")]
        ids = [result.replay_ref for result in settled if result.replay_ref]
        # From here on by ID where there is one, so that whoever was shown is who is erased.
        chosen = [result.replay_ref or result.ref for result in settled]
        if not dry_run:
            if new := [_named(result) for result in results if result.status in ("erased", "barred")]:
                confirm(f"Forget {listed(new, 20)} in {connection.describe()}?", yes=yes)
            if replay_list and ids:  # first, so that no erasure is ever missing from it
                with replacing(replay_list) as file:
                    file.writelines(f"{ref}\n" for ref in dict.fromkeys([*listed_before, *ids]))
            # Even with nobody to erase, the call ends a wipe of the files that an earlier one could not.
            _, deleted = _forget(client, chosen or refs[:1], dry_run=False)

    nobody += [result.ref for result in results if result.status == "not_found"]
    if as_json:
        tables = [{"table": table, "rows": rows} for table, rows in sorted(deleted.items())]
        output.print_json({"dry_run": dry_run, "results": [each.to_dict() for each in results], "deleted": tables})
    else:
        rows = ([each.ref, each.login or None, _outcome(each, dry_run), each.replay_ref or None] for each in results)
        output.print_table(["ref", "login", "outcome", "ID"], rows)
        note(f"{'Would delete' if dry_run else 'Deleted'} {counted(deleted.total(), 'row')}.")
        if ids and not dry_run and not replay_list:
            note("Keep these IDs, and forget them again if you restore a backup. --replay-list FILE collects them.")
    if nobody:
        note(f"Nobody in the corpus holds {listed(nobody)}. To bar an account, give github:id:NUMBER.", "yellow")
    for result in results:
        if result.status == "ambiguous":
            holders = listed([f"{each.ref} (now {each.login})" for each in result.candidates], 20)
            note(f"{result.ref} has belonged to more than one account. Give the ID that you mean: {holders}.", "yellow")
        elif result.status == "erased" and not result.replay_ref:
            note(f"The corpus has no ID for {result.ref}. To bar the account too, give github:id:NUMBER.", "yellow")
    return ExitCode.of(anything=bool(settled), everything=not nobody and len(settled) == len(results))


def _forget(client: Client, refs: list[str], *, dry_run: bool) -> tuple[list[ForgetResult], Counter[str]]:
    results: list[ForgetResult] = []
    deleted: Counter[str] = Counter()
    for some in in_calls(refs):
        response = client.corpus.forget_actors(some, dry_run=dry_run)
        results += response.results
        deleted.update({each.table: each.rows for each in response.deleted})
    return results, deleted


def _read_list(path: Path | None) -> list[str]:
    refs = read_text(path).split() if path and path.exists() else []
    if not all(ref.startswith(("github:id:", "github:node:")) for ref in refs):
        raise InputError(f"{path} holds more than IDs, so it is no replay list. Name another file.")
    return refs


def _named(result: ForgetResult) -> str:
    return f"{result.login} ({result.replay_ref or 'no known ID'})" if result.login else result.replay_ref


def _outcome(result: ForgetResult, dry_run: bool) -> str:
    status = label(str(result.status))
    return f"would be {status}" if dry_run and status in ("erased", "barred") else status
