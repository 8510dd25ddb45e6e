"""Options that several verbs share."""

from pathlib import Path
from typing import Annotated, Any, get_args

import typer

from gitcontribute.enums import ContributionKindText, FacetText, SortOrderText
from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.roster import RosterEntry

FACETS: tuple[FacetText, ...] = get_args(FacetText)
KINDS: tuple[ContributionKindText, ...] = get_args(ContributionKindText)
LARGEST_PAGE = 1000


def choice(flag: str, names: Any, summary: str) -> Any:
    """An option that takes one of a Literal's names, in any case, and lists them where they fit: in its help."""
    listing = ", ".join(f"`{name}`" for name in get_args(names))
    return typer.Option(flag, case_sensitive=False, metavar="NAME", help=f"{summary} One of {listing}.")


def count(flag: str, summary: str, *, least: int = 1, panel: str | None = None) -> Any:
    return typer.Option(flag, min=least, metavar="N", help=summary, rich_help_panel=panel)


def _whole_for_programs(ctx: typer.Context, limit: int) -> int:
    """Only a table for the eye is cut by default. Typer reads the options that were typed before those left out."""
    source = ctx.get_parameter_source("limit")
    is_default = source is not None and source.name == "DEFAULT"
    return 0 if is_default and (ctx.params.get("as_json") or ctx.params.get("as_csv")) else limit


At = Annotated[
    str | None,
    typer.Option(
        "--at",
        metavar="SNAPSHOT",
        help="Read the corpus as it was: at a date or time, `7d` ago, or at a snapshot's name or token.",
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]
AsCsv = Annotated[bool, typer.Option("--csv", help="Print CSV, for spreadsheets. An unknown value is an empty cell.")]
HtmlFile = Annotated[
    Path | None, typer.Option("--html", metavar="FILE", help="Also write a page that needs no other file.")
]
IncludePrivate = Annotated[bool, typer.Option("--include-private", help="Show private repositories' names and URLs.")]
Limit = Annotated[
    int,
    typer.Option(
        "--limit",
        "-n",
        min=0,
        metavar="N",
        callback=_whole_for_programs,
        help="The most rows to list. 0 lists all, which is the default for JSON and CSV.",
    ),
]
"""A verb's own default is for its table. The verb's formats must be parameters named `as_json` and `as_csv`."""
FacetsToSync = Annotated[list[FacetText] | None, choice("--facet", FacetText, "Read only this. Repeatable.")]
SortOrder = Annotated[SortOrderText | None, choice("--order", SortOrderText, "The direction of the sort.")]
PeriodText = Annotated[
    str | None,
    typer.Option(
        "--period",
        "-p",
        metavar="PERIOD",
        help="In UTC: `2025`, `2025Q1`, `2025-03`, the last `90d`, `12m` or `1y`, `last-quarter`, "
        "or `2025-01-01..2025-03-31` with its last day.",
    ),
]
Organization = Annotated[
    str | None,
    typer.Option("--org", metavar="LOGIN", help="Contributions in this organization only, which are synced apart."),
]


def page_size(limit: int) -> int:
    return min(limit or LARGEST_PAGE, LARGEST_PAGE)


def organization_key(login: str | None) -> str:
    """What the SDK takes as `organization_node_id`."""
    if login is None:
        return ""
    member = RosterEntry.parse(login)
    return f"github:login:{member.login}" if member.login else member.ref


def one_format(as_json: bool, as_csv: bool) -> None:
    if as_json and as_csv:
        raise InputError("Give --json or --csv, not both.")
