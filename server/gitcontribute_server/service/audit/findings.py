"""Compares what GitHub says of a login with the account that the login is pinned to."""

from collections.abc import Mapping
from dataclasses import dataclass

from gitcontribute import v1 as pb
from gitcontribute_server.model.refs import Ref

_GONE = "GitHub shows no such account: deleted, suspended, hidden or misspelt."


def pin_to(ref: Ref, database_id: int) -> pb.LoginPin:
    """An ID of 0 pins the login to nobody."""
    pin = pb.LoginPin(ref=ref.identity)
    if database_id:
        pin.database_id.value = database_id
    return pin


def first_pin(ref: Ref, answer: pb.SyncResult, known: pb.ActorResult) -> pb.LoginPin | None:
    """Whom a login without a pin stands for: an earlier holder that the corpus knew, or else today's."""
    if not _is_conclusive(answer):
        return None
    if answer.identity_change == pb.IDENTITY_CHANGE_LOGIN_REASSIGNED:
        return pin_to(ref, known.actor.database_id.value)
    if known.previous_holders:  # a sync saw the login change hands, and nobody has accepted that
        return pin_to(ref, known.previous_holders[0].database_id.value)
    return pin_to(ref, answer.database_id.value)


@dataclass(frozen=True)
class Check:
    """One ref, GitHub's answer to it, and its pin. It has no pin if it is new and GitHub did not answer."""

    ref: Ref
    answer: pb.SyncResult
    pin: pb.LoginPin | None

    @property
    def holder(self) -> pb.SyncResult | None:
        """The answer, if it is about an account that has the login now. It may instead have followed a rename."""
        answer = self.answer
        has_login = answer.status == pb.SYNC_STATUS_COMPLETE and self.ref.login in (None, answer.login.lower())
        return answer if has_login else None

    @property
    def pinned_id(self) -> int:
        return self.pin.database_id.value if self.pin else 0

    @property
    def ref_to_look_up(self) -> str | None:
        """The pinned account, if the login no longer leads to it."""
        leads_elsewhere = _is_conclusive(self.answer) and self.pinned_id not in (0, self.answer.database_id.value)
        return f"github:id:{self.pinned_id}" if leads_elsewhere else None

    def judge(self, looked_up: Mapping[str, pb.SyncResult]) -> pb.AuditResult:
        result = self._finding(looked_up[self.ref_to_look_up] if self.ref_to_look_up else self.answer)
        if self.pinned_id:
            result.pinned_id.value = self.pinned_id
        if self.holder:
            result.holder_id.CopyFrom(self.holder.database_id)
        return result

    def _finding(self, pinned: pb.SyncResult) -> pb.AuditResult:
        """`pinned` is GitHub's answer about the pinned account, if there is one."""
        if not _is_conclusive(self.answer):
            return _unchecked(self.answer)
        holder = self.holder
        login_now = pinned.login if self.pinned_id and pinned.status == pb.SYNC_STATUS_COMPLETE else ""
        if holder and holder.database_id.value != self.pinned_id:
            kind = "" if holder.kind == pb.ACTOR_KIND_USER else f", of the kind {_kind(holder)}"
            detail = f"Now ID {holder.database_id.value}{kind}. {self._fate(pinned, login_now)}"
            return pb.AuditResult(finding=pb.AUDIT_FINDING_TAKEN_OVER, detail=detail, renamed_to=login_now)
        if holder and holder.kind != pb.ACTOR_KIND_USER:
            return pb.AuditResult(finding=pb.AUDIT_FINDING_NOT_A_USER, detail=f"Its kind is {_kind(holder)}.")
        if holder:
            return pb.AuditResult(finding=pb.AUDIT_FINDING_OK)
        if login_now and login_now.lower() != self.ref.login:
            return pb.AuditResult(finding=pb.AUDIT_FINDING_RENAMED, detail=f"Now {login_now}.", renamed_to=login_now)
        if not self.pinned_id or pinned.status == pb.SYNC_STATUS_NOT_FOUND:
            return pb.AuditResult(finding=pb.AUDIT_FINDING_GONE, detail=_GONE)
        if login_now:
            detail = "GitHub finds its ID, but not its login."
            return pb.AuditResult(finding=pb.AUDIT_FINDING_COULD_NOT_CHECK, detail=detail)
        return _unchecked(pinned)

    def _fate(self, pinned: pb.SyncResult, login_now: str) -> str:
        """What became of the account that lost the login."""
        if not self.pinned_id:
            return "It named nobody when it was first checked."
        fate = f"is now {login_now}" if login_now else "is gone" if _is_conclusive(pinned) else "could not be looked up"
        return f"It was ID {self.pinned_id}, which {fate}."


def _is_conclusive(answer: pb.SyncResult) -> bool:
    return answer.status in (pb.SYNC_STATUS_COMPLETE, pb.SYNC_STATUS_NOT_FOUND)


def _kind(account: pb.SyncResult) -> str:
    return pb.ActorKind.Name(account.kind).removeprefix("ACTOR_KIND_").lower()


def _unchecked(answer: pb.SyncResult) -> pb.AuditResult:
    return pb.AuditResult(
        finding=pb.AUDIT_FINDING_COULD_NOT_CHECK,
        reason=answer.reason,
        detail=answer.detail or "GitHub gave no answer.",
        retry_at=answer.retry_at if answer.HasField("retry_at") else None,
    )
