"""From the settings to a syncer that reaches their GitHub with their credential."""

from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.github.credentials import Credential, PersonalToken, token_of_gh
from gitcontribute_server.github.endpoints import endpoints
from gitcontribute_server.runtime.settings import Settings
from gitcontribute_server.sync.syncer import Syncer
lazy from gitcontribute_server.github.installation import Installation  # only an app needs JWT and RSA


def open_syncer(corpus: Corpus, settings: Settings) -> Syncer:
    return Syncer(corpus, endpoints(settings.github_url), _credential(settings), settings.max_wait)


def _credential(settings: Settings) -> Credential | None:
    if settings.github_app_id and settings.github_app_installation_id and settings.github_app_key:
        key = settings.github_app_key
        return Installation(
            endpoints(settings.github_url), settings.github_app_id, settings.github_app_installation_id, key
        )
    token = settings.github_token or ""
    if settings.credential_kind == "gh":
        token = token_of_gh(endpoints(settings.github_url))
    return PersonalToken(token) if token.strip() else None
