"""Run durable syncs of many accounts, which wait out limits and survive a restart."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from gitcontribute_server.cli import options, output
from gitcontribute_server.cli.connection import Connection
from gitcontribute_server.cli.exits import ExitCode
from gitcontribute_server.cli.following import reconnecting
from gitcontribute_server.cli.job_options import JobOptions
from gitcontribute_server.cli.output import moment, note, say
from gitcontribute_server.cli.syncing import Spending, progress_bar
from gitcontribute_server.model.wording import counted, label, listed

if TYPE_CHECKING:
    from gitcontribute import Client, Job, JobResult

StateName = Literal["running", "complete", "partial", "failed", "cancelled"]
StatusName = Literal["complete", "partial", "fresh", "not_found", "not_applicable", "retryable", "failed"]
JobId = Annotated[str, typer.Argument(metavar="JOB", help="The job's ID.", show_default=False)]

_SHORT: list[StatusName] = ["partial", "retryable", "not_found", "failed"]
_EXIT_CODES = {"complete": ExitCode.COMPLETE, "partial": ExitCode.PARTIAL}


def start(
    wanted: JobOptions,
    connection: Connection,
    request_id: Annotated[
        str | None, typer.Option(metavar="ID", help="Makes the command safe to repeat: it gives the same job.")
    ] = None,
    detach: Annotated[bool, typer.Option("--detach", help="Print the job's ID, and leave it to a server.")] = False,
    as_json: options.AsJson = False,
) -> ExitCode:
    """Start a job, and watch it to its end.

    Reads what `sync` would. Without a server the job runs in this command: after Ctrl-C, `jobs watch` carries it on.

    * `gitcontribute jobs start --file roster.csv --period 2020..2025`
    * `gitcontribute jobs start --search location:Berlin --facet profile`
    * `gitcontribute jobs start --project kubernetes --period 365d`
    """
    request = wanted.request()
    request["request_id"] = request_id
    with connection.open(create=True) as client:
        job = client.github.start_job(**request).job
        if not detach:
            note(f"Job {job.id}. If you stop watching: {connection.command('jobs', 'watch', job.id)}")
            return _watch(client, connection, job.id, as_json)
    output.print_json(job.to_dict()) if as_json else say(job.id)
    note(f"It runs while a server does, or this: {connection.command('jobs', 'watch', job.id)}")
    return ExitCode.COMPLETE


def list_jobs(
    connection: Connection,
    state: Annotated[StateName | None, options.choice("--state", StateName, "Only those in this state.")] = None,
    limit: options.Limit = 20,
    as_json: options.AsJson = False,
) -> ExitCode:
    """List jobs, newest first."""
    with connection.open() as client:
        page = client.github.list_jobs(state, page_size=options.page_size(limit), include_total=True)
        found = list(islice(page, limit or None))
    if as_json:
        output.print_json({"items": [job.to_dict() for job in found], "total": page.total})
        return ExitCode.COMPLETE
    if found:
        rows = ([j.id, output.status(str(j.state)), j.done, j.accounts, moment(j.started_at), _of(j)] for j in found)
        output.print_table(["job", "state", "done", "accounts", "started", "of"], rows, right=["done", "accounts"])
    note(output.shown_of(len(found), page.total or 0, "job"))
    return ExitCode.COMPLETE


def show(
    job_id: JobId,
    connection: Connection,
    status: Annotated[
        list[StatusName] | None,
        options.choice("--status", StatusName, "List the accounts that ended so, not those that fell short."),
    ] = None,
    limit: options.Limit = 20,
    as_json: options.AsJson = False,
) -> ExitCode:
    """Show how far a job has come, and the accounts that fell short."""
    with connection.open() as client:
        job = client.github.get_job(job_id).job
        _print(client, job, as_json, status or _SHORT, limit)
    return ExitCode.COMPLETE


def watch(job_id: JobId, connection: Connection, as_json: options.AsJson = False) -> ExitCode:
    """Watch a job to its end. Without a server, this carries it on."""
    with connection.open() as client:
        return _watch(client, connection, job_id, as_json)


def cancel(job_id: JobId, connection: Connection, as_json: options.AsJson = False) -> ExitCode:
    """Stop a job for good. What it has read stays."""
    with connection.open() as client:
        job = client.github.cancel_job(job_id).job
    if as_json:
        output.print_json(job.to_dict())
    else:
        say(f"Job {job.id} is ", output.status(str(job.state)), f", with {_progress(job)}.")
    return ExitCode.COMPLETE


def _watch(client: Client, connection: Connection, job_id: str, as_json: bool) -> ExitCode:
    said = None
    with _resumable(connection, job_id), progress_bar() as bar:
        task = bar.add_task("Syncing", total=None)
        for job in (step.job for step in reconnecting(lambda: client.github.watch_job(job_id))):
            if job.project_progress is None:
                bar.update(task, completed=job.done, total=max(job.accounts, job.matches or 0) or None)
            else:
                bar.update(task, completed=job.project_progress, total=1)
            if job.retry_at and (waiting := f"Waiting until {moment(job.retry_at)}. {job.waits_for}") != said:
                note(said := waiting, "yellow")
    _print(client, job, as_json, _SHORT, 0 if as_json else 20)
    return _EXIT_CODES.get(str(job.state), ExitCode.FAILED)


@contextmanager
def _resumable(connection: Connection, job_id: str) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        note(f"The job is stored. To go on: {connection.command('jobs', 'watch', job_id)}")
        raise


def _print(client: Client, job: Job, as_json: bool, statuses: list[StatusName], limit: int) -> None:
    page = client.github.list_job_results(
        job.id, statuses=statuses, page_size=options.page_size(limit), include_total=True
    )
    results = list(islice(page, limit or None))
    if as_json:
        output.print_json({"job": job.to_dict(), "items": [each.to_dict() for each in results], "total": page.total})
        return
    spent = Spending()
    spent.add(job.usage)
    fields: list[tuple[str, output.Cell]] = [
        ("job", job.id),
        ("of", _of(job)),
        ("state", output.status(str(job.state))),
        ("why", job.detail or None),
        ("waiting", f"until {moment(job.retry_at)}. {job.waits_for}" if job.retry_at else None),
        ("progress", _progress(job)),
        *((label(str(count.status)), count.accounts) for count in job.counts),
        ("cost", str(spent)),
        ("started", moment(job.started_at)),
        ("ended", moment(job.ended_at)),
    ]
    output.print_fields(field for field in fields if field[1] is not None)
    if results:
        say()
        rows = ((_name(each), output.status(str(each.status)), _why(each)) for each in results)
        output.print_table([_unit(job), "status", "why"], rows)
        if len(results) < (page.total or 0):
            note(f"{len(results):,} of {page.total:,} such {_unit(job)}s. `jobs show --limit 0` lists them all.")
    for line in job.advice:
        note(line, "cyan")


def _unit(job: Job) -> str:
    return "account" if job.project_progress is None else "project"


def _of(job: Job) -> str:
    if job.schedule:
        return f"the schedule {job.schedule}"
    if job.request.github_search:
        return f"the search {job.request.github_search}"
    if job.request.members:
        return f"the members of {listed(job.request.members, 3)}"
    return "a corpus query" if job.request.corpus_query else f"a list of {_unit(job)}s"


def _progress(job: Job) -> str:
    return f"{job.done:,} of {counted(job.accounts, _unit(job))}{'' if job.is_listed else ' found so far'} done"


def _name(result: JobResult) -> str:
    return (result.login if result.ref.startswith("github:") else "") or result.ref or "(forgotten)"


def _why(result: JobResult) -> str:
    if project := result.project:
        names_by_cause: dict[str, list[str]] = {}
        for gap in project.gaps:
            names_by_cause.setdefault(gap.detail, []).append(
                gap.repository.full_name if gap.repository else project.name
            )
        return " ".join(f"{listed(names, 3)}: {cause}" for cause, names in names_by_cause.items()) or project.detail
    facets_by_cause: dict[str, dict[str, None]] = {}
    for read in (read for read in result.reads if read.detail):
        facets_by_cause.setdefault(read.detail, {})[label(read.facet or "identity")] = None
    if result.status == "not_found":
        return " ".join(facets_by_cause)
    return " ".join(f"{listed(facets, 3)}: {cause}" for cause, facets in facets_by_cause.items())


SUBCOMMANDS = {"start": start, "list": list_jobs, "show": show, "watch": watch, "cancel": cancel}
