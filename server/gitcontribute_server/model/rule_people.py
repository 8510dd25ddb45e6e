"""How a rule writes groups of people. The command reads it too, so this loads no gRPC."""

from typing import NamedTuple

EVERYONE = "everyone"


class Members(NamedTuple):
    """Those of an organization, or of one of its teams."""

    organization: str
    team: str = ""

    def __str__(self) -> str:
        return f"{self.organization}/{self.team}" if self.team else self.organization


def parse_selector(text: str) -> Members | None:
    """Reads `org:ORG` and `team:ORG/SLUG`. None for anything else."""
    prefix, _, name = text.strip().partition(":")
    organization, slash, team = name.strip().removeprefix("@").partition("/")
    is_group = (prefix.lower() == "org" and not slash) or (prefix.lower() == "team" and team)
    return Members(organization, team) if is_group else None


def is_pattern(text: str) -> bool:
    return "*" in text or "?" in text
