"""What the credential may read through GraphQL, learned from GitHub's answers at no extra request."""

from dataclasses import dataclass, field

from gitcontribute_server.model import facets

_SCOPES_FOR = {name: set(entry.token_scopes) for name, entry in facets.BY_NAME.items() if entry.token_scopes}
_REST_STANDS_IN = {"profile", *(entry.name for entry in facets.SETS.values() if entry.rest and entry.token_scopes)}


@dataclass
class Access:
    fingerprint: str | None
    """None without a credential."""
    viewer: str | None = None
    viewer_id: int | None = None
    viewer_asked: bool = False
    scopes: frozenset[str] | None = None
    """None until GitHub lists them, which it does only for classic tokens."""
    _refused: set[str] = field(default_factory=set)

    @property
    def has_token(self) -> bool:
        return self.fingerprint is not None

    @property
    def is_person(self) -> bool:
        """Whether the token is known to be a person's, and not an app's."""
        return self.viewer is not None and not self.viewer.endswith("[bot]")

    def may_be_managed(self, login: str) -> bool:
        """Whether the account may be one that GitHub shows only within its enterprise.

        A managed account's login has an underscore. A person whose own has none is outside every such enterprise.
        """
        return "_" in login and self.has_token and (not self.is_person or "_" in (self.viewer or ""))

    @property
    def grant(self) -> str:
        """Equal for two reads only if they could see the same. A classic token can be replaced by its like."""
        if self.scopes is None or not self.viewer:
            return self.fingerprint or ""
        return f"{self.viewer}:{','.join(sorted(self.scopes))}"

    def allows(self, selection: str) -> bool:
        if not self.has_token or selection in self._refused:
            return False
        return self.scopes is None or selection not in _SCOPES_FOR or bool(self.scopes & _SCOPES_FOR[selection])

    def refused(self, selection: str) -> None:
        """Remembered only where REST can stand in and the cause lies with the token, not with one account."""
        if selection in _REST_STANDS_IN:
            self._refused.add(selection)

    def saw_scopes(self, header: str | None) -> None:
        scopes = self.scopes if header is None else frozenset(header.replace(",", " ").split())
        if scopes != self.scopes:
            self.scopes = scopes
            self._refused.clear()
