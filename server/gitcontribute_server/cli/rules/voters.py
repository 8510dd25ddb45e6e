"""The `voters.yaml` that Elekto reads."""

import json
from pathlib import Path

from gitcontribute_server.cli.files import replacing
from gitcontribute_server.cli.output import visible
from gitcontribute_server.cli.rules import wording
from gitcontribute_server.cli.rules.result import Roll
from gitcontribute_server.model.wording import listed


def objection(roll: Roll) -> str | None:
    """Why the roll is no safe list of voters."""
    if roll.people_gaps:
        return "the list of people may be short"
    if undetermined := [person.login for person in roll.people if person.verdict == "undetermined"]:
        return f"the verdict is undetermined for {listed(undetermined)}"
    if stale := [person.login for person in roll.people if person.verdict == "yes" and person.login_is_stale]:
        return f"GitHub no longer finds {listed(stale)}, and whoever claims such a login would vote. Exclude them"
    return None


def write_voters(path: Path, roll: Roll) -> None:
    comments = [roll.rule["title"], *wording.rule_in_words(roll.rule), *roll.covered()]
    comments += [*(f"Not read: {gap}" for gap in roll.gaps()), f"Snapshot: {roll.reply.snapshot}"]
    voters = [person.login for person in roll.people if person.verdict == "yes"]
    with replacing(path) as file:
        file.writelines(f"# {visible(comment)}\n" for comment in comments)
        file.write("eligible_voters:\n" if voters else "eligible_voters: []\n")
        # In quotes, or YAML would read the logins 12345 and null as something else.
        file.writelines(f"  - {json.dumps(login)}\n" for login in voters)
