"""Records what was read of repositories: their items, their coverage and the sync's progress, as one revision."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, select

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.projects.audiences import public_facts, with_audiences
from gitcontribute_server.corpus.projects.forgotten_authors import note_left_out
from gitcontribute_server.corpus.projects.schema import (
    UNATTRIBUTED,
    project_items,
    project_progress,
    project_reads,
    project_spans,
)
from gitcontribute_server.corpus.record.evidence import Evidence
from gitcontribute_server.corpus.record.identity import Identities
from gitcontribute_server.corpus.schema import EVERYONE, PUBLIC_READERS, VIEWER_READERS, is_open
from gitcontribute_server.corpus.sql import Query, Row, number, one_of, unindexed
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.corpus.write import Write
from gitcontribute_server.model import times
from gitcontribute_server.model.projects import ProjectItem, RepositoryUpdate
from gitcontribute_server.model.readings import Sighting

_item = project_items.c
_FACTS = ("actor_id", *ProjectItem._fields[1:])
_KIND, _OCCURRED_AT, _NUMBER, _THREAD, _THREAD_KIND, _SHA = map(
    _FACTS.index, ("kind", "occurred_at", "target_number", "thread", "thread_kind", "sha")
)


def _held(*where: ColumnElement[bool]) -> Query:
    chosen = select(*_item["id", "audience", "mark"], *_item[_FACTS])
    return Query(chosen.where(_item.repository_id == number("repository"), is_open(project_items), *where))


_IS_CURRENT = unindexed(_item.audience) != PUBLIC_READERS
_IS_OF_KINDS = one_of(unindexed(_item.kind), "kinds")
_ON_THREADS = _held(one_of(_item.thread, "threads"), _IS_CURRENT)
_AT_TIMES = _held(one_of(_item.occurred_at, "times"), _IS_OF_KINDS, _IS_CURRENT)
_UNMARKED = _held(
    _item.occurred_at >= number("start"),
    _item.occurred_at < number("end"),
    _IS_OF_KINDS,
    _item.mark < number("mark"),
    _IS_CURRENT,
)
_PUBLIC_ONLY = _held(~_IS_CURRENT)
_VERSIONS = Query(
    select(*project_progress.c["repository_id", "version"]).where(one_of(project_progress.c.repository_id, "ids"))
)


class Stored(NamedTuple):
    added: int
    removed: int
    refused: set[int]
    """The repositories that another sync has moved on. Nothing of theirs was stored."""
    displaced: list[pb.Actor]


def record_updates(corpus: Corpus, github_host: str, updates: Sequence[RepositoryUpdate]) -> Stored:
    with corpus.revision(github_host) as write:
        versions: dict[int, int] = dict(write.session.rows(_VERSIONS, ids=[update.repository_id for update in updates]))
        refused = {each.repository_id for each in updates if versions.get(each.repository_id, 0) != each.version}
        accepted = [update for update in updates if update.repository_id not in refused]
        identities = Identities(write, corpus.tokens)
        identities.see(_latest_sightings(accepted))
        tally: Counter[str] = Counter()
        for update in accepted:
            _ItemRecorder(write, identities, update, tally).record()
        _record_coverage(write, accepted)
        _record_progress(write, accepted)
        identities.save()
        Evidence(write, [], []).save(identities.created)
    return Stored(tally["added"], tally["removed"], refused, [state.facts for state in identities.displaced])


def _latest_sightings(updates: Sequence[RepositoryUpdate]) -> Iterable[Sighting]:
    latest: dict[tuple[int | str, str, bool], Sighting] = {}
    for update in updates:
        for items in (*update.findings.threads.values(), *(items for _, items in update.findings.marked)):
            for author in (item.author for item in items or () if item.author):
                key = author.identity, author.login, author.public
                if key not in latest or latest[key].sequence < author.sequence:
                    latest[key] = author
    return latest.values()


class _ItemRecorder:
    """An item that was found as it is stored keeps its row, so snapshots differ only where GitHub did."""

    def __init__(self, write: Write, identities: Identities, update: RepositoryUpdate, tally: Counter[str]) -> None:
        self._write, self._identities, self._update, self._tally = write, identities, update, tally
        self._audience = VIEWER_READERS if update.is_private else EVERYONE
        self._forgotten: set[str] = set()

    def record(self) -> None:
        findings = self._update.findings
        if findings.turned_public:
            for row in self._rows(_PUBLIC_ONLY):
                self._close(row)
        if findings.threads:
            self._record_threads()
        for mark, items in findings.marked:
            if items:
                self._record_marked(mark, items)
        for kinds, (start, end), mark in findings.sweeps:
            self._replace(self._rows(_UNMARKED, kinds=list(kinds), start=start, end=end, mark=mark), [], mark)
        if self._forgotten:
            note_left_out(self._write, self._update.repository_id, self._audience, self._forgotten)

    def _record_threads(self) -> None:
        threads = self._update.findings.threads
        held = []
        for row in self._rows(_ON_THREADS, threads=list({thread for thread, _ in threads})):
            facts = row[3:]
            key = facts[_THREAD], facts[_THREAD_KIND]
            if key in threads and (threads[key] is None or facts[_KIND] != pb.CONTRIBUTION_KIND_REVIEW_COMMENT):
                held.append(row)
        self._replace(held, (item for items in threads.values() for item in items or ()), 0)

    def _record_marked(self, mark: int, items: list[ProjectItem]) -> None:
        """A page has a say over its own commits and comments. A commit's co-authors go with it."""
        subjects = {item.target_number or item.sha for item in items}
        kinds = {item.kind for item in items}
        if pb.CONTRIBUTION_KIND_COMMIT in kinds:
            kinds.add(pb.CONTRIBUTION_KIND_CO_AUTHORED_COMMIT)
        rows = self._rows(_AT_TIMES, times=list({item.occurred_at for item in items}), kinds=list(kinds))
        self._replace([row for row in rows if (row[3 + _NUMBER] or row[3 + _SHA]) in subjects], items, mark)

    def _replace(self, held: list[Row], items: Iterable[ProjectItem], mark: int) -> None:
        is_private = self._update.is_private
        unmatched: dict[Row, list[Row]] = defaultdict(list)
        for row in held:
            # A row that was read in private does not stand for the same item read in public.
            unmatched[row[3:] if is_private or row[1] == EVERYONE else ()].append(row)
        remarked = []
        for facts in self._facts_of(items):
            if same := unmatched.get(facts):
                if (row := same.pop())[2] != mark:
                    remarked.append({"id": row[0], "mark": mark})
            else:
                self._add(facts, self._audience, mark)
                self._tally["added"] += 1
        self._write.amend(project_items, "id", remarked)
        for row in (row for rows in unmatched.values() for row in rows):
            self._close(row)
            self._tally["removed"] += 1
            if is_private and row[1] == EVERYONE:
                self._add(row[3:], PUBLIC_READERS, mark)

    def _facts_of(self, items: Iterable[ProjectItem]) -> Iterator[Row]:
        """Leaves out the items of authors who were forgotten."""
        for item in items:
            if item.author is None:
                yield UNATTRIBUTED, *item[1:]
            elif author := self._identities.find(item.author):
                yield author.id, *item[1:]
            else:
                self._forgotten.add(self._identities.tombstone(item.author))

    def _add(self, facts: Row, audience: int, mark: int) -> None:
        occurred_at = facts[_OCCURRED_AT]
        row: dict[str, Any] = dict(zip(_FACTS, facts, strict=True))
        row.update(
            id=self._write.new_id(),
            repository_id=self._update.repository_id,
            audience=audience,
            month=_month_of(occurred_at // times.DAY),
            mark=mark,
        )
        self._write.dated(occurred_at)
        self._write.add(project_items, row)

    def _close(self, row: Row) -> None:
        tallied = {"audience": row[1], "kind": row[3 + _KIND], "repository_id": self._update.repository_id}
        self._write.close(project_items, {"id": row[0], **tallied})

    def _rows(self, query: Query, **values: Any) -> list[Row]:
        self._write.flush()
        return self._write.session.rows(query, repository=self._update.repository_id, **values)


@lru_cache(4096)
def _month_of(day: int) -> int:
    moment = times.to_datetime(day * times.DAY)
    return moment.year * 100 + moment.month


def _record_coverage(write: Write, updates: Sequence[RepositoryUpdate]) -> None:
    """What a private read covers is the viewer scope's. Everyone else keeps the coverage of the last public read."""
    for update in updates:
        spans, observed_at, reason = update.coverage
        own = {"repository_id": update.repository_id}
        for table, columns, facts in (
            (project_spans, ("start_at", "end_at"), spans),
            (project_reads, ("observed_at", "reason"), [(observed_at, reason)]),
        ):
            held = write.current(table, **own)
            viewer = [own | dict(zip(columns, each, strict=True)) for each in facts]
            public = public_facts(held, (*own, *columns)) if update.is_private else viewer
            write.replace(table, held, with_audiences(viewer, public))


def _record_progress(write: Write, updates: Sequence[RepositoryUpdate]) -> None:
    rows = [
        {"repository_id": update.repository_id, "version": update.version + 1, "state": update.progress}
        for update in updates
    ]
    for row in (row for row in rows if row["version"] == 1):
        write.add(project_progress, row)
    write.amend(project_progress, "repository_id", [row for row in rows if row["version"] != 1])
