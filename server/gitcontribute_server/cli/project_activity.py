"""What `contributions`, `report` and `show` say of projects: who worked in them, and what is missing."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from gitcontribute_server.cli import options
from gitcontribute_server.cli.accounts import Accounts
from gitcontribute_server.cli.activity import Person, Selection, own_doubts, remarks_on
from gitcontribute_server.cli.connection import Connection
from gitcontribute_server.cli.output import moment, note, repository_name, say, text
from gitcontribute_server.inputs.periods import Period
from gitcontribute_server.inputs.roster import RosterEntry
from gitcontribute_server.model.wording import counted, listed
lazy from gitcontribute import Client, ContributionSum, ProjectCoverage, ProjectGap, SnapshotToken, in_batches

NOT_COUNTED_IN_PROJECTS = (
    "Reactions, edits, drafts, reviews of one's own pull request and commits off the default branch are not counted."
)


def contributors(client: Client, request: dict[str, Any], snapshot: SnapshotToken | None) -> list[Person]:
    """Everyone with an item under the request's filters, but bots, the busiest first."""
    sums = client.corpus.summarize_contributions(
        **request, group_by=["actor"], snapshot=snapshot, page_size=options.LARGEST_PAGE
    )
    keys = [each.actor_key for each in sorted(sums, key=lambda each: (-each.count, each.login.lower()))]
    found = in_batches(client.corpus.get_actors, keys, snapshot=snapshot).results if keys else []
    return [Person(RosterEntry.parse(each.ref), each.ref) for each in found if each.actor and each.actor.kind != "bot"]


def remarks_on_gaps(coverages: Sequence[ProjectCoverage], selection: Selection) -> list[str]:
    """Each reason for a gap once, with the places that have it."""
    places: dict[str, list[str]] = defaultdict(list)
    for coverage, gap in _gaps(coverages, selection):
        if _is_after_the_read(gap, coverage):
            places[f"Nothing is known after the read of {moment(coverage.observed_at)}"].append(coverage.project)
        else:
            name = repository_name(gap.repository) if gap.repository else coverage.project
            places[gap.detail.rstrip(".")].append(name)
    return [f"{remark}: {listed(dict.fromkeys(names))}." for remark, names in places.items()]


def _gaps(coverages: Sequence[ProjectCoverage], selection: Selection) -> list[tuple[ProjectCoverage, ProjectGap]]:
    """Without a period, all the time that was not synced is a gap, and is not worth saying."""
    return [
        (coverage, gap)
        for coverage in coverages
        for gap in coverage.gaps
        if selection.window or coverage.status == "unknown" or gap.reason != "not_synced"
    ]


def note_project_gaps(
    coverages: Sequence[ProjectCoverage], selection: Selection, connection: Connection, *, include_private: bool
) -> bool:
    """Says what is missing from the projects, and how to mend that. Returns whether nothing is."""
    gaps, lasting = _gaps(coverages, selection), ("repository_blocked", "repository_gone", "repository_feature_off")
    mendable = [coverage.project for coverage, gap in gaps if gap.reason not in lasting]
    for remark in remarks_on_gaps(coverages, selection):
        note(remark, "yellow")
    if unattributed := sum(coverage.unattributed or 0 for coverage in coverages):
        note(f"Credited to nobody: {counted(unattributed, 'item')} of deleted accounts, imports or unlinked addresses.")
    if mendable:
        words = [word for project in dict.fromkeys(mendable) for word in ("--project", project)]
        words += ["--period", str(selection.window or datetime.now(UTC).year), *["--include-private"] * include_private]
        note(f"To read what is missing: {connection.command('sync', *words)}")
    return not gaps


def _is_after_the_read(gap: ProjectGap, coverage: ProjectCoverage) -> bool:
    return gap.reason == "not_synced" and gap.span is not None and gap.span.start == coverage.observed_at is not None


def note_unknown_people(
    people: Sequence[Person], selection: Selection, accounts: Accounts, connection: Connection
) -> bool:
    """Says who has no count in any project. Returns whether everyone has one."""
    remarks = remarks_on(people, selection)
    for remark in remarks:
        note(remark, "yellow")
    if mendable := [each.member for each in people if any(doubt.sync_helps for doubt in own_doubts(each, selection))]:
        note(f"To read them: {connection.command('sync', *accounts.words(mendable), '--facet', 'profile')}")
    return not remarks


def work_by_owner(
    client: Client, key: str, window: Period | None, snapshot: SnapshotToken | None, *, include_private: bool
) -> list[ContributionSum]:
    """One account's sums in the projects that were synced, the largest first."""
    bounds = vars(window) if window else {}
    sums = client.corpus.summarize_contributions(
        [key],
        sources=["github_repository"],
        group_by=["owner"],
        include_private=include_private,
        snapshot=snapshot,
        **bounds,
    )
    return sorted(sums, key=lambda each: -each.count)


def print_work_by_owner(sums: Sequence[ContributionSum]) -> None:
    if sums:
        say(text("in projects".ljust(26), "bold"), text("of those that were synced", "dim"))
    for each in sums:
        latest = text(f", the latest on {each.last_occurred_at:%Y-%m-%d}", "dim")
        say(f"  {each.owner or 'a forgotten owner'}: at least {counted(each.count, 'item')}", latest)
