"""CorpusService: each call is one function of the corpus. A read is run at the request's snapshot."""

from collections.abc import Callable
from typing import Any

from gitcontribute_server.corpus import Corpus
from gitcontribute_server.corpus.history import changes, export, forget, prune, snapshots
from gitcontribute_server.corpus.read import actor_search, actors, contributions, evidence, facets, periods, stats
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.rpc.dispatch import Caller, Handler

_READS: dict[str, Callable[[View, Any], Any]] = {
    "GetActors": actors.get_actors,
    "SearchActors": actor_search.search_actors,
    "GetActorFacets": facets.get_actor_facets,
    "ReadActorFacet": facets.read_actor_facet,
    "SearchContributions": contributions.search_contributions,
    "ListContributionPeriods": periods.list_contribution_periods,
    "SummarizeContributions": contributions.summarize_contributions,
    "ListObservations": evidence.list_observations,
    "GetStats": stats.get_stats,
    "ListChanges": changes.list_changes,
    "GetSnapshot": snapshots.get_snapshot,
    "ListSnapshots": snapshots.list_snapshots,
}
_WRITES: dict[str, Callable[[Corpus, Any], Any]] = {
    "NameSnapshot": snapshots.name_snapshot,
    "RemoveSnapshotName": snapshots.remove_snapshot_name,
    "ForgetActors": forget.forget_actors,
    "Prune": prune.prune,
}


def corpus_handlers(corpus: Corpus) -> dict[str, Handler]:
    def at_snapshot(read: Callable[[View, Any], Any]) -> Handler:
        def handler(request: Any, caller: Caller) -> Any:
            cursor = getattr(request, "cursor", "")
            with corpus.view(insider=caller.insider, snapshot=request.snapshot, cursor=cursor) as view:
                response = read(view, request)
                response.snapshot = response.snapshot or view.token
                return response

        return handler

    def on_corpus(write: Callable[[Corpus, Any], Any]) -> Handler:
        return lambda request, caller: write(corpus, request)

    return {
        **{name: at_snapshot(read) for name, read in _READS.items()},
        **{name: on_corpus(write) for name, write in _WRITES.items()},
        "Export": lambda request, caller: export.export(corpus, request, insider=caller.insider),
    }
