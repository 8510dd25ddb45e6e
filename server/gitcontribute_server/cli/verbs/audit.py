import re
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gitcontribute_server.cli import options, output
from gitcontribute_server.cli.accounts import Accounts
from gitcontribute_server.cli.connection import Connection
from gitcontribute_server.cli.exits import ExitCode
from gitcontribute_server.cli.files import replacing
from gitcontribute_server.cli.output import note, say, with_retry_time
from gitcontribute_server.cli.syncing import Spending, progress_bar
from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.lockfile import Pin, lock_text, read_lock
from gitcontribute_server.inputs.roster import RosterEntry
from gitcontribute_server.model.wording import counted, listed

if TYPE_CHECKING:
    from gitcontribute import AcceptedTakeoverFields, AuditResult

type Audited = tuple[RosterEntry, AuditResult]

_LONG_ENOUGH_FOR_ANY_ROSTER = timedelta(hours=6)


def audit(
    accounts: Accounts,
    connection: Connection,
    accept: Annotated[
        bool,
        typer.Option("--accept", help="Record in the lock what is gone, renamed or not a user. Never a takeover."),
    ] = False,
    accept_takeover: Annotated[
        list[str] | None,
        typer.Option(
            "--accept-takeover", metavar="LOGIN=ID", help="Pin a taken-over login to this new holder. Repeatable."
        ),
    ] = None,
    locked: Annotated[
        bool, typer.Option("--locked", help="For CI: never write the lock, and refuse a login that it does not pin.")
    ] = False,
    as_json: options.AsJson = False,
) -> ExitCode:
    """Check a roster for logins that were renamed, taken over or deleted.

    The first audit pins each login to its account's numeric ID in a lock file. Commit that file, and a CI runner with
    an empty corpus still catches a takeover. A finding keeps failing until you mend the roster or accept it.

    Exits with the gravest finding: 10 taken over, 11 gone, 12 renamed, 13 not a user, 14 could not check.

    * `gitcontribute audit --file maintainers.csv --lock maintainers.lock`
    * `gitcontribute audit --file maintainers.csv --locked`
    """
    members, lock = accounts.members, accounts.lock_path
    takeovers = [_takeover(text) for text in accept_takeover or []]
    if (accept or takeovers) and lock is None:
        raise InputError("Accepted findings are recorded in a lock file. Name one with --lock.")
    pins = read_lock(lock) if lock and lock.exists() else {}
    with connection.open(create=True) as client, progress_bar() as bar:
        bar.add_task(f"Checking {counted(len(members), 'account')}", total=None)
        reply = client.github.audit_actors(
            [member.ref for member in members],
            pins=[pin.to_fields(ref) for ref, pin in pins.items()],
            accept=accept,
            accept_takeovers=takeovers,
            locked=locked,
            timeout=_LONG_ENOUGH_FOR_ANY_ROSTER,
        )

    next_pins = {pin.ref: Pin.from_reply(pin) for pin in reply.pins}
    written = lock if next_pins != pins and not locked else None
    if written:
        with replacing(written) as file:
            file.write(lock_text(next_pins))

    audited = list(zip(members, reply.results, strict=True))
    spent = Spending()
    spent.add(reply.usage)
    if as_json:
        results = [_record(*each) for each in audited]
        output.print_json({"results": results, "lock": lock, "usage": spent.to_dict(), "advice": reply.advice})
    else:
        _print_findings(audited)
        say(f"{_summary(reply.results)} {spent}.")
    _note_next_steps(audited, lock, is_written=written is not None)
    for line in reply.advice:
        note(line, "cyan")
    return _exit_code(reply.gravest)


def _takeover(text: str) -> AcceptedTakeoverFields:
    if not (match := re.fullmatch(r"([^=]+)=([1-9][0-9]{0,17})", text.strip())):
        raise InputError(f"--accept-takeover takes LOGIN=ID, with the ID that the audit showed, not '{text}'.")
    return {"login": match[1], "holder_id": int(match[2])}


def _exit_code(finding: str | None) -> ExitCode:
    return ExitCode.COMPLETE if finding == "ok" else ExitCode[(finding or "could_not_check").upper()]


def _is_news(result: AuditResult) -> bool:
    return result.finding != "ok" and (result.newly_accepted or not result.accepted)


def _print_findings(audited: Sequence[Audited]) -> None:
    """A row for each finding, gravest first. Logins that went unchecked for one cause share a row."""
    rows: dict[tuple[str, str, str], list[str]] = {}
    for member, result in sorted(audited, key=lambda each: _exit_code(each[1].finding)):
        if _is_news(result):
            alone = "" if result.finding == "could_not_check" else member.identity
            detail = with_retry_time(result.detail, result.retry_at) + " Accepted." * result.accepted
            rows.setdefault((str(result.finding), detail, alone), []).append(member.ref)
    if rows:
        table = ((listed(refs, 3), output.status(finding), detail) for (finding, detail, _), refs in rows.items())
        output.print_table(["login", "finding", "detail"], table)


def _summary(results: Sequence[AuditResult]) -> str:
    unchecked = sum(result.finding == "could_not_check" for result in results)
    earlier = sum(result.accepted and not result.newly_accepted for result in results)
    others = ((earlier, "accepted earlier"), (unchecked, "not checked"))
    rest = "".join(f", {number:,} {words}" for number, words in others if number)
    return f"{counted(len(results), 'login')}: {counted(sum(map(_is_news, results)) - unchecked, 'finding')}{rest}."


def _note_next_steps(audited: Sequence[Audited], lock: Path | None, *, is_written: bool) -> None:
    if lock is None:
        note("With no lock file, only this corpus remembers whom each login named. Name one with --lock.")
        return
    if is_written:
        new = [member.ref for member, result in audited if result.newly_pinned]
        note(f"Updated {lock}{f', with new pins for {listed(new)}' if new else ''}. Commit it.")
    failing = [(member, result) for member, result in audited if _is_news(result) and not result.accepted]
    if any(result.finding not in ("taken_over", "could_not_check") for _, result in failing):
        note("Mend the roster, or record what is gone, renamed or not a user with --accept.")
    if taken := [f"{member.login}={result.holder_id}" for member, result in failing if result.finding == "taken_over"]:
        note(f"Remove a taken-over login. Only if you trust its new holder: --accept-takeover {taken[0]}")


def _record(member: RosterEntry, result: AuditResult) -> dict[str, Any]:
    return {
        "login": member.login or member.ref,
        "finding": result.finding,
        "accepted": result.accepted,
        "pinned_id": result.pinned_id,
        "holder_id": result.holder_id,
        "renamed_to": result.renamed_to or None,
        "detail": with_retry_time(result.detail, result.retry_at),
    }
