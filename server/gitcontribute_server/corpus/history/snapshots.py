"""Snapshots by time and by name."""

from sqlalchemy import delete, func, insert, select

from gitcontribute import AlreadyExistsError, InvalidArgumentError, NotFoundError, SnapshotExpiredError
from gitcontribute import v1 as pb
from gitcontribute_server.corpus.history.deleting import editing
from gitcontribute_server.corpus.read.paging import Page, in_order
from gitcontribute_server.corpus.read.schema import snapshot_names
from gitcontribute_server.corpus.read.snapshot_names import NAME, named_commit
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import revisions
from gitcontribute_server.corpus.sql import Query, number, string
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.corpus.tokens import Commit
from gitcontribute_server.model import times
from gitcontribute_server.model.cells import spelt_time

_CLOCK_SKEW = 5 * times.SECOND

_revision, _named = revisions.c, snapshot_names.c
_COMMITS = select(*_revision["number", "nonce", "committed_at"])
_NAMED = _COMMITS.join(snapshot_names, _named.number == _revision.number)
_LAST_BY = Query(_COMMITS.where(_revision.committed_at <= number("at")).order_by(_revision.number.desc()).limit(1))
_NEXT = Query(_COMMITS.where(_revision.number > number("after")).order_by(_revision.number).limit(1))
_COMMITTED_AT = Query(select(_revision.committed_at).where(_revision.number == number("wanted")))
_NAMES_OF = Query(select(_named.name).where(_named.number == number("wanted")).order_by(_named.name))
_LISTED = _NAMED.add_columns(_named.name).where(_named.number <= number("revision"))
_PAGES = {resumed: Query(in_order(_LISTED, [_named.number, _named.name], resumed=resumed)) for resumed in (False, True)}
_COUNT = Query(select(func.count()).where(_named.number <= number("revision")))
_ADD = Query(insert(snapshot_names))
_REMOVE = Query(delete(snapshot_names).where(_named.name == string("name")))


def get_snapshot(view: View, request: pb.GetSnapshotRequest) -> pb.GetSnapshotResponse:
    commit = view.commit
    if request.HasField("name"):
        commit = _named_commit(view, request.name)
    elif request.HasField("at"):
        commit = _commit_at(view, times.micros(request.at))
    return pb.GetSnapshotResponse(
        snapshot=view.tokens.snapshot(commit),
        committed_at=times.stamp(committed_at(view, commit)),
        names=[name for (name,) in view.rows(_NAMES_OF, wanted=commit.revision)],
    )


def list_snapshots(view: View, request: pb.ListSnapshotsRequest) -> pb.ListSnapshotsResponse:
    page = Page(view, request)
    rows = view.rows(_PAGES[page.after is not None], **page.keyset)
    named = (
        pb.NamedSnapshot(name=name, snapshot=view.tokens.snapshot(Commit(*commit)), committed_at=times.stamp(at))
        for *commit, at, name in rows
    )
    response = pb.ListSnapshotsResponse()
    positions = [(row[0], row[-1]) for row in rows]
    response.next_cursor = page.fill(response.items, positions, (each.SerializeToString() for each in named))
    if request.include_total:
        response.total.value = view.scalar(_COUNT)
    return response


def name_snapshot(corpus: Corpus, request: pb.NameSnapshotRequest) -> pb.NameSnapshotResponse:
    name = _checked(request.name)
    with editing(corpus, snapshot=request.snapshot) as view:
        holder = named_commit(view, name)
        if holder is None:
            view.run(_ADD, name=name, number=view.commit.revision)
        elif holder != view.commit:
            raise AlreadyExistsError(f"Another snapshot is named {name}. Choose another name, or remove that first.")
        at = committed_at(view, view.commit)
        return pb.NameSnapshotResponse(name=name, snapshot=view.token, committed_at=times.stamp(at))


def remove_snapshot_name(corpus: Corpus, request: pb.RemoveSnapshotNameRequest) -> pb.RemoveSnapshotNameResponse:
    with editing(corpus) as view:
        commit = _named_commit(view, request.name)
        view.run(_REMOVE, name=_checked(request.name))
        return pb.RemoveSnapshotNameResponse(snapshot=view.tokens.snapshot(commit))


def committed_at(view: View, commit: Commit) -> int:
    return int(view.scalar(_COMMITTED_AT, wanted=commit.revision))


def first_snapshot_from(view: View, at: int) -> tuple[Commit, bool]:
    """The snapshot that was current at a time, and True. If there is none, the first after it, and False."""
    if at > times.now() + _CLOCK_SKEW:
        raise InvalidArgumentError(f"{spelt_time(at)} is in the future. Give a time that has passed.")
    earlier = view.rows(_LAST_BY, at=at)
    later = view.rows(_NEXT, after=earlier[0][0] if earlier else -1)
    for revision, nonce, since in earlier:
        # Once its successor is pruned, nothing tells for how long a snapshot was current.
        if not later or later[0][0] == revision + 1 or since == at:
            return Commit(revision, nonce), True
    return Commit(*later[0][:2]), False


def _commit_at(view: View, at: int) -> Commit:
    commit, was_current = first_snapshot_from(view, at)
    if was_current:
        return commit
    later = spelt_time(committed_at(view, commit))
    if commit.revision == 0:
        raise NotFoundError(f"The corpus did not exist at {spelt_time(at)}. It began at {later}.")
    raise SnapshotExpiredError(
        f"The history at {spelt_time(at)} was pruned. The next snapshot that is kept is of {later}."
    )


def _named_commit(view: View, name: str) -> Commit:
    if commit := named_commit(view, _checked(name)):
        return commit
    raise NotFoundError(f"No snapshot is named {name}.")


def _checked(name: str) -> str:
    if not NAME.fullmatch(name):
        raise InvalidArgumentError(
            f"{name[:60]!r} is no snapshot name. Write a letter, then up to 35 letters, digits, '.', '_' or '-'."
        )
    return name.lower()
