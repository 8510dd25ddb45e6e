import json
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, BinaryIO

import typer

from gitcontribute.enums import ExportFormatText
from gitcontribute_server.cli import options, output
from gitcontribute_server.cli.accounts import Accounts
from gitcontribute_server.cli.connection import Connection, resolve_snapshot
from gitcontribute_server.cli.exits import CommandError, ExitCode
from gitcontribute_server.cli.output import note
from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.model.wording import listed
lazy from gitcontribute import in_batches

if TYPE_CHECKING:
    from gitcontribute import Client, ExportResponse


def export(
    connection: Connection,
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="A new or empty folder for the files.")],
    accounts: Accounts,
    job: Annotated[str | None, typer.Option(metavar="ID", help="The accounts or projects of this job.")] = None,
    project: Annotated[
        list[str] | None,
        typer.Option(metavar="OWNER[/NAME]", help="This project's items, and those who made them. Repeatable."),
    ] = None,
    file_format: Annotated[
        ExportFormatText, options.choice("--format", ExportFormatText, "How rows are written.")
    ] = "jsonl",
    at: options.At = None,
    include_private: Annotated[
        bool, typer.Option("--include-private", help="Also private repositories' names, and private memberships.")
    ] = False,
    include_email: Annotated[bool, typer.Option("--include-email", help="Also e-mail addresses.")] = False,
    pseudonymize: Annotated[
        bool, typer.Option("--pseudonymize", help="Pseudonyms in place of every login, ID, name and URL.")
    ] = False,
    as_json: options.AsJson = False,
) -> ExitCode:
    """Write one snapshot as a data set: a file for each table, their columns' descriptions, and a manifest.

    With no accounts, job or project, it is the whole corpus.

    * `gitcontribute export paper-data --at submitted --format csv`
    * `gitcontribute export team-data --file roster.csv`
    * `gitcontribute export acme-data --project acme --format parquet --pseudonymize`
    """
    if job is not None and not job.strip():
        raise InputError("--job is empty. Give a job's ID, or leave it out for the whole corpus.")
    refs = {member.ref: accounts.ref_of(member) for member in accounts.written_members} if accounts.given else {}
    groups = [str(group) for group in accounts.listed_groups] if accounts.given else []
    if accounts.given and not (any(refs.values()) or groups):
        raise CommandError("The lock pins no account to any of these logins, so there is nothing to export.")
    with _new_folder(folder, private=include_private) as draft, connection.open() as client:
        pieces = client.corpus.export(
            file_format,
            snapshot=resolve_snapshot(client, at),
            actors=list(filter(None, refs.values())),
            members=groups,
            job=job,
            projects=project,
            include_private=include_private,
            include_email=include_email,
            pseudonymize=pseudonymize,
        )
        _write(draft, pieces)
        manifest = json.loads((draft / "manifest.json").read_bytes())
        is_whole = _note_left_out(client if include_private else client.public_only(), refs, manifest)
    if as_json:
        output.print_json(manifest)
    else:
        _print_files(folder, manifest)
    return ExitCode.of(anything=True, everything=is_whole)


def _note_left_out(client: Client, refs: Mapping[str, str | None], manifest: dict[str, Any]) -> bool:
    """Names what the manifest only counts. `refs` has what each login was sent as. Returns whether all is there."""
    left_out, job = manifest["chosen_by"]["left_out"], manifest["chosen_by"]["job"]
    asked = list(dict.fromkeys(filter(None, refs.values()))) if left_out else []
    results = in_batches(client.corpus.get_actors, asked, snapshot=manifest["snapshot"]).results if asked else []
    unseen = "Not in the corpus" if manifest["include_private"] else "Not in the corpus, or seen only by the token"
    causes: dict[str | None, str] = {
        each.ref: "The login has had several holders, and no lock pins one" if each.previous_holders else unseen
        for each in results
        if each.previous_holders or not each.actor
    }
    of_job = left_out - len(causes)
    causes[None] = "The lock pins no account to the login"
    remarks = [
        f"{cause}, so left out: {listed(logins)}."
        for cause in dict.fromkeys(causes.values())
        if (logins := [login for login, ref in refs.items() if causes.get(ref) == cause])
    ]
    if of_job:
        remarks.append(f"{unseen}, so left out: {of_job:,} of what the job was to read.")
    if job and job["state"] != "complete":
        remarks.append(f"The job ended as {job['state']}. The coverage files say what was read.")
    for remark in remarks:
        note(remark, "yellow")
    return not remarks


def _print_files(folder: Path, manifest: dict[str, Any]) -> None:
    rows = ([str(folder / file["name"]), file["rows"]] for file in manifest["files"])
    output.print_table(["file", "rows"], rows, right=["rows"])
    note(f"{folder / 'manifest.json'} has their hashes, and the snapshot: {manifest['snapshot']}")
    note(f"{folder / 'columns.json'} describes every column.")
    if manifest["contributions_withheld"]:
        note("This key may not see contributions, so their files are empty.", "yellow")
    elif not manifest["include_private"]:
        note("What only the token could see is not named, and coverage marks it withheld. --include-private names it.")


@contextmanager
def _new_folder(folder: Path, *, private: bool) -> Iterator[Path]:
    """Yields a hidden folder that takes the place of `folder` only once it is written in full."""
    target = folder.expanduser().resolve()
    draft = target.parent / f".{target.name}.{os.getpid()}.tmp"
    try:
        if target == Path.cwd() or (target.exists() and (not target.is_dir() or any(target.iterdir()))):
            raise InputError(f"{folder} is in use, and an export overwrites nothing. Name a new folder.")
        draft.mkdir(mode=0o700 if private else 0o777)
        try:
            if target.exists() and not private:
                shutil.copymode(target, draft)
            yield draft
            draft.rename(target)  # which fails if something was put there meanwhile
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    except OSError as error:
        raise CommandError(f"Cannot write {folder}: {error.strerror}.") from None


def _write(folder: Path, pieces: Iterable[ExportResponse]) -> None:
    files: dict[str, BinaryIO] = {}
    with ExitStack() as opened:
        for piece in pieces:
            if piece.file not in files:  # only the last part of the name, so that no server writes elsewhere
                files[piece.file] = opened.enter_context((folder / Path(piece.file).name).open("xb"))
            files[piece.file].write(piece.data)
        for file in files.values():
            file.flush()
            os.fsync(file.fileno())
