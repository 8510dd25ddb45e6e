"""A small organization, and a rule about it."""

RULE = """\
title = "Election"
period = "2025"
projects = ["guild"]
people = ["org:guild"]
except_people = ["sandbox-viewer", "*-robot"]

[[test]]
at_least = 2
"""


def add_guild(hub):
    """Gives its repository. In 2025 Ada did 3 things, bob 1 and the concealed cy none. Ada and cy are maintainers."""
    guild = hub.add_organization("guild")
    tool = hub.add_repository(guild, "tool")
    hub.viewer.organizations.append(guild)
    ada, _, cy = (
        hub.add_user("Ada", organizations=[guild]),
        hub.add_user("bob", organizations=[guild]),
        hub.add_user("cy"),
    )
    cy.private_organizations.append(guild)
    hub.add_team(guild, "maintainers", members=[ada, cy])
    issue = hub.projects.open_issue(tool, "bob", "2025-02-01")
    for who in (ada, ada, ada, hub.add_user("outsider"), hub.add_user("ci-robot"), hub.add_bot("helper[bot]"), None):
        hub.projects.comment(issue, who, "2025-03-01")
    return tool
