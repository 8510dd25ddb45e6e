"""An audit's pins: those that it was given, what it may accept, and those that it hands back."""

from collections.abc import Collection, Iterable

from gitcontribute import InvalidArgumentError
from gitcontribute import v1 as pb
from gitcontribute_server.model.refs import Ref, parse_ref
from gitcontribute_server.model.wording import listed
from gitcontribute_server.service.audit.findings import Check, pin_to

_ACCEPTABLE = (pb.AUDIT_FINDING_GONE, pb.AUDIT_FINDING_RENAMED, pb.AUDIT_FINDING_NOT_A_USER)
"""These leave a login pinned to the account that it had, so accepting one unseen trusts no stranger."""


class Pins:
    """Refuses, before anything is sent, a request whose pins or acceptances make no sense."""

    def __init__(self, request: pb.AuditActorsRequest, refs: Collection[Ref]) -> None:
        self.given = _by_identity(request.pins)
        self._next = dict(self.given)
        self._accept, self._locked = request.accept, request.locked
        self._new_holders = _new_holders(request.accept_takeovers, refs)
        if request.locked and (request.accept or request.accept_takeovers):
            raise InvalidArgumentError("Accepting changes the pins, which a locked audit may not.")
        if request.locked and (unpinned := [ref.login for ref in refs if ref.login and ref.login not in self.given]):
            raise InvalidArgumentError(
                f"Nothing pins {listed(unpinned)}, and a locked audit trusts no login without a pin. "
                "Audit once unlocked, and keep the pins."
            )

    def settle(self, check: Check, result: pb.AuditResult) -> None:
        """Marks the result as accepted or not, and works out its next pin."""
        if check.pin is None or result.finding == pb.AUDIT_FINDING_COULD_NOT_CHECK:
            if check.pin:
                self._keep(check.ref, check.pin, result)
            return
        pin = check.pin
        if result.finding == pb.AUDIT_FINDING_OK:
            pin = pin_to(check.ref, check.pinned_id)
        elif result.finding == pb.AUDIT_FINDING_TAKEN_OVER:
            pin = self._after_takeover(check, result) or pin
        elif (pin.accepted, pin.renamed_to) == (result.finding, result.renamed_to.lower()):
            result.accepted = True
        elif self._accept:
            result.accepted = result.newly_accepted = True
            pin = pin_to(check.ref, check.pinned_id)
            pin.accepted, pin.renamed_to = result.finding, result.renamed_to.lower()
        self._keep(check.ref, pin, result)
        if self._accept and result.finding == pb.AUDIT_FINDING_RENAMED:
            # Otherwise whoever has the new login by the time that the roster is mended would be trusted.
            self._next.setdefault(pin.renamed_to, pin_to(Ref(login=pin.renamed_to), check.pinned_id))

    def next_pins(self) -> list[pb.LoginPin]:
        return [self._next[identity] for identity in sorted(self._next)]

    def _after_takeover(self, check: Check, result: pb.AuditResult) -> pb.LoginPin | None:
        """The pin of the new holder, if that is the very account that the caller named."""
        trusted = self._new_holders.get(check.ref.identity)
        if trusted != result.holder_id.value:
            if trusted:
                result.detail += f" Not accepted: ID {trusted} does not hold it."
            return None
        result.accepted = result.newly_accepted = True
        pin = pin_to(check.ref, trusted)
        if check.answer.kind != pb.ACTOR_KIND_USER:
            pin.accepted = pb.AUDIT_FINDING_NOT_A_USER
        return pin

    def _keep(self, ref: Ref, pin: pb.LoginPin, result: pb.AuditResult) -> None:
        # A ref that is an ID needs a pin only for an accepted finding.
        if not self._locked and (ref.login or pin.accepted or ref.identity in self.given):
            self._next[ref.identity] = pin
            result.newly_pinned = bool(ref.login) and ref.identity not in self.given


def _by_identity(pins: Iterable[pb.LoginPin]) -> dict[str, pb.LoginPin]:
    found: dict[str, pb.LoginPin] = {}
    for given in pins:
        ref = parse_ref(given.ref)
        if given.HasField("database_id") and not given.database_id.value:
            raise InvalidArgumentError(f"The pin of {ref.identity} has the ID 0. For nobody, leave database_id out.")
        if given.accepted and given.accepted not in _ACCEPTABLE:
            raise InvalidArgumentError(f"The pin of {ref.identity} may accept only gone, renamed or not_a_user.")
        if (given.accepted == pb.AUDIT_FINDING_RENAMED) != bool(given.renamed_to):
            raise InvalidArgumentError(f"The pin of {ref.identity} needs renamed_to with an accepted rename, only.")
        pin = pin_to(ref, given.database_id.value)
        pin.accepted, pin.renamed_to = given.accepted, given.renamed_to.lower()
        if found.setdefault(ref.identity, pin) != pin:
            raise InvalidArgumentError(f"{ref.identity} has two different pins. Keep the right one.")
    return found


def _new_holders(takeovers: Iterable[pb.AcceptedTakeover], refs: Collection[Ref]) -> dict[str, int]:
    logins = {ref.login for ref in refs if ref.login}
    holders: dict[str, int] = {}
    for takeover in takeovers:
        login = parse_ref(takeover.login).identity
        if login not in logins:
            raise InvalidArgumentError(f"Cannot accept a takeover of {login}: it is not among the logins to audit.")
        if not takeover.holder_id or holders.setdefault(login, takeover.holder_id) != takeover.holder_id:
            raise InvalidArgumentError(f"To accept a takeover of {login}, give one ID: that of its new holder.")
    return holders
