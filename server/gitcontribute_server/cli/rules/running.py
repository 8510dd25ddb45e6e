"""Takes a rule from an empty corpus to its result: it syncs what the rule needs, and has the server evaluate it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gitcontribute.errors import NotFoundError
from gitcontribute_server.cli import options
from gitcontribute_server.cli.accounts import Accounts
from gitcontribute_server.cli.connection import resolve_snapshot
from gitcontribute_server.cli.exits import CommandError
from gitcontribute_server.cli.output import note
from gitcontribute_server.cli.project_syncing import sync_projects
from gitcontribute_server.cli.rules import wording
from gitcontribute_server.cli.rules.result import Roll
from gitcontribute_server.cli.syncing import SyncRun, ref_to_sync, why_short
from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.periods import Period, parse_duration
from gitcontribute_server.inputs.rule_file import FILE_PREFIX, likely
from gitcontribute_server.model.rule_people import EVERYONE, Members, is_pattern, parse_selector
from gitcontribute_server.model.wording import counted, listed

if TYPE_CHECKING:
    from gitcontribute import Client, EvaluateRuleResponse

_SECONDS_TO_EVALUATE = 900


@dataclass(frozen=True)
class Freshness:
    """The options of a verb that syncs what it needs."""

    offline: Annotated[bool, typer.Option("--offline", help="Use what the corpus has, and do not reach GitHub.")] = (
        False
    )
    at: options.At = None
    max_age: Annotated[
        str | None, typer.Option(metavar="AGE", help="Do not refresh members and projects read this recently: `12h`.")
    ] = None

    @property
    def syncs(self) -> bool:
        return not self.offline and self.at is None

    @property
    def age(self) -> timedelta | None:
        return None if self.max_age is None else parse_duration(self.max_age)


class RuleRun:
    """`rosters` opens a `file:` entry. `place_of` gives the file and line of a text in the rule, for messages."""

    def __init__(
        self, rule: dict[str, Any], rosters: Callable[[str], Accounts], place_of: Callable[[str], str]
    ) -> None:
        self._written, self._place_of = rule, place_of
        self._omissions: list[str] = []
        self._short_reads: list[tuple[str, str, str]] = []
        """Each is an organization, its facet, and why today's read of it fell short."""
        self._refs_to_sync: dict[str, str] = {}
        self._rule: Any = deepcopy(rule)
        # Emeritus people are left off a roll, but a list that bars people bars them too.
        for lists, with_emeritus in ((_admitting(self._rule), False), (_barring(self._rule), True)):
            for people in lists:
                people[:] = [ref for text in people for ref in self._expanded(text, rosters, with_emeritus)]

    def run(self, client: Client, freshness: Freshness, **request: Any) -> Roll:
        snapshot = resolve_snapshot(client, freshness.at)
        if freshness.syncs:
            self._sync(client, freshness.age, request.get("explain"))
        else:
            self._check_teams(client, snapshot)
        reply = self._evaluate(client, self._rule, snapshot=snapshot, **request)
        committed_at = client.corpus.get_snapshot(snapshot=reply.snapshot).committed_at
        # The reply knows of a short read only where no earlier, whole list stands in for it.
        unsaid = (
            f"The latest read of {organization}'s {facet} fell short. {why}"
            for organization, facet, why in self._short_reads
            if not any(why in gap and organization in gap.replace("/", " ").split() for gap in reply.people_gaps)
        )
        return Roll(self._written, reply, committed_at, [*self._omissions, *unsaid])

    def _expanded(self, text: str, rosters: Callable[[str], Accounts], with_emeritus: bool) -> Iterator[str]:
        if not text.startswith(FILE_PREFIX):
            yield text
            return
        accounts = rosters(text)
        self._omissions += (f"Left out {omission}" for omission in accounts.roster.omissions)
        yield from (f"team:{team.name}" for team in accounts.roster.teams if with_emeritus or not team.emeritus)
        for entry in (entry for entry in accounts.roster.entries if with_emeritus or not entry.emeritus):
            if ref := accounts.ref_of(entry):
                self._refs_to_sync[ref] = ref_to_sync(accounts, entry) or ref
                yield f"@{ref}" if ref == EVERYONE else ref
            else:
                self._omissions.append(f"{accounts.lock_path} pins no account to {entry.ref}.")

    def _sync(self, client: Client, max_age: timedelta | None, explained: str | None) -> None:
        """In the order that finds a mistake in the rule before any project is read."""
        self._evaluate(
            client, self._rule | {"people": ["github:id:1"], "except_people": [], "include": [], "exclude": []}
        )
        run = SyncRun(client)
        self._sync_groups(run, max_age)
        self._check_teams(client, None)
        named = [text for people in _lists_of_people(self._rule) for text in people if _is_ref(text)]
        named = list(dict.fromkeys([*named, *([explained] if explained else [])]))
        _finish(run, [self._refs_to_sync.get(ref, ref) for ref in named], "Finding")

        spans: dict[str, list[Period]] = defaultdict(list)
        for test in self._rule["tests"]:
            for project in wording.projects_of(self._rule, test):
                spans[project].append(wording.period_of(self._rule, test))
        if spans:
            self._sync_projects(client, spans, max_age)

        # A project's refresh cannot see that an author was renamed. An exception by pattern needs today's logins too.
        everybody = self._evaluate(client, self._rule | {"except_people": []}).people
        _finish(run, [each.actor_key for each in everybody if each.actor_key and not each.refs], "Checking")
        if not spans:
            keys = [each.actor_key for each in everybody if each.actor_key]
            for period in dict.fromkeys(wording.period_of(self._rule, test) for test in self._rule["tests"]):
                run.sync(keys, "Syncing", facets=["contributions"], max_age=max_age, **vars(period))
        if run.error:
            raise run.error
        run.print_advice()

    def _groups(self) -> dict[str, Members]:
        texts = (text for people in _lists_of_people(self._rule) for text in people)
        return {text: group for text in texts if (group := parse_selector(text))}

    def _sync_groups(self, run: SyncRun, max_age: timedelta | None) -> None:
        groups = self._groups()
        with_teams = {group.organization for group in groups.values() if group.team}
        for organization, text in {group.organization: text for text, group in groups.items()}.items():
            facets = ["members", *(["teams"] if organization in with_teams else [])]
            for result in run.sync([organization], "Listing", facets=facets, max_age=max_age):
                if result.status in ("not_found", "not_applicable"):
                    raise InputError(
                        f"{self._place_of(text)}GitHub finds no organization {organization}. Check its spelling."
                    )
                # An earlier list would pass for today's.
                if result.status not in ("complete", "fresh", "partial"):
                    raise CommandError(f"Cannot list the members of {organization}. {why_short(result)}")
                if result.status == "partial":
                    self._short_reads.append((organization, str(result.facet), why_short(result)))
            if run.error:
                raise run.error

    def _check_teams(self, client: Client, snapshot: Any) -> None:
        for text, group in self._groups().items():
            try:
                client.corpus.list_members(group.organization, team=group.team, snapshot=snapshot, page_size=1)
            except NotFoundError as error:
                uri = f"gitcontribute://actor/{group.organization}/facet/teams"
                items = client.corpus.read_actor_facet(uri, snapshot=snapshot, page_size=options.LARGEST_PAGE)
                slugs = dict.fromkeys(item.team.slug for item in items if item.team)
                meant = likely(group.team, slugs)
                mend = f"Did you mean {meant}?" if meant else f"Its teams: {listed(slugs, 10) or 'none'}."
                raise InputError(f"{self._place_of(text)}{error} {mend}") from None

    def _sync_projects(self, client: Client, spans: dict[str, list[Period]], max_age: timedelta | None) -> None:
        by_period: dict[Period, list[str]] = defaultdict(list)
        for project, periods in spans.items():
            by_period[Period(min(each.start for each in periods), max(each.end for each in periods))].append(project)
        for period, projects in by_period.items():
            include_private = bool(self._rule.get("include_private"))
            done = sync_projects(client, projects, period, include_private=include_private, max_age=max_age)
            for result in done.results:
                if result.status == "not_found" and not self._was_read(client, result.project):
                    raise InputError(f"{self._place_of(result.project)}{result.project}: {result.detail}")
                if result.status not in ("complete", "fresh"):
                    note(f"{result.project}: {result.detail}", "yellow")
            note(f"Read {listed(projects)}: {counted(done.items_added, 'new item')}. {done.spent}.")

    def _was_read(self, client: Client, project: str) -> bool:
        return not client.corpus.search_contributions(
            sources="github_repository", projects=project, page_size=1
        ).unknown_names

    def _evaluate(self, client: Client, rule: Any, **request: Any) -> EvaluateRuleResponse:
        return client.corpus.evaluate_rule(rule, **request, timeout=_SECONDS_TO_EVALUATE)


def roster_beside(rule_path: Path) -> Callable[[str], Accounts]:
    """Opens `file:PATH`, or `file:PATH#COLUMN`."""

    def open_roster(text: str) -> Accounts:
        path, column = rule_path.parent / Path(text.removeprefix(FILE_PREFIX).strip()).expanduser(), None
        if "#" in path.name and not path.exists():
            name, _, column = path.name.rpartition("#")
            path = path.parent / name
        accounts = Accounts(files=[path], column=column)
        try:
            _ = accounts.roster
        except InputError as error:
            mend = " In a rule, that is file:PATH#COLUMN." * ("--column" in str(error))
            raise InputError(f"{error}{mend}") from None
        return accounts

    return open_roster


def _admitting(rule: dict[str, Any]) -> list[list[str]]:
    return [rule["people"], *(each["people"] for each in rule.get("include", ()))]


def _barring(rule: dict[str, Any]) -> list[list[str]]:
    return [rule.get("except_people", []), *(each["people"] for each in rule.get("exclude", ()))]


def _lists_of_people(rule: dict[str, Any]) -> list[list[str]]:
    return [*_admitting(rule), *_barring(rule)]


def _is_ref(text: str) -> bool:
    return text != EVERYONE and not parse_selector(text) and not is_pattern(text)


def _finish(run: SyncRun, refs: Sequence[str], activity: str) -> None:
    """Checks whose each login is. One that could not be checked may be a stranger's by now, so nothing is printed."""
    results = run.sync(refs, activity)
    unchecked = [
        each for each in results if each.status not in ("complete", "not_found") and each.reason != "forgotten"
    ]
    if unchecked or len(results) < len(refs):
        why = why_short(unchecked[0]) if unchecked else run.stopped
        raise CommandError(f"Cannot check everyone's login. {why} What was read is stored: repeat the command.")
