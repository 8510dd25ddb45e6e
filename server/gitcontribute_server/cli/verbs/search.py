from dataclasses import asdict, dataclass
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gitcontribute.enums import ActorKindText, ActorSortText, CoverageStatusText, FacetText, RelationshipText
from gitcontribute_server.cli import options, output
from gitcontribute_server.cli.connection import Connection, resolve_snapshot
from gitcontribute_server.cli.exits import ExitCode
from gitcontribute_server.cli.output import Cell, note
from gitcontribute_server.inputs.periods import parse_past

if TYPE_CHECKING:
    from gitcontribute import Actor


_TABLE_FIELDS = ("name", "company", "location", "followers", "public_repositories")
_CSV_FIELDS = (*_TABLE_FIELDS, "following", "public_gists", "hireable", "bio", "website_url", "public_email")


def _words(summary: str, *flags: str) -> Any:
    return typer.Option(*flags, metavar="TEXT", help=summary)


def _range(metavar: str, summary: str, **limits: Any) -> Any:
    return typer.Option(metavar=metavar, help=summary, rich_help_panel="Ranges", **limits)


AtLeast = Annotated[int | None, _range("N", "At least this many.", min=0)]
AtMost = Annotated[int | None, _range("N", "At most this many.", min=0)]
After = Annotated[str | None, _range("DATE", "From the start of this date.")]
Before = Annotated[str | None, _range("DATE", "Before this date.")]


@dataclass(frozen=True)
class Filters:
    """Named as SearchActors names them."""

    kind: Annotated[ActorKindText | None, options.choice("--kind", ActorKindText, "Only this kind of account.")] = None
    company: Annotated[str | None, _words("Words in the company.")] = None
    location: Annotated[str | None, _words("Words in the location.")] = None
    hireable_only: Annotated[bool, typer.Option("--hireable", help="Only those marked hireable.")] = False
    organization: Annotated[str | None, typer.Option("--org", metavar="LOGIN", help="Only its members.")] = None
    repository: Annotated[
        str | None, typer.Option("--repo", metavar="OWNER/NAME", help="Only those associated with it.")
    ] = None
    relationship: Annotated[
        RelationshipText | None, options.choice("--relationship", RelationshipText, "Narrows --repo.")
    ] = None
    facet: Annotated[
        FacetText | None, options.choice("--facet", FacetText, "What --coverage and --observed-before speak of.")
    ] = None
    coverage_status: Annotated[
        CoverageStatusText | None, options.choice("--coverage", CoverageStatusText, "How much of it was read.")
    ] = None
    min_followers: AtLeast = None
    max_followers: AtMost = None
    min_following: AtLeast = None
    max_following: AtMost = None
    min_public_repositories: AtLeast = None
    max_public_repositories: AtMost = None
    min_public_gists: AtLeast = None
    max_public_gists: AtMost = None
    created_after: After = None
    created_before: Before = None
    profile_updated_after: After = None
    profile_updated_before: Before = None
    observed_before: Before = None

    def request(self) -> dict[str, Any]:
        given = {name: value for name, value in asdict(self).items() if value is not None}
        return {
            name: parse_past(value) if name.endswith(("_after", "_before")) else value for name, value in given.items()
        }


def search(
    filters: Filters,
    connection: Connection,
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="WORD", help="Whole words in a login, name, bio, company or location."),
    ] = None,
    sort: Annotated[
        ActorSortText | None, options.choice("--sort", ActorSortText, "Default: relevance, else login.")
    ] = None,
    order: options.SortOrder = None,
    limit: options.Limit = 30,
    at: options.At = None,
    as_json: options.AsJson = False,
    as_csv: options.AsCsv = False,
) -> ExitCode:
    """Filter and sort the accounts in the corpus.

    All filters must match, and an unknown value matches none. To search GitHub itself, use `discover`.

    * `gitcontribute search compiler --location berlin --sort followers`
    """
    options.one_format(as_json, as_csv)
    request = filters.request()
    with connection.open() as client:
        found = client.corpus.search_actors(
            " ".join(words or []),
            **request,
            sort=sort,
            order=order,
            snapshot=resolve_snapshot(client, at),
            page_size=options.page_size(limit),
            include_total=True,
        )
        actors = list(islice(found, limit or None))

    if as_json:
        items = [actor.to_dict() for actor in actors]
        output.print_json({"items": items, "total": found.total, "snapshot": found.snapshot})
    elif as_csv:
        output.print_csv(["login", "kind", "profile", *_CSV_FIELDS], map(_csv_row, actors))
    elif actors:
        headers = ["login", "kind", "name", "company", "location", "followers", "repos"]
        output.print_table(headers, map(_table_row, actors), right=headers[-2:])
    note(output.shown_of(len(actors), found.total or 0, "synced account"))
    if not actors and words:
        note(f"To search GitHub itself: {connection.command('discover', *words)}")
    return ExitCode.COMPLETE


def _table_row(actor: Actor) -> list[Cell]:
    if actor.profile is None:
        return [actor.login, actor.kind, output.text("profile not read", "dim"), *[output.UNKNOWN] * 4]
    return [actor.login, actor.kind, *(getattr(actor.profile, name) for name in _TABLE_FIELDS)]


def _csv_row(actor: Actor) -> list[object]:
    coverage = next(each.status for each in actor.coverage if each.facet == "profile")
    return [
        actor.login,
        actor.kind,
        coverage,
        *(actor.profile and getattr(actor.profile, name) for name in _CSV_FIELDS),
    ]
