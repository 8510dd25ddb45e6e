"""A report as a page, with a chart by month and a table to search and sort."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from gitcontribute_server.cli.activity import Selection
from gitcontribute_server.cli.output import moment, text
from gitcontribute_server.cli.pages.rendering import bars, write_page
from gitcontribute_server.cli.sheet import Sheet
from gitcontribute_server.cli.tally import Tally
from gitcontribute_server.model.wording import counted, label

if TYPE_CHECKING:
    from gitcontribute import GetSnapshotResponse


def write_report(
    path: Path,
    sheet: Sheet,
    by_month: Tally,
    selection: Selection,
    snapshot: GetSnapshotResponse,
    warnings: Sequence[str],
    not_counted: str,
) -> None:
    headers, table, numbers = sheet.table()
    lines = [[text(cell).plain for cell in row] for row in table]
    months = {row.labels["month"]: row for row in by_month.rows(["month"])}
    write_page(
        path,
        "report.html",
        title=f"Contributions in {sheet.tally.period}",
        snapshot=str(snapshot.snapshot),
        committed=moment(snapshot.committed_at),
        warnings=warnings,
        about=_in_words(selection, len(sheet.tally.people)),
        bars=bars(
            {month: row.count() for month, row in months.items()},
            (month for month, row in months.items() if row.certainty != "complete"),
        ),
        headers=headers,
        numbers=numbers,
        rows=lines[: len(sheet.rows)],
        totals=lines[len(sheet.rows) :],
        not_counted=not_counted,
    )


def _in_words(selection: Selection, people: int) -> str:
    filters = {
        "Read from the repositories of": selection.project,
        "Except": selection.except_project,
        "Only in": selection.repo,
        "Only in the repositories of": selection.owner or ([selection.org] if selection.org else None),
        "Not in the repositories of": selection.except_owner,
        "Kinds counted:": [label(kind) for kind in selection.kind or ()],
    }
    source = "" if selection.project else ", as their GitHub profiles show it"
    sentences = [f"The work of {counted(people, 'person', 'people')}{source}."]
    sentences += (f"{words} {', '.join(names)}." for words, names in filters.items() if names)
    return " ".join(sentences + ["Their own repositories are left out."] * selection.external)
