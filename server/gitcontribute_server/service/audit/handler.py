"""Runs an audit: 100 logins a request, and then a look-up by ID for each login that no longer names its account."""

from collections.abc import Iterator, Sequence
from itertools import batched

from gitcontribute import GitContributeError
from gitcontribute import v1 as pb
from gitcontribute_server.corpus.read.actors import get_actors
from gitcontribute_server.model.refs import Ref, parse_ref
from gitcontribute_server.service.audit.findings import Check, first_pin
from gitcontribute_server.service.audit.pins import Pins
from gitcontribute_server.service.backend import Call
from gitcontribute_server.service.syncing import sync_actors

_REFS_AT_ONCE = 1000
"""Enough to keep every connection to GitHub busy, and few enough that memory does not grow with the roster."""

_TOO_MANY_FOR_BAD_LUCK = 10


def audit_actors(call: Call, request: pb.AuditActorsRequest) -> pb.AuditActorsResponse:
    refs = [parse_ref(text) for text in request.users]
    distinct = list({ref.identity: ref for ref in refs}.values())
    pins = Pins(request, distinct)
    response = pb.AuditActorsResponse()
    results: dict[str, pb.AuditResult] = {}
    identities = _Identities(call, request.max_requests, response)
    for some in batched(distinct, _REFS_AT_ONCE, strict=False):
        checks = list(_checks(call, identities, some, pins))
        looked_up = identities.read([check.ref_to_look_up for check in checks if check.ref_to_look_up])
        for check in checks:
            result = results[check.ref.identity] = check.judge(looked_up)
            pins.settle(check, result)

    for text, ref in zip(request.users, refs, strict=True):
        response.results.append(results[ref.identity])
        response.results[-1].ref = text
    failing = (each.finding for each in results.values() if each.finding != pb.AUDIT_FINDING_OK and not each.accepted)
    response.gravest = min(failing, default=pb.AUDIT_FINDING_OK)
    response.pins.extend(pins.next_pins())
    return response


def _checks(call: Call, identities: _Identities, refs: Sequence[Ref], pins: Pins) -> Iterator[Check]:
    texts = [_text_of(ref) for ref in refs]
    unpinned = [text for text, ref in zip(texts, refs, strict=True) if ref.identity not in pins.given]
    # Before the sync, which makes today's holder the one that the corpus knows.
    with call.backend.corpus.view(sees_viewer_scope=call.sees_viewer_scope) as view:
        known = {each.ref: each for each in get_actors(view, pb.GetActorsRequest(refs=unpinned)).results}
    answers = identities.read(texts)
    for text, ref in zip(texts, refs, strict=True):
        yield Check(ref, answers[text], pins.given.get(ref.identity) or first_pin(ref, answers[text], known[text]))


def _text_of(ref: Ref) -> str:
    return f"github:node:{ref.node_id}" if ref.node_id else ref.identity


class _Identities:
    """An audit's syncs, within one budget. What they cost is added to the response."""

    def __init__(self, call: Call, max_requests: int, response: pb.AuditActorsResponse) -> None:
        self._call, self._max_requests, self._response = call, max_requests, response
        self._stopped: pb.SyncResult | None = None
        """Once set, nothing more is sent, and this is the answer to every ref."""

    def read(self, refs: Sequence[str]) -> dict[str, pb.SyncResult]:
        answers = self._sync(refs) if refs and not self._stopped else {}
        return dict.fromkeys(refs, self._stopped) | answers if self._stopped else answers

    def _sync(self, refs: Sequence[str]) -> dict[str, pb.SyncResult]:
        response = self._response
        left = self._max_requests and self._max_requests - response.usage.requests
        request = pb.SyncActorsRequest(users=refs, max_requests=left)
        try:
            reply = sync_actors(self._call, request)
        except GitContributeError as error:
            if not response.snapshot:  # nothing was checked yet, so there are no findings to lose
                raise
            self._stop(pb.ErrorReason.Value(f"ERROR_REASON_{error.reason.name}"), str(error))
            return {}
        reply.usage.requests += response.usage.requests
        reply.usage.points += response.usage.points
        response.usage.MergeFrom(reply.usage)
        response.snapshot = reply.snapshot
        response.advice.extend([line for line in reply.advice if line not in response.advice])

        reasons = {result.reason for result in reply.results}
        if len(refs) >= _TOO_MANY_FOR_BAD_LUCK and reasons == {pb.ERROR_REASON_GITHUB_UNAVAILABLE}:
            self._stop(pb.ERROR_REASON_GITHUB_UNAVAILABLE, "GitHub keeps failing. Try again later.")
        elif pb.ERROR_REASON_DEADLINE_EXCEEDED in reasons:
            self._stop(pb.ERROR_REASON_DEADLINE_EXCEEDED, "Stopped at the call's deadline.")
        elif 0 < self._max_requests <= response.usage.requests:
            self._stop(pb.ERROR_REASON_MAX_REQUESTS, f"Stopped at max_requests ({self._max_requests}).")
        return {result.ref: result for result in reply.results}

    def _stop(self, reason: pb.ErrorReason.ValueType, detail: str) -> None:
        self._stopped = pb.SyncResult(status=pb.SYNC_STATUS_RETRYABLE, reason=reason, detail=detail)
