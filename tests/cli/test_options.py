"""What holds for the options of every verb."""

import csv
import io

import pytest
import typer

from gitcontribute_server.cli.app import app
from gitcontribute_server.cli.exits import ExitCode


def verbs(group, words=()):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from verbs(command, (*words, name))
        else:
            yield " ".join((*words, name)), command


VERBS = dict(verbs(typer.main.get_command(app)))
WITH_A_LIMIT = [name for name, verb in VERBS.items() if any("--limit" in option.opts for option in verb.params)]


def parsed(command, *words):
    """The values that the verb would be given. Whatever else it requires is not asked for."""
    return command.make_context("verb", list(words), resilient_parsing=True).params


@pytest.mark.parametrize("verb", VERBS)
def test_no_repeated_option_is_dropped(verb, capsys):
    command = VERBS[verb]
    for option in command.params:
        if option.param_type_name != "option" or option.is_flag:
            continue
        first, second = (*(option.type_descriptor.choices or ()), "1", "2")[:2]
        words = [option.opts[0], first, option.opts[-1], second]
        if option.multiple:
            assert list(map(str, parsed(command, *words)[option.name])) == [first, second]
            continue
        with pytest.raises(typer.Exit) as refusal:
            parsed(command, *words)
        assert refusal.value.exit_code == ExitCode.USAGE
        assert capsys.readouterr().err == f"Error: {option.opts[0]} is given 2 times. It takes one value.\n"


def test_a_repeat_is_refused_however_it_is_spelt_and_a_repeated_flag_is_not(cli):
    done = cli("report ada --period=2024 -p2025")
    assert (done.exit_code, done.output) == (ExitCode.USAGE, "Error: --period is given 2 times. It takes one value.\n")
    assert parsed(VERBS["search"], "--json", "--json", "--", "--at", "--at")["as_json"]


@pytest.mark.parametrize("verb", WITH_A_LIMIT)
def test_only_a_table_is_cut_by_default(verb):
    command = VERBS[verb]
    flags = {flag: option for option in command.params for flag in option.opts}
    assert parsed(command)["limit"] == flags["--limit"].default
    for flag in {"--json", "--csv"} & set(flags):
        assert parsed(command, flag)["limit"] == 0
        assert parsed(command, flag, "--limit", "30")["limit"] == parsed(command, "-n", "30", flag)["limit"] == 30


def test_json_and_csv_have_every_row(cli, hub):
    for number in range(35):
        hub.add_user(f"user{number}", location="Lyon")

    def csv_rows(line):
        return len(list(csv.DictReader(io.StringIO(cli.ok(line, "--csv").stdout))))

    assert csv_rows("discover location:Lyon") == len(cli.json("discover location:Lyon")["actors"]) == 35
    assert csv_rows("search") == len(cli.json("search")["items"]) == 35
    assert "30 of 35" in cli.ok("search").stderr
