"""How a verb becomes a command: its option groups, error messages and exit code."""

import inspect
from collections import Counter
from collections.abc import Callable
from dataclasses import is_dataclass
from typing import Any

import typer
from typer.core import TyperOption

from gitcontribute_server.cli.accounts import Accounts
from gitcontribute_server.cli.exits import CommandError, ExitCode
from gitcontribute_server.cli.groups import GroupReader
from gitcontribute_server.cli.output import note
from gitcontribute_server.cli.plain_help import PlainCommand
from gitcontribute_server.inputs.errors import InputError
lazy from gitcontribute import GitContributeError


class KeepsEveryOption(PlainCommand):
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
