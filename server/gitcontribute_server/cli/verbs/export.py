import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO

import typer

from gitcontribute.enums import ExportFormatText
from gitcontribute_server.cli import options, output
from gitcontribute_server.cli.connection import Connection, resolve_snapshot
from gitcontribute_server.cli.exits import CommandError, ExitCode
from gitcontribute_server.cli.output import note
from gitcontribute_server.inputs.errors import InputError

if TYPE_CHECKING:
    from gitcontribute import ExportResponse


def export(
    connection: Connection,
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="A new or empty folder for the files.")],
    file_format: Annotated[
        ExportFormatText, options.choice("--format", ExportFormatText, "How rows are written.")
    ] = "jsonl",
    at: options.At = None,
    include_private: Annotated[
        bool, typer.Option("--include-private", help="Also private repositories' names, and private memberships.")
    ] = False,
    as_json: options.AsJson = False,
) -> ExitCode:
    """Write one snapshot as a data set: a file for each table, and a manifest with their hashes.

    * `gitcontribute export paper-data --at submitted --format csv`
    """
    with _new_folder(folder, private=include_private) as draft, connection.open() as client:
        snapshot = resolve_snapshot(client, at)
        _write(draft, client.corpus.export(file_format, snapshot=snapshot, include_private=include_private))
        manifest = json.loads((draft / "manifest.json").read_bytes())
    if as_json:
        output.print_json(manifest)
        return ExitCode.COMPLETE
    rows = ([str(folder / file["name"]), file["rows"]] for file in manifest["files"])
    output.print_table(["file", "rows"], rows, right=["rows"])
    note(f"{folder / 'manifest.json'} has their hashes, and the snapshot: {manifest['snapshot']}")
    if manifest["contributions_withheld"]:
        note("This key may not see contributions, so their files are empty.", "yellow")
    elif not include_private:
        note("What only the token could see is not named, and coverage marks it withheld. --include-private names it.")
    return ExitCode.COMPLETE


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
