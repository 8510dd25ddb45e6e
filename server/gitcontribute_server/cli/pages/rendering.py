"""What the pages share: Jinja, in which others' text stays text, and a chart by month."""

from collections.abc import Iterable, Mapping
from math import ceil
from pathlib import Path
from typing import Any, NamedTuple

lazy from jinja2 import Environment, PackageLoader, StrictUndefined
lazy from markupsafe import Markup

from gitcontribute_server.cli.files import replacing
from gitcontribute_server.cli.output import visible

_MOST_LABELS = 12


class Bar(NamedTuple):
    month: str
    figure: str
    percent: int
    is_whole: bool
    is_labelled: bool


def bars(counts: Mapping[str, int | None], short_months: Iterable[str]) -> list[Bar]:
    """A count of None is unknown, and that of a short month is a lower bound."""
    short, top = set(short_months), max(filter(None, counts.values()), default=1)
    step = ceil(len(counts) / _MOST_LABELS)
    return [
        Bar(
            month,
            "?" if count is None else f"{'≥' * (month in short)}{count:,}",
            round(100 * (count or 0) / top),
            month not in short,
            not place % step,
        )
        for place, (month, count) in enumerate(counts.items())
    ]


def write_page(path: Path, template: str, **values: Any) -> None:
    environment = Environment(
        loader=PackageLoader("gitcontribute_server.cli.pages"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: visible(value) if isinstance(value, str) and not isinstance(value, Markup) else value,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    with replacing(path) as file:
        file.writelines(environment.get_template(template).generate(values))
