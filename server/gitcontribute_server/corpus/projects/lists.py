"""Records which repositories an owner has, and which have left."""

from collections import defaultdict
from typing import NamedTuple

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.projects.audiences import Facts, public_facts, viewer_facts, with_audiences
from gitcontribute_server.corpus.projects.schema import project_lists, project_repositories
from gitcontribute_server.corpus.record.evidence import Evidence
from gitcontribute_server.corpus.record.identity import Identities
from gitcontribute_server.corpus.record.repositories import record_repositories
from gitcontribute_server.corpus.schema import EVERYONE, VIEWER_READERS
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.corpus.write import Write
from gitcontribute_server.model.projects import Listing

_FACTS = ("owner_id", "repository_id", "left_at")


class RecordedListing(NamedTuple):
    owner_id: int | None
    """None if the owner was forgotten."""
    displaced: list[pb.Actor]


def record_listing(corpus: Corpus, github_host: str, listing: Listing) -> RecordedListing:
    with corpus.revision(github_host) as write:
        identities = Identities(write, corpus.tokens)
        identities.see([listing.owner, *(repository.owner for repository in listing.repositories)])
        if owner := identities.find(listing.owner):
            record_repositories(write, identities, listing.repositories)
            lists = write.current(project_lists, owner_id=owner.id)
            is_latest = all((row["listed_at"] or 0) <= listing.began_at for row in lists)
            _record_repositories_of(write, owner.id, listing, is_latest=is_latest)
            if listing.is_list:
                _record_list(write, owner.id, lists, listing)
        identities.save()
        Evidence(write, [], []).save(identities.created)
    return RecordedListing(owner.id if owner else None, [state.facts for state in identities.displaced])


def _record_list(write: Write, owner_id: int, held: list[Facts], listing: Listing) -> None:
    for audience in (EVERYONE, VIEWER_READERS) if listing.includes_private else (EVERYONE,):
        own = [row for row in held if row["audience"] == audience]
        listed_at = own[0]["listed_at"] if own else None
        if (listed_at or 0) <= listing.began_at:
            row = {"owner_id": owner_id, "audience": audience, "reason": listing.reason}
            write.replace(project_lists, own, [{**row, "listed_at": listed_at if listing.reason else listing.began_at}])


def _record_repositories_of(write: Write, owner_id: int, listing: Listing, *, is_latest: bool) -> None:
    """A repository leaves only by a read that would have seen it."""
    held = defaultdict(list)
    for row in write.current(project_repositories, owner_id=owner_id):
        held[row["repository_id"]].append(row)
    seen = {repository.database_id: repository for repository in listing.repositories}
    is_whole = listing.is_list and not listing.reason and is_latest

    def left(rows: list[Facts]) -> list[Facts]:
        return [{**row, "left_at": row["left_at"] or listing.began_at} for row in rows]

    for database_id in held.keys() | seen.keys():
        rows = held[database_id]
        viewer, public = viewer_facts(rows, _FACTS), public_facts(rows, _FACTS)
        if repository := seen.get(database_id):
            if rows and not is_latest:
                continue
            viewer = [{"owner_id": owner_id, "repository_id": database_id, "left_at": None}]
            public = left(public) if repository.is_private else viewer
        elif is_whole or database_id in listing.not_found:
            viewer, public = left(viewer) if listing.includes_private or viewer == public else viewer, left(public)
        write.replace(project_repositories, rows, with_audiences(viewer, public))
