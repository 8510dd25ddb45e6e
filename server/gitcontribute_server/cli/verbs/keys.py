"""Make, list and revoke the keys that open a server. It works on the database, so run it where the server runs."""

from dataclasses import asdict
from typing import Annotated

import typer

from gitcontribute_server.cli import options, output
from gitcontribute_server.cli.connection import OwnDatabase
from gitcontribute_server.cli.exits import ExitCode
from gitcontribute_server.cli.output import moment, note, say
from gitcontribute_server.model.roles import Role


def create(
    corpus: OwnDatabase,
    name: Annotated[str, typer.Argument(metavar="NAME", help="Who or what will use it.")],
    role: Annotated[Role, options.choice("--role", Role, "What it may do. Each role includes those before it.")],
    as_json: options.AsJson = False,
) -> ExitCode:
    """Make a key, and show it this once. From the first key on, every caller of the server needs one."""
    info, secret = corpus.admin().create_key(name, role)
    if as_json:
        output.print_json({**asdict(info), "key": secret})
    else:
        say(secret)
        note(f"Made the {role} key {info.id} for {info.name}. Keep it now: the corpus holds only its hash.")
    return ExitCode.COMPLETE


def list_keys(corpus: OwnDatabase, as_json: options.AsJson = False) -> ExitCode:
    """List the keys, the revoked ones too."""
    every = corpus.admin().list_keys()
    if as_json:
        output.print_json([asdict(info) for info in every])
    elif every:
        rows = ([key.id, key.name, key.role, moment(key.created_at), moment(key.revoked_at)] for key in every)
        output.print_table(["id", "name", "role", "created", "revoked"], rows)
    else:
        note("There are no keys, so a server listens on loopback alone. Other users may sync and read what is public.")
    return ExitCode.COMPLETE


def revoke(
    corpus: OwnDatabase,
    which: Annotated[str, typer.Argument(metavar="ID|NAME", help="The key's ID or name, or the key itself.")],
) -> ExitCode:
    """Revoke a key. Running servers refuse it within a second."""
    admin = corpus.admin()
    info = admin.revoke_key(which)
    say(f"Revoked the {info.role} key {info.id} of {info.name}.")
    if all(key.revoked_at for key in admin.list_keys()):
        note("No key is left. Servers stay closed until you make another.")
    return ExitCode.COMPLETE


SUBCOMMANDS = {"create": create, "list": list_keys, "revoke": revoke}
