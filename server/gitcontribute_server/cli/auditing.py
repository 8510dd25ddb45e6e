"""Compares what GitHub says of each login with the account that the lock pins it to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from gitcontribute_server.cli.exits import ExitCode
from gitcontribute_server.cli.syncing import SyncRun, why_short
from gitcontribute_server.inputs.lockfile import Pin
from gitcontribute_server.inputs.roster import RosterEntry
lazy from gitcontribute import in_batches

if TYPE_CHECKING:
    from gitcontribute import ActorResult, Client, SyncResult

Finding = Literal["ok", "taken_over", "gone", "renamed", "not_a_user", "could_not_check"]


@dataclass(frozen=True)
class Check:
    """What an audit learned of one login."""

    member: RosterEntry
    finding: Finding
    pin: Pin | None
    """Whom the login stands for: from the lock, else as first seen. None if even that is unknown."""
    detail: str = ""
    holder_id: int | None = None
    """The account that has the login now."""
    renamed_to: str | None = None
    """The pinned account's login now, if it has another."""
    holder_is_user: bool = True

    @property
    def _mark(self) -> str:
        """The finding as the lock records it once it is accepted."""
        return f"renamed:{self.renamed_to.lower()}" if self.finding == "renamed" and self.renamed_to else self.finding

    @property
    def accepted(self) -> bool:
        return self.pin is not None and self.pin.accepted == self._mark

    @property
    def exit_code(self) -> ExitCode:
        return ExitCode.COMPLETE if self.finding == "ok" or self.accepted else ExitCode[self.finding.upper()]

    def next_pin(self, *, accept: bool) -> Pin | None:
        """The lock's line after this audit. A finding changes it only on `accept`."""
        if self.pin is None or self.finding == "could_not_check":
            return self.pin
        if self.finding == "ok":
            return Pin(self.pin.database_id)
        if not accept:
            return self.pin
        if self.finding == "taken_over":
            return Pin(self.holder_id, "" if self.holder_is_user else "not_a_user")
        return Pin(self.pin.database_id, self._mark)


def audit_members(client: Client, run: SyncRun, members: Sequence[RosterEntry], pins: Mapping[str, Pin]) -> list[Check]:
    """Checks 100 logins a request, and then looks up the pinned account of each login that no longer names it."""

    unpinned = [member.ref for member in members if member.identity not in pins]
    known = {each.ref: each for each in in_batches(client.corpus.get_actors, unpinned).results} if unpinned else {}
    answers = {result.ref: result for result in run.sync([member.ref for member in members], "Checking")}
    if run.error and not answers:
        raise run.error
    sightings = [_Sighting(member, answers.get(member.ref), pins.get(member.identity)) for member in members]
    for sighting in sightings:
        sighting.pin = sighting.pin or sighting.first_pin(known[sighting.member.ref])

    wanted = dict.fromkeys(filter(None, (sighting.ref_to_look_up() for sighting in sightings)))
    looked_up = {result.ref: result for result in run.sync(list(wanted), "Looking up")}
    return [sighting.judge(looked_up, run.stopped or "") for sighting in sightings]


@dataclass
class _Sighting:
    member: RosterEntry
    answer: SyncResult | None
    pin: Pin | None

    @property
    def _holder(self) -> SyncResult | None:
        """The answer, if it is about an account that has the login now. It may instead have followed a rename."""
        answer = self.answer
        found = answer and answer.status == "complete" and self.member.login in (None, answer.login.lower())
        return answer if found else None

    def first_pin(self, known: ActorResult) -> Pin | None:
        """Whom a login that is new to the lock stands for: an earlier holder that the corpus knew, else today's."""
        if not _is_conclusive(self.answer) or self.answer is None:
            return None
        if self.answer.identity_change == "login_reassigned":
            return Pin(known.actor.database_id if known.actor else None)
        if known.previous_holders:  # a sync saw it change hands, and nobody has accepted that
            return Pin(known.previous_holders[0].database_id)
        return Pin(self.answer.database_id)

    def ref_to_look_up(self) -> str | None:
        if self.answer and self.pin and _is_conclusive(self.answer) and self.answer.database_id != self.pin.database_id:
            return self.pin.ref
        return None

    def judge(self, looked_up: Mapping[str, SyncResult], stopped: str) -> Check:
        member, pin, holder = self.member, self.pin, self._holder
        if pin is None or not _is_conclusive(self.answer):
            return Check(member, "could_not_check", pin, why_short(self.answer) if self.answer else stopped)

        ref = self.ref_to_look_up()
        pinned = looked_up.get(ref) if ref else self.answer if pin.database_id else None
        now = pinned.login if pinned and pinned.status == "complete" else None
        if holder and holder.database_id != pin.database_id:
            detail = f"Now ID {holder.database_id}. {_fate(pin, pinned, now)}"
            return Check(member, "taken_over", pin, detail, holder.database_id, now, holder.kind == "user")
        if holder and holder.kind != "user":
            return Check(member, "not_a_user", pin, f"Its kind is {holder.kind}.", holder.database_id)
        if holder:
            return Check(member, "ok", pin, holder_id=holder.database_id)
        if now and now.lower() != member.login:
            return Check(member, "renamed", pin, f"Now {now}.", renamed_to=now)
        if pin.database_id is None or (pinned and pinned.status == "not_found"):
            return Check(member, "gone", pin, "GitHub shows no such account: deleted, suspended, hidden or misspelt.")
        why = "GitHub finds its ID, but not its login." if now else why_short(pinned) if pinned else stopped
        return Check(member, "could_not_check", pin, why)


def _is_conclusive(answer: SyncResult | None) -> bool:
    return answer is not None and answer.status in ("complete", "not_found")


def _fate(pin: Pin, pinned: SyncResult | None, now: str | None) -> str:
    """What became of the account that lost a login."""
    if pin.database_id is None:
        return "It named nobody when it was first checked."
    fate = f"is now {now}" if now else "is gone" if _is_conclusive(pinned) else "could not be looked up"
    return f"It was ID {pin.database_id}, which {fate}."
