"""A made-up GitHub on loopback, for demos, tests and benchmarks.

It is a model, written from GitHub's documentation and users' reports, and has not been compared with live GitHub.

    with Sandbox() as hub:                      # hub.url, and hub.token, which belongs to the account hub.viewer
        ada = hub.add_user("ada", name="Ada Example", followers=3)      # any field of Account
        engine = hub.add_repository(ada, "engine", stars=5)             # any field of Repository
        hub.contribute(ada, "commit", engine, "2025-03-01", count=4)
        hub.script("502", None, lambda: hub.rename("ada", "countess"))

The world (see `World`). Accounts, repositories and contributions are plain mutable objects: append to `ada.pins` or
remove from `ada.contributions`, and the next answer shows it. Methods take an account or its login.

    add_user, add_organization(saml=), add_bot, add_repository(private=), add_gist, contribute
    add_team(organization, slug, members=, parent=, secret=)     a member is whoever lists the organization
    edit, rename, delete, account(login)
    add_token(viewer, scopes=[...] or None, app=, sso=, reads_members_of=), revoke
    populate(hub, crowd=, seed=)                a ready-made cast, and a crowd of any size

What happens in repositories (see `Projects`). It is apart from `contribute`, which makes only what profiles show. A
`who` of None is a deleted account or an unlinked address, and a missing time is now. Every title, body, label, commit
message and address holds `MARKER`, in some letter case.

    issue = hub.projects.open_issue(engine, ada, "2025-03-01")
    hub.projects.comment(issue, "ada")

    open_issue, open_pull_request, open_discussion, comment, review(state="PENDING"), review_comment, submit_draft
    label, close, merge, commit(co_authors=), force_push, edit_comment, delete_comment, delete_thread, transfer_issue
    rename_repository, move_repository, delete_repository, add_mannequin, contents[repository]
    repository.private, .archived, .fork, .has_issues, .blocked        assign them at any time
    add_project(hub.projects, login, items=, seed=, awkward=)          an organization of any size
    Changes(hub.projects, project, seed).make(name)                    one of `Changes.NAMES`, at a random place
    true_items(hub.projects, "OWNER" or "OWNER/NAME", start, end)      what a sync should find

Trouble. `hub.script(*steps)` spends one step on each coming request; after that `hub.default_step` applies.

    None                                        answer as usual
    a callable                                  call it, then answer: change the world between pages, or block
    hub.after(callable)                         work out the answer, call it, then send what is by now stale
    hub.rewrite(lambda reply: ...)              change the answer's status, headers or body (JSON as Python) in place
    Reply(status, body, headers)                send this; a body of bytes goes as it is
    "500", "502", "504", "401", "cut_body", "dropped", "typeless_error"
    "primary"                                   no quota until a reset: REST 403, GraphQL 200 with RATE_LIMITED
    "primary_403", "primary_429"                the same, with this status and a REST body on either API
    "secondary", "secondary_429"                403 or 429 with retry-after
    "secondary_bare"                            no hint how long: REST 403, GraphQL 200 with RATE_LIMIT and points left

Settings are the fields of `World` and `Sandbox`: pass them to `Sandbox(...)`, or assign them at any time.
`hub.requests` lists every `Request`, and `hub.stats` adds them up.
"""

from .cast import populate
from .faults import FAULTS
from .hub import Sandbox, Step
from .limits import Stats
from .projects.changes import Changes
from .projects.generator import Project, add_project
from .projects.records import MARKER
from .projects.store import Projects
from .projects.truth import Item, true_items
from .wire import Reply, Request
from .world import Account, Contribution, Gist, Repository, SocialAccount, World

__all__ = [
    "FAULTS",
    "MARKER",
    "Account",
    "Changes",
    "Contribution",
    "Gist",
    "Item",
    "Project",
    "Projects",
    "Reply",
    "Repository",
    "Request",
    "Sandbox",
    "SocialAccount",
    "Stats",
    "Step",
    "World",
    "add_project",
    "populate",
    "true_items",
]
