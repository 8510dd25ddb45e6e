"""The command and its verbs."""

from collections.abc import Iterator, Mapping
from functools import cache, partial
from importlib import import_module
from typing import Annotated, Any
lazy from importlib.metadata import version

import typer

from gitcontribute_server.cli.commands import KeepsEveryOption, as_command
from gitcontribute_server.cli.plain_help import PlainGroup

_READS_GITHUB = "Read from GitHub"

# Each is the function of that name in the module of that name under `verbs`. Its docstring is its help, and it returns
# an ExitCode. A parameter whose type is a dataclass, such as Connection, stands for that class's options. A module
# with `SUBCOMMANDS`, a dict of such functions, is a group, and its own docstring is its help.
VERBS = {
    "demo": "Start here",
    "doctor": "Start here",
    "roll": _READS_GITHUB,
    "inactive": _READS_GITHUB,
    "sync": _READS_GITHUB,
    "discover": _READS_GITHUB,
    "members": _READS_GITHUB,
    "audit": _READS_GITHUB,
    "jobs": _READS_GITHUB,
    "schedule": _READS_GITHUB,
    "show": "Read the corpus, offline",
    "search": "Read the corpus, offline",
    "contributions": "Read the corpus, offline",
    "report": "Read the corpus, offline",
    "status": "Read the corpus, offline",
    "changes": "Work with its history",
    "snapshot": "Work with its history",
    "export": "Work with its history",
    "forget": "Work with its history",
    "prune": "Work with its history",
    "serve": "Run it as a service",
    "mcp": "Run it as a service",
    "health": "Run it as a service",
    "keys": "Run it as a service",
    "backup": "Run it as a service",
    "migrate": "Run it as a service",
}


class _LoadedWhenUsed(Mapping[str, Any]):
    """The verbs by name. A command starts sooner for loading only its own."""

    def __getitem__(self, name: str) -> Any:
        if name not in VERBS:
            raise KeyError(name)
        return _load(name)

    def __iter__(self) -> Iterator[str]:
        return iter(VERBS)

    def __len__(self) -> int:
        return len(VERBS)


class _Verbs(PlainGroup):
    def __init__(self, **options: Any) -> None:
        options["commands"] = _LoadedWhenUsed()
        super().__init__(**options)


app = typer.Typer(
    cls=_Verbs,
    no_args_is_help=True,
    rich_markup_mode="markdown",
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Exit codes: 0 complete, 1 failed, 2 wrong usage, 3 partial, 10 and up findings of `audit` and `doctor`.",
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"gitcontribute {version('gitcontribute')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Sync facts about GitHub accounts into a corpus, and read them offline. It never says more than it saw.

    Set GITHUB_TOKEN or GH_TOKEN to read more, and faster.
    """


@cache
def _load(name: str) -> Any:
    module, panel = import_module(f"gitcontribute_server.cli.verbs.{name}"), VERBS[name]
    command_of = partial(as_command, reads_github=panel == _READS_GITHUB)
    holder = typer.Typer(rich_markup_mode="markdown")
    if hasattr(module, "SUBCOMMANDS"):
        group = typer.Typer(cls=PlainGroup, help=module.__doc__, no_args_is_help=True)
        for word, verb in module.SUBCOMMANDS.items():
            group.command(word, cls=KeepsEveryOption)(command_of(verb))
        holder.add_typer(group, name=name, rich_help_panel=panel)
    else:
        holder.command(name, cls=KeepsEveryOption, rich_help_panel=panel)(command_of(getattr(module, name)))
    return typer.main.get_group(holder).commands[name]
