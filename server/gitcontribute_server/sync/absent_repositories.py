"""Tells work that GitHub no longer counts from work in a repository that the token can no longer see.

A read of contributions lacks both alike. The recorder removes items only from repositories that the reading names.
"""

import asyncio
import math

from gitcontribute_server.corpus.read import recall
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.github.budget import Budget
from gitcontribute_server.github.projects.asker import Asker, Missing, PageSizes, Question, RepositoryShortfall
from gitcontribute_server.github.transport import Transport
from gitcontribute_server.model import payloads
from gitcontribute_server.model.readings import Reading, RepositorySighting
from gitcontribute_server.model.shortfalls import Forbidden
from gitcontribute_server.model.times import Span

_SELECTION = f"node(id: $id) {{ ... on Repository {{ {payloads.REPOSITORY_FIELDS} }} }}"


class AbsentRepositories:
    def __init__(self, corpus: Corpus, transport: Transport, budget: Budget) -> None:
        self._corpus = corpus
        self._asker = Asker(transport, budget, PageSizes(), pause_at=math.inf)

    def close(self) -> None:
        self._asker.close()

    async def name_those_still_public(self, reading: Reading, actor_id: int, organization_id: int, span: Span) -> None:
        """Looks up the repositories in which the corpus holds work of the span, and the reading has none."""

        def look_up() -> dict[int, str]:
            with self._corpus.view(sees_viewer_scope=True) as view:
                return recall.public_repositories_worked_in(view, actor_id, organization_id, span)

        held = await asyncio.to_thread(look_up)
        absent = held.keys() - {repository.database_id for repository in reading.repositories}
        found = await asyncio.gather(*(self._find(held[each]) for each in sorted(absent)))
        # A token may see a private repository, and still not be shown the work in it.
        reading.repositories += [each for each in found if each and not each.is_private]

    async def _find(self, node_id: str) -> RepositorySighting | None:
        try:
            answer = await self._asker.ask(Question(lambda _: _SELECTION, {"id": node_id}))
        except Missing, Forbidden, RepositoryShortfall:
            return None
        return payloads.repository(answer.value, payloads.Seen(answer.tick.sequence, public=False))
