"""What a job reads: the options that `jobs start` and `schedule add` share."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from gitcontribute_server.cli import options
from gitcontribute_server.cli.accounts import Accounts
from gitcontribute_server.cli.output import note
from gitcontribute_server.cli.project_syncing import ProjectOptions
from gitcontribute_server.cli.syncing import ref_to_sync, what_to_read
from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.periods import is_age, parse_duration, parse_past
from gitcontribute_server.model.wording import listed

if TYPE_CHECKING:
    from gitcontribute import StartJobFields


def _source(flag: str, metavar: str, summary: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=summary, rich_help_panel="Instead of logins")


@dataclass(frozen=True)
class Source:
    accounts: Accounts
    search: Annotated[str | None, _source("--search", "QUERY", "Every match of a GitHub user search.")] = None
    matching: Annotated[str | None, _source("--matching", "WORDS", "The corpus's actors with these words.")] = None
    observed_before: Annotated[
        str | None, _source("--observed-before", "TIME", "The corpus's actors whose profile was last read before then.")
    ] = None

    @property
    def given(self) -> bool:
        return self.accounts.given or any(
            each is not None for each in (self.search, self.matching, self.observed_before)
        )

    def request(self) -> dict[str, Any]:
        before = self.observed_before
        of_corpus = bool(self.matching or before is not None)
        if self.accounts.given + bool(self.search) + of_corpus != 1:
            raise InputError(
                "Give logins, --file or --members, or else --search, --project, --matching or --observed-before."
            )
        if self.search:
            return {"github_search": self.search}
        if before and is_age(before):
            return {"corpus_query": {"query": self.matching}, "not_observed_for": parse_duration(before)}
        if of_corpus:
            instant = None if before is None else parse_past(before)
            return {"corpus_query": {"query": self.matching, "observed_before": instant}}
        groups = self.accounts.hand_over_groups()
        if not self.accounts.given:
            return {"members": groups}
        refs = [(member.ref, ref_to_sync(self.accounts, member)) for member in self.accounts.members]
        if unpinned := [written for written, ref in refs if not ref]:
            note(f"Left out {listed(unpinned)}: {self.accounts.lock_path} pins no account to them.", "yellow")
        return {"accounts": [ref for _, ref in refs if ref], "members": groups}


@dataclass(frozen=True)
class JobOptions:
    source: Source
    projects: ProjectOptions
    facet: options.FacetsToSync = None
    period: options.PeriodText = None
    org: options.Organization = None
    max_age: Annotated[
        str | None, typer.Option(metavar="AGE", help="Skip what was read whole this recently: `12h`, `7d`.")
    ] = None

    def request(self) -> StartJobFields:
        """The period goes as it was written, so that a repeat is the same request, and a schedule's rolls."""
        projects = self.projects
        if projects.project:
            if self.source.given or self.facet or self.org:
                raise InputError("--project takes no logins, roster, search, query, --facet or --org.")
            projects.period(self.period)  # refuses a missing one, or one that has not begun
            request = {"projects": projects.project, "include_private": projects.include_private, "full": projects.full}
        else:
            request = self.source.request() | what_to_read(self.facet, self.period, self.org)
        age = None if self.max_age is None else parse_duration(self.max_age)
        request |= {"start": None, "end": None, "period": self.period, "max_age": age}
        return cast("StartJobFields", request)
