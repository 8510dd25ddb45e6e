"""Organizations and teams as lists of people, for the verb `members` and the option `--members`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from gitcontribute_server.cli import options
from gitcontribute_server.cli.connection import Connection, latest_snapshot, resolve_snapshot
from gitcontribute_server.cli.output import moment, with_retry_time
from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.periods import parse_duration
from gitcontribute_server.model.rule_people import Members
from gitcontribute_server.model.wording import counted
lazy from gitcontribute import InvalidRefError, NotFoundError, in_batches
lazy from gitcontribute_server.model.refs import parse_group

if TYPE_CHECKING:
    from gitcontribute import Client, Coverage, Member, SnapshotToken, SyncResult, Usage
    from gitcontribute.enums import FacetText


def named_group(text: str) -> Members:
    try:
        return Members(*parse_group(text))
    except InvalidRefError as error:
        raise InputError(str(error)) from None


@dataclass(frozen=True)
class Listing:
    """A group's people, as far as they are known."""

    members: Sequence[Member] = ()
    coverage: Coverage | None = None
    """None if there is no list at all."""
    problem: str = ""
    """Why the list is missing, or may be short or out of date."""


@dataclass
class GroupReader:
    """Lists groups from the corpus, after reading them from GitHub if `syncs`."""

    connection: Connection
    syncs: bool
    at: str | None = None
    max_age: timedelta | None = None
    max_requests: int | None = None
    snapshot: SnapshotToken | None = field(default=None, init=False)
    usage: list[Usage] = field(default_factory=list, init=False)

    @classmethod
    def for_verb(cls, connection: Connection, given: Mapping[str, Any], *, syncs: bool) -> GroupReader:
        """Goes by those of the verb's own options that bear on a list."""
        at, max_age = given.get("at"), given.get("max_age")
        age = None if max_age is None else parse_duration(max_age)
        return cls(connection, syncs and not (at or given.get("offline")), at, age, given.get("max_requests"))

    def read(self, groups: Sequence[Members]) -> dict[Members, Listing]:
        with self.connection.open(create=self.syncs) as client:
            results = self._sync(client, groups) if self.syncs else {}
            self.snapshot = resolve_snapshot(client, self.at) or latest_snapshot(client)
            return {
                group: self._list(client, group, results.get((group.organization, _facet_of(group))))
                for group in groups
            }

    def _sync(self, client: Client, groups: Sequence[Members]) -> dict[tuple[str, str], SyncResult]:
        """A team needs `members` too, which tells who is concealed."""
        facets: list[FacetText] = ["members", "teams"] if any(group.team for group in groups) else ["members"]
        organizations = list(dict.fromkeys(group.organization for group in groups))
        reply = in_batches(
            client.github.sync_actors,
            organizations,
            facets=facets,
            max_age=self.max_age,
            max_requests=self.max_requests,
        )
        self.usage += [reply.usage] if reply.usage else []
        return {(result.ref, str(result.facet)): result for result in reply.results}

    def _list(self, client: Client, group: Members, synced: SyncResult | None) -> Listing:
        if synced and synced.status == "not_found":
            return Listing(problem=f"GitHub finds no organization {group.organization}.")
        why = with_retry_time(synced.detail, synced.retry_at) if synced else ""
        try:
            page = client.corpus.list_members(
                group.organization, team=group.team, snapshot=self.snapshot, page_size=options.LARGEST_PAGE
            )
        except NotFoundError as error:
            return Listing(problem=why or str(error))
        coverage, members = page.coverage, list(page)
        assert coverage
        if coverage.status == "not_applicable":
            return Listing(problem=f"{group.organization} is not an organization.")
        if coverage.status == "withheld":
            return Listing(problem="Teams are shown only to a key with the role read or above.")
        if coverage.status == "unknown":
            mend = "" if self.at else f" Read them with: {self.connection.command('members', str(group))}"
            return Listing(
                problem=why
                or f"The members of {group} are not in {'that snapshot' if self.at else 'the corpus'}.{mend}"
            )
        if group.team and not members and not coverage.complete:
            return Listing(problem=f"The team {group} cannot be read. {why or coverage.detail}")
        if not coverage.complete:
            return Listing(members, coverage, f"The list of {group} may be short. {coverage.detail}")
        if page.forgotten:
            lacks = counted(page.forgotten, "forgotten account")
            return Listing(members, coverage, f"The list of {group} leaves out {lacks}.")
        return Listing(
            members, coverage, why and f"The list of {group} is that of {moment(coverage.observed_at)}. {why}"
        )


def _facet_of(group: Members) -> str:
    return "teams" if group.team else "members"
