"""The verbs, and what they all share: option groups, error messages and exit codes."""

import inspect
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import is_dataclass
from functools import cache, partial
from importlib import import_module
from typing import Annotated, Any
lazy from importlib.metadata import version

import typer
from typer.core import TyperOption

from gitcontribute_server.cli.accounts import Accounts
from gitcontribute_server.cli.exits import CommandError, ExitCode
from gitcontribute_server.cli.groups import GroupReader
from gitcontribute_server.cli.output import note
from gitcontribute_server.cli.plain_help import PlainCommand, PlainGroup
from gitcontribute_server.inputs.errors import InputError
lazy from gitcontribute import GitContributeError

# Each is the function of that name in the module of that name under `verbs`. Its docstring is its help, and it returns
# an ExitCode. A parameter whose type is a dataclass, such as Connection, stands for that class's options. A module
# with `SUBCOMMANDS`, a dict of such functions, is a group, and its own docstring is its help.
VERBS = {
    "demo": "Start here",
    "doctor": "Start here",
    "roll": "Read from GitHub",
    "inactive": "Read from GitHub",
    "sync": "Read from GitHub",
    "discover": "Read from GitHub",
    "members": "Read from GitHub",
    "audit": "Read from GitHub",
    "jobs": "Read from GitHub",
    "schedule": "Read from GitHub",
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


class _KeepsEveryOption(PlainCommand):
    """Refuses a second value for an option that takes one. Typer would silently keep only the last."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        *_, given = self.make_parser(ctx).parse_args(list(args))
        for option, times in Counter(given).items():
            if times > 1 and isinstance(option, TyperOption) and _takes_one_value(option):
                raise typer.Exit(_explain(InputError(f"{option.opts[0]} is given {times} times. It takes one value.")))
        return super().parse_args(ctx, args)


def _takes_one_value(option: TyperOption) -> bool:
    """A flag loses nothing by being repeated, unless it has an opposite."""
    return bool(option.secondary_opts) if option.is_flag else not option.multiple


def as_command(verb: Callable[..., ExitCode], *, reads_github: bool = False) -> Callable[..., None]:
    """What Typer runs for a verb: its option groups spread out, and its outcome turned into an exit status."""

    def command(**options: Any) -> None:
        try:
            groups: list[Any] = []
            arguments = _arguments(verb, options, groups)
            of_accounts = [group for group in groups if isinstance(group, Accounts)]
            for accounts in of_accounts:
                accounts.expand_groups_with(GroupReader.for_verb(arguments["connection"], options, syncs=reads_github))
            code = verb(**arguments)
            for accounts in of_accounts:
                code = accounts.conclude(code)
        except Exception as error:
            code = _explain(error)
        raise typer.Exit(code)

    parameters = _spread(verb)
    command.__doc__ = verb.__doc__
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command


def _parameters(function: Callable[..., Any]) -> list[inspect.Parameter]:
    return list(inspect.signature(function).parameters.values())


def _spread(function: Callable[..., Any]) -> list[inspect.Parameter]:
    return [
        option.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for parameter in _parameters(function)
        for option in (_spread(parameter.annotation) if _is_group(parameter) else [parameter])
    ]


def _arguments(function: Callable[..., Any], options: dict[str, Any], groups: list[Any]) -> dict[str, Any]:
    """Of a verb, or of a group of options. The groups that it makes on the way are added to `groups`."""
    arguments = {}
    for parameter in _parameters(function):
        if _is_group(parameter):
            groups.append(parameter.annotation(**_arguments(parameter.annotation, options, groups)))
        arguments[parameter.name] = groups[-1] if _is_group(parameter) else options[parameter.name]
    return arguments


def _is_group(parameter: inspect.Parameter) -> bool:
    return isinstance(parameter.annotation, type) and is_dataclass(parameter.annotation)


def _explain(error: Exception) -> ExitCode:
    """Prints an expected error as one line. Anything else is a fault of ours, and keeps its traceback."""
    if isinstance(error, InputError):
        code, details = ExitCode.USAGE, error.details
    elif isinstance(error, GitContributeError | CommandError):
        is_invalid = isinstance(error, GitContributeError) and error.reason.startswith("invalid_")
        code, details = ExitCode.USAGE if is_invalid else ExitCode.FAILED, ()
    else:
        raise error
    note(f"Error: {error}", "red")
    for detail in details:
        note(f"  {detail}", "red")
    return code


@cache
def _load(name: str) -> Any:
    module, panel = import_module(f"gitcontribute_server.cli.verbs.{name}"), VERBS[name]
    command_of = partial(as_command, reads_github=panel == "Read from GitHub")
    holder = typer.Typer(rich_markup_mode="markdown")
    if hasattr(module, "SUBCOMMANDS"):
        group = typer.Typer(cls=PlainGroup, help=module.__doc__, no_args_is_help=True)
        for word, verb in module.SUBCOMMANDS.items():
            group.command(word, cls=_KeepsEveryOption)(command_of(verb))
        holder.add_typer(group, name=name, rich_help_panel=panel)
    else:
        holder.command(name, cls=_KeepsEveryOption, rich_help_panel=panel)(command_of(getattr(module, name)))
    return typer.main.get_group(holder).commands[name]
