from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gitcontribute.enums import FacetText
from gitcontribute_server.cli import options, output
from gitcontribute_server.cli.activity import has_mendable_gaps
from gitcontribute_server.cli.children import child_details, child_name
from gitcontribute_server.cli.connection import Connection, resolve_snapshot
from gitcontribute_server.cli.exits import CommandError, ExitCode
from gitcontribute_server.cli.heatmap import Calendar, calendar, heat_map
from gitcontribute_server.cli.options import FACETS
from gitcontribute_server.cli.output import Cell, moment, note, say, text
from gitcontribute_server.cli.project_activity import print_work_by_owner, work_by_owner
from gitcontribute_server.inputs.periods import DAY, Period, midnight, parse_period
from gitcontribute_server.inputs.roster import RosterEntry
from gitcontribute_server.model.wording import counted, label, listed
lazy from gitcontribute_server.model import facets as facet_registry
lazy from gitcontribute_server.model import shortfalls

if TYPE_CHECKING:
    from gitcontribute import (
        Actor,
        ActorResult,
        Client,
        ContributionCoverage,
        ContributionPeriod,
        Coverage,
        FacetItem,
        SnapshotToken,
    )

_PREVIEW = 6
_FACETS_WORTH_NAMING = 3
_PROFILE_FIELDS = {
    "name": "name",
    "bio": "bio",
    "company": "company",
    "location": "location",
    "website_url": "website",
    "public_email": "email",
    "twitter_username": "twitter",
    "hireable": "hireable",
    "followers": "followers",
    "following": "following",
    "public_repositories": "repositories",
    "public_gists": "gists",
    "created_at": "joined",
}


def show(
    login: Annotated[str, typer.Argument(metavar="LOGIN", help="A login, current or old, a profile URL or a key.")],
    connection: Connection,
    facet: Annotated[
        list[FacetText] | None, options.choice("--facet", FacetText, "Show only this, in full. Repeatable.")
    ] = None,
    period: options.PeriodText = None,
    org: options.Organization = None,
    at: options.At = None,
    include_private: options.IncludePrivate = False,
    as_json: options.AsJson = False,
) -> ExitCode:
    """Show what the corpus knows of an account, and what it does not.

    The calendar is of the latest synced year, or of --period. `-` is nothing there, and `?` is unknown.
    """
    RosterEntry.parse(login)
    window = None if period is None else parse_period(period)
    with connection.open() as client:
        found = client.corpus.get_actors(login, snapshot=resolve_snapshot(client, at))
        match = found.results[0]
        if match.actor is None:
            if at:
                raise CommandError(f"The corpus had not seen {login} at that snapshot.")
            raise CommandError(f"The corpus has not seen {login}. Read it with: {connection.command('sync', login)}")
        portrait = Portrait(
            client, match.actor, found.snapshot, facet or _worth_showing(match.actor), not include_private
        )
        sets = portrait.sets(None if facet or as_json else _PREVIEW)
        activity = portrait.activity(window, options.organization_key(org))
        in_projects = (
            []
            if facet or org
            else work_by_owner(client, match.actor.key, window, found.snapshot, include_private=include_private)
        )

    if as_json:
        facets = {str(each.coverage.facet): each.to_dict() for each in sets}
        document = match.to_dict() | {"facets": facets, "contributions": activity and activity.to_dict()}
        document["projects"] = [each.to_dict() for each in in_projects]
        document["snapshot"] = found.snapshot
        output.print_json(document)
        return ExitCode.COMPLETE

    _print_identity(match, match.actor)
    if "profile" in portrait.facets:
        _print_profile(match.actor, portrait.coverage("profile"))
    say()
    for each in sets:
        each.print(in_full=bool(facet))
    if activity:
        activity.print()
    print_work_by_owner(in_projects)
    if not at and (mend := portrait.mend(activity, org)) is not None:
        note(f"To read what is missing: {connection.command('sync', match.actor.login, *mend)}")
    return ExitCode.COMPLETE


def _sync_can_mend(coverage: Coverage) -> bool:
    reason = coverage.latest_attempt.reason if coverage.latest_attempt else coverage.reason
    return coverage.status in ("unknown", "partial") and not shortfalls.is_lasting(reason)


def _worth_showing(actor: Actor) -> list[FacetText]:
    """The facets that a sync reads by default, and any other that it was asked for and the account can have."""
    asked = {str(each.facet) for each in actor.coverage if each.status not in ("unknown", "not_applicable")}
    return [name for name in FACETS if facet_registry.BY_NAME[name].by_default or name in asked]


@dataclass(frozen=True)
class Portrait:
    """Reads one actor's facets at one snapshot."""

    client: Client
    actor: Actor
    snapshot: SnapshotToken | None
    facets: list[FacetText]
    hides_private_names: bool

    def coverage(self, facet: FacetText) -> Coverage:
        return next(each for each in self.actor.coverage if each.facet == facet)

    def sets(self, most: int | None) -> list[FacetSet]:
        resources = self.client.corpus.get_actor_facets(self.actor.key, facets=self.facets, snapshot=self.snapshot)
        return [
            self._set(each.uri, each.coverage, most)
            for each in resources.results
            if each.coverage and each.facet not in ("profile", "contributions")
        ]

    def _set(self, uri: str, coverage: Coverage, most: int | None) -> FacetSet:
        if coverage.status not in ("complete", "partial"):
            return FacetSet(coverage, [], None)
        page = self.client.corpus.read_actor_facet(
            uri,
            hide_private_names=self.hides_private_names,
            snapshot=self.snapshot,
            page_size=options.page_size(most or 0),
            include_total=True,
        )
        return FacetSet(coverage, list(islice(page, most)), page.total)

    def activity(self, window: Period | None, scope: str) -> Activity | None:
        if "contributions" not in self.facets:
            return None
        window = window or self._latest_year(scope)
        page = self.client.corpus.list_contribution_periods(
            self.actor.key,
            start=window.start,
            end=window.end,
            organization_node_id=scope,
            hide_private_names=self.hides_private_names,
            snapshot=self.snapshot,
        )
        return Activity(window, list(page), page.coverage) if page.coverage else None

    def _latest_year(self, scope: str) -> Period:
        """The year up to the last day that was read, so that a snapshot always draws the same calendar."""
        periods = self.client.corpus.list_contribution_periods(
            self.actor.key, organization_node_id=scope, snapshot=self.snapshot
        )
        ends = (min(each.end, midnight(each.observed_at) + DAY) for each in periods if each.end and each.observed_at)
        end = midnight(max(ends, default=datetime.now(UTC) - DAY))
        return Period(end.replace(year=end.year - 1, day=28 if (end.month, end.day) == (2, 29) else end.day), end)

    def mend(self, activity: Activity | None, org: str | None) -> list[str] | None:
        """The options of a sync that would fill what is unknown. None if nothing is."""
        undated = [name for name in self.facets if name != "contributions"]
        missing: list[str] = [name for name in undated if _sync_can_mend(self.coverage(name))]
        period: list[str] = []
        if activity and has_mendable_gaps(activity.coverage):
            period = ["--period", str(activity.window), *(["--org", org] if org else [])]
        if not (missing or period):
            return None
        if len(missing) > _FACETS_WORTH_NAMING:
            return period
        return [*(word for name in missing or ["contributions"] for word in ("--facet", name)), *period]


@dataclass(frozen=True)
class FacetSet:
    coverage: Coverage
    items: list[FacetItem]
    total: int | None

    def to_dict(self) -> dict[str, Any]:
        items = None if self.total is None else [item.to_dict() for item in self.items]
        return {"coverage": self.coverage.to_dict(), "items": items}

    def print(self, *, in_full: bool) -> None:
        unit = facet_registry.SETS[facet_registry.BY_NAME[str(self.coverage.facet)].facet].counted_as
        size = "" if self.total is None else f"{self.total:,} {unit}".strip() + "  "
        size = f"at least {size}" if size and not self.coverage.complete else size
        say(text(label(str(self.coverage.facet)).ljust(26), "bold"), size, *_coverage_words(self.coverage))
        names = [child_name(item) for item in self.items]
        if in_full:
            lines = list(zip(names, map(child_details, self.items), strict=True))
            if self.coverage.facet == "teams":  # each team, and then its members
                lines.sort(key=lambda line: line[0].lower().split(": "))
            for name, details in lines:
                say(f"  {name}", text(details, "dim"))
        elif names:
            more = (self.total or 0) - len(names)
            say("  ", ", ".join(names), f" and {more:,} more" if more else "")


@dataclass(frozen=True)
class Activity:
    window: Period
    periods: list[ContributionPeriod]
    coverage: ContributionCoverage

    def days(self, window: Period) -> Calendar:
        return calendar(window, self.periods, self.coverage.gaps)

    def to_dict(self) -> dict[str, Any]:
        return vars(self.window) | {
            "coverage": self.coverage.to_dict(),
            "days": {str(day): count for day, count in self.days(self.window).items()},
            "periods": [period.to_dict() for period in self.periods],
        }

    def print(self) -> None:
        heading = text("contributions".ljust(26), "bold")
        if not self.periods:
            say(heading, output.status(str(self.coverage.status)))
            return
        counts = list(self.days(self.window).values())
        unknown, total = counts.count(None), sum(filter(None, counts))
        size = f"{'at least ' if unknown else ''}{total:,} on GitHub's calendar in " if unknown < len(counts) else ""
        say(heading, size, str(self.window), f", with {counted(unknown, 'day')} unknown" if unknown else "")
        for year in self.window.years() if len(counts) > 366 else [self.window]:
            if year != self.window:
                say(str(year), style="bold")
            output.draw(heat_map(self.days(year)))
        if self.coverage.restricted_at_most:
            say(
                f"Up to {self.coverage.restricted_at_most:,} of them are private: counted, but not listed.", style="dim"
            )
        if self.coverage.possibly_private:
            say("A private profile looks just as empty, so this zero proves nothing.", style="yellow")


def _print_identity(match: ActorResult, actor: Actor) -> None:
    say(text(actor.login, "bold cyan"), text(f"  {actor.kind}, ID {actor.database_id or 'unknown'}", "dim"))
    if earlier := [alias for alias in actor.aliases if alias.lower() != actor.login.lower()]:
        say(f"Also seen as {listed(earlier)}.", style="yellow")
    for holder in match.previous_holders:
        say(
            f"Another account once held this login: github:id:{holder.database_id}, last seen as {holder.login}.",
            style="yellow",
        )
    if actor.unavailable_at:
        say(f"GitHub has not shown this account since {moment(actor.unavailable_at)}.", style="red")


def _print_profile(actor: Actor, coverage: Coverage) -> None:
    def value(name: str) -> Cell:
        fact = getattr(actor.profile, name)
        if name in coverage.unobserved_fields:
            return text("? (this read could not see it)", "yellow")
        if isinstance(fact, bool):
            return "yes" if fact else "no"
        return f"{fact:%Y-%m-%d}" if isinstance(fact, datetime) else text(fact)

    say(text("profile".ljust(26), "bold"), *_coverage_words(coverage))
    if actor.profile:
        output.print_fields((f"  {title}", value(name)) for name, title in _PROFILE_FIELDS.items())


def _coverage_words(coverage: Coverage) -> list[Cell]:
    remarks = []
    if coverage.observed_at:
        remarks.append(f"read {moment(coverage.observed_at)}")
    if coverage.authorization_scope == "viewer":
        remarks.append("may include private ones")
    if attempt := coverage.latest_attempt:
        remarks.append(f"the read of {moment(attempt.observed_at)} fell short")
    why = attempt.detail if attempt else coverage.detail or label(coverage.reason or "")
    words = "".join(f", {remark}" for remark in remarks) + (f": {why}" if why else "")
    return [output.status(str(coverage.status)), text(words, "dim")]
