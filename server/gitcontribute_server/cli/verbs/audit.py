from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import typer

from gitcontribute_server.cli import options, output
from gitcontribute_server.cli.accounts import Accounts
from gitcontribute_server.cli.auditing import Check, audit_members
from gitcontribute_server.cli.connection import Connection
from gitcontribute_server.cli.exits import ExitCode
from gitcontribute_server.cli.files import replacing
from gitcontribute_server.cli.output import note, say
from gitcontribute_server.cli.syncing import SyncRun
from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.lockfile import Pin, lock_text, read_lock
from gitcontribute_server.model.wording import counted, listed


def audit(
    accounts: Accounts,
    connection: Connection,
    accept: Annotated[
        bool, typer.Option("--accept", help="Record the findings in the lock. A taken-over login gets its new holder.")
    ] = False,
    locked: Annotated[
        bool, typer.Option("--locked", help="For CI: never write the lock, and refuse a login that it does not pin.")
    ] = False,
    as_json: options.AsJson = False,
) -> ExitCode:
    """Check a roster for logins that were renamed, taken over or deleted.

    The first audit pins each login to its account's numeric ID in a lock file. Commit that file, and a CI runner with
    an empty corpus still catches a takeover. A finding keeps failing until you mend the roster or pass --accept.

    Exits with the gravest finding: 10 taken over, 11 gone, 12 renamed, 13 not a user, 14 could not check.

    * `gitcontribute audit --file maintainers.csv --lock maintainers.lock`
    * `gitcontribute audit --file maintainers.csv --locked`
    """
    members, lock = accounts.members, accounts.lock_path
    if accept and lock is None:
        raise InputError("--accept records findings in a lock file. Name one with --lock.")
    pins = read_lock(lock) if lock and lock.exists() else {}
    if locked and accept:
        raise InputError("--accept writes the lock, which --locked forbids.")
    if locked and (unpinned := [member.ref for member in members if member.login and member.identity not in pins]):
        raise InputError(f"No lock pins {listed(unpinned)}. Audit once without --locked, and commit the lock.")
    with connection.open(create=True) as client:
        run = SyncRun(client)
        checks = audit_members(client, run, members, pins)

    updated = pins if locked else _next_pins(pins, checks, accept)
    if lock and updated != pins:
        with replacing(lock) as file:
            file.write(lock_text(updated))
    open_checks = [check for check in checks if check.exit_code and (not accept or check.finding == "could_not_check")]

    if as_json:
        results = [_record(check, accept) for check in checks]
        output.print_json({"results": results, "lock": lock, "usage": run.spent.to_dict(), "advice": run.advice})
    else:
        print_findings(checks)
        say(f"{_summary(checks)} {run.spent}.")
    if lock and updated != pins:
        note(f"{'Accepted the findings, and updated' if accept else 'Updated'} {lock}. Commit it.")
    if lock is None:
        note("With no lock file, only this corpus remembers whom each login named. Name one with --lock.")
    elif any(check.finding != "could_not_check" for check in open_checks):
        note("Mend the roster, or record the findings with --accept, which pins a taken-over login to its new holder.")
    run.print_advice()
    return min((check.exit_code for check in open_checks), default=ExitCode.COMPLETE)


def _next_pins(pins: Mapping[str, Pin], checks: Sequence[Check], accept: bool) -> dict[str, Pin]:
    """A login that leaves the roster keeps its pin, so that a cut roster costs nothing and a return is checked."""
    updated = dict(pins)
    for check in checks:
        identity, pin = check.member.identity, check.next_pin(accept=accept)
        # A ref that is an ID needs a line only for an accepted finding.
        if pin and (check.member.login or pin.accepted or identity in pins):
            updated[identity] = pin
        if accept and pin and check.finding == "renamed" and check.renamed_to:
            # Or whoever has the new login by the time that the roster is mended would be trusted.
            updated.setdefault(check.renamed_to.lower(), Pin(pin.database_id))
    return updated


def print_findings(checks: Sequence[Check]) -> None:
    """A row for each finding, gravest first. Logins that went unchecked for one cause share a row."""
    rows: dict[tuple[str, str, str], list[str]] = {}
    for check in sorted((check for check in checks if check.exit_code), key=lambda check: check.exit_code):
        alone = "" if check.finding == "could_not_check" else check.member.identity
        rows.setdefault((check.finding, check.detail, alone), []).append(check.member.ref)
    if rows:
        table = ((listed(refs, 3), output.status(finding), detail) for (finding, detail, _), refs in rows.items())
        output.print_table(["login", "finding", "detail"], table)


def _summary(checks: Sequence[Check]) -> str:
    unchecked = sum(check.finding == "could_not_check" for check in checks)
    findings = sum(bool(check.exit_code) for check in checks) - unchecked
    others = ((sum(check.accepted for check in checks), "accepted earlier"), (unchecked, "not checked"))
    rest = "".join(f", {number:,} {words}" for number, words in others if number)
    return f"{counted(len(checks), 'login')}: {counted(findings, 'finding')}{rest}."


def _record(check: Check, accept: bool) -> dict[str, Any]:
    return {
        "login": check.member.login or check.member.ref,
        "finding": check.finding,
        "accepted": check.accepted or (accept and check.finding not in ("ok", "could_not_check")),
        "pinned_id": check.pin.database_id if check.pin else None,
        "holder_id": check.holder_id,
        "renamed_to": check.renamed_to,
        "detail": check.detail,
    }
