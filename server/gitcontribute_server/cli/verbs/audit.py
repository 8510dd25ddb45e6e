import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gitcontribute_server.cli import options, output
from gitcontribute_server.cli.accounts import Accounts
from gitcontribute_server.cli.annotations import annotate, is_under_actions
from gitcontribute_server.cli.connection import Connection
from gitcontribute_server.cli.exits import ExitCode
from gitcontribute_server.cli.files import replacing
from gitcontribute_server.cli.output import note, say, with_retry_time
from gitcontribute_server.cli.syncing import Spending, progress_bar
from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.lockfile import Pin, lock_text, read_lock
from gitcontribute_server.inputs.roster import Omission, RosterEntry
from gitcontribute_server.model.wording import counted, label, listed

if TYPE_CHECKING:
    from gitcontribute import AuditResult

type Audited = tuple[RosterEntry, AuditResult]

_LONG_ENOUGH_FOR_ANY_ROSTER = timedelta(hours=6)
_LINES_TO_ANNOTATE = 10


@dataclass(frozen=True)
class AccountsOrCheckouts(Accounts):
    """Reads `audit DIR` as `audit --file DIR`."""

    logins: Annotated[
        list[str] | None,
        typer.Argument(metavar="LOGIN|DIR", help="Logins, profile URLs, actor keys or checkouts.", show_default=False),
    ] = None

    def __post_init__(self) -> None:
        folders = [word for word in self.logins or [] if word and not word.startswith("@") and os.path.isdir(word)]
        if unclear := next((word for word in folders if re.fullmatch(r"[\w-]+", word)), None):
            raise InputError(f"'{unclear}' is both a folder and a login. Write ./{unclear} or @{unclear}.")
        object.__setattr__(self, "logins", [word for word in self.logins or [] if word not in folders])
        object.__setattr__(self, "files", [*(self.files or []), *map(Path, folders)])
        super().__post_init__()


def audit(
    accounts: AccountsOrCheckouts,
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

    Exits with the gravest finding: 10 taken over, 11 gone, 12 renamed, 13 not a user, 14 could not check. With none,
    it exits with 3 if a row has no login or a team is unchecked.

    * `gitcontribute audit --file maintainers.csv --lock maintainers.lock`
    * `gitcontribute audit . --locked`, for the CODEOWNERS, OWNERS and MAINTAINERS files of a checkout
    """
    members, lock = accounts.members, accounts.lock_path
    takeovers = [_takeover(text) for text in accept_takeover or []]
    if (accept or takeovers) and lock is None:
        raise InputError("Accepted findings are recorded in a lock file. Name one with --lock.")
    in_lock = read_lock(lock) if lock and lock.exists() else {}
    pins = accounts.with_roster_pins(in_lock, dict(takeovers))
    with connection.open(create=True) as client, progress_bar() as bar:
        bar.add_task(f"Checking {counted(len(members), 'account')}", total=None)
        reply = client.github.audit_actors(
            [member.ref for member in members],
            pins=[pin.to_fields(ref) for ref, pin in pins.items()],
            accept=accept,
            accept_takeovers=[{"login": login, "holder_id": holder} for login, holder in takeovers],
            locked=locked,
            timeout=_LONG_ENOUGH_FOR_ANY_ROSTER,
        )

    # An ID that stands in the roster is not copied into the lock, unless a finding about it is accepted.
    replied = ((pin.ref, Pin.from_reply(pin)) for pin in reply.pins)
    next_lock = {ref: pin for ref, pin in replied if ref in in_lock or pin != pins.get(ref)}
    written = lock if next_lock != in_lock and not locked else None
    if written:
        with replacing(written) as file:
            file.write(lock_text(next_lock))

    audited = list(zip(members, reply.results, strict=True))
    spent = Spending()
    for usage in (*(accounts.group_reader.usage if accounts.group_reader else ()), reply.usage):
        spent.add(usage)
    if as_json:
        left_out = [each.place._asdict() | {"why": each.why} for each in accounts.omissions]
        found = {"results": [_record(*each) for each in audited], "left_out": left_out}
        output.print_json(found | {"lock": lock, "usage": spent.to_dict(), "advice": reply.advice})
    else:
        _print_findings(audited)
        say(f"{_summary(reply.results)} {spent}.")
    if is_under_actions():
        _annotate(audited, accounts.omissions)
    _note_next_steps(audited, lock, is_written=written is not None)
    for line in reply.advice:
        note(line, "cyan")
    return _exit_code(reply.gravest)


def _takeover(text: str) -> tuple[str, int]:
    if not (match := re.fullmatch(r"([^=]+)=([1-9][0-9]{0,17})", text.strip())):
        raise InputError(f"--accept-takeover takes LOGIN=ID, with the ID that the audit showed, not '{text}'.")
    return RosterEntry.parse(match[1]).identity, int(match[2])


def _exit_code(finding: str | None) -> ExitCode:
    return ExitCode.COMPLETE if finding == "ok" else ExitCode[(finding or "could_not_check").upper()]


def _is_news(result: AuditResult) -> bool:
    return result.finding != "ok" and (result.newly_accepted or not result.accepted)


def _news(audited: Sequence[Audited]) -> list[tuple[AuditResult, list[RosterEntry]]]:
    """The findings to show, gravest first, each with its logins. Those that went unchecked for one cause share one."""
    found: dict[tuple[str, str], tuple[AuditResult, list[RosterEntry]]] = {}
    for member, result in audited:
        if _is_news(result):
            key = (result.detail, "" if result.finding == "could_not_check" else member.identity)
            found.setdefault(key, (result, []))[1].append(member)
    return sorted(found.values(), key=lambda each: _exit_code(each[0].finding))


def _in_words(result: AuditResult) -> str:
    return with_retry_time(result.detail, result.retry_at) + " Accepted." * result.accepted


def _print_findings(audited: Sequence[Audited]) -> None:
    rows: list[list[output.Cell]] = [
        [
            listed((member.ref + " (emeritus)" * member.emeritus for member in members), 3),
            output.status(str(result.finding)),
            _in_words(result),
            listed((str(place) for member in members for place in member.places), 3),
        ]
        for result, members in _news(audited)
    ]
    if rows:
        headers = ["login", "finding", "detail", *["where"] * any(row[-1] for row in rows)]
        output.print_table(headers, (row[: len(headers)] for row in rows))


def _annotate(audited: Sequence[Audited], omissions: Sequence[Omission]) -> None:
    """GitHub shows only a step's first ten errors, so every finding gets one line before any gets a second."""
    marks = [
        (turn, result, members, place)
        for result, members in _news(audited)
        if not result.accepted
        for turn, place in enumerate(members[0].places[:_LINES_TO_ANNOTATE] or [None])
    ]
    for _, result, members, place in sorted(marks, key=lambda mark: mark[0]):
        who = listed((member.ref for member in members), 3)
        annotate("error", place, label(str(result.finding)).capitalize(), f"{who}: {_in_words(result)}")
    for omission in omissions[:_LINES_TO_ANNOTATE]:
        annotate("warning", omission.place, "Not audited", omission.why)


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
        "emeritus": member.emeritus,
        "places": [place._asdict() for place in member.places],
    }
