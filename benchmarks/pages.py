"""Pages of 100 rows: every sort and order, with each filter alone, at several depths and snapshots."""

from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import islice, product

from benchmarks.population import (
    COMMON_WORD,
    RARE_WORD,
    YEAR,
    login,
    organization_login,
    shared_repository,
    word,
)
from benchmarks.project import BOT, OWNER, SMALL_OWNER, repository
from gitcontribute_server.model import times

SIZE = 100
_ORDERS = ("ascending", "descending")


class Pages:
    """Each method gives calls by name. `tokens` are the corpus's own: a deep cursor is written, not walked to."""

    def __init__(self, corpus, store, tokens):
        self._corpus = corpus
        self._store, self._population = store, store.population
        self._snapshots = {"latest": None, **store.snapshots}
        self._tokens = tokens

    def actors(self):
        cases = {}
        for sort in ("login", "followers", "public_repositories", "profile_updated_at", "observed_at"):
            for snapshot, token in self._snapshots.items():
                search = partial(self._corpus.search_actors, sort=sort, snapshot=token)
                cases |= self._cases(search, f"{sort}, {snapshot}", self._actor_filters(), self._depths(search))
        return cases

    def contributions(self):
        summer, january = (times.from_datetime(YEAR[0] + timedelta(days)) for days in (180, 2))
        positions = {
            "occurred_at": {"halfway": [summer, 0]},
            "count": {"halfway": [1, summer, 0], "where two counts meet": [2, january, 0]},
        }
        cases = {}
        for (sort, depths), snapshot in product(positions.items(), ("latest", "old")):
            search = partial(self._corpus.search_contributions, sort=sort, snapshot=self._snapshots[snapshot])
            cases |= self._cases(search, f"{sort}, {snapshot}", self._contribution_filters(), depths)
        return cases

    def project_items(self):
        """Every item counts 1, so the sort by count is the same walk."""
        depths, cases = {"halfway": [times.from_datetime(datetime(2021, 1, 1, tzinfo=UTC)), 0]}, {}
        for snapshot, token in self._snapshots.items():
            search = partial(self._corpus.search_contributions, sources=["github_repository"], snapshot=token)
            cases |= self._cases(search, snapshot, self._project_filters(), depths)
        return cases

    def children(self):
        uri, cases = f"gitcontribute://actor/{login(0)}/facet/repositories_owned", {}
        for snapshot, token in self._snapshots.items():
            read = partial(self._corpus.read_actor_facet, uri, snapshot=token, page_size=SIZE)
            cursors = [None, *(page.next_cursor for page in read().pages() if page.next_cursor)]
            cases |= {f"page {n + 1}, {snapshot}": partial(read, cursor=each) for n, each in enumerate(cursors)}
        return cases

    def _cases(self, search, title, filters, depths):
        cases = {}
        for (name, arguments), order in product(filters.items(), _ORDERS):
            call = partial(search, order=order, page_size=SIZE, **arguments)
            cases[f"{name}, {order} {title}"] = call
            if cursor := call().next_cursor:
                bookmark = self._tokens.read_cursor(str(cursor))
                for depth, position in depths.items():
                    if _lies_ahead(position, bookmark.position, order):
                        deep = self._tokens.cursor(bookmark._replace(position=position))
                        cases[f"{name}, {order} {title}, {depth}"] = partial(call, cursor=deep)
        return cases

    def _depths(self, search):
        size = min(1000, self._population.actors // 10)
        halfway = next(islice(search(page_size=size).pages(), self._population.actors // 2 // size, None))
        return {"halfway": self._tokens.read_cursor(str(halfway.next_cursor)).position}

    def _actor_filters(self):
        long_ago = datetime(2000, 1, 1, tzinfo=UTC)
        oldest = self._corpus.search_actors(sort="observed_at", order="ascending", page_size=1000).items[-1]
        return _named(
            {},
            {"kind": "user"},
            {"kind": "organization"},
            {"kind": "bot"},
            {"hireable_only": True},
            *({"min_followers": least} for least in (10, 100, 1000, 10**9)),
            {"max_followers": 0},
            {"min_following": 100},
            {"min_public_repositories": 100},
            {"min_public_gists": 10},
            {"created_after": datetime(2023, 1, 1, tzinfo=UTC)},
            {"created_before": long_ago},
            {"profile_updated_before": datetime(2024, 1, 1, tzinfo=UTC)},
            {"profile_updated_after": YEAR[1]},
            *({"company": name} for name in (word(0), word(100), "nowhere")),
            *({"location": name} for name in (word(0), word(5))),
            *({"query": text} for text in (COMMON_WORD, RARE_WORD)),
            *({"organization": organization_login(rank)} for rank in (0, 15)),
            {"repository": shared_repository(0)},
            {"repository": "nobody/nothing"},
            *({"coverage_status": status} for status in ("complete", "unknown", "partial")),
            *({"facet": "organizations", "coverage_status": status} for status in ("complete", "unknown")),
            {"observed_before": long_ago},
            {"observed_before": oldest.coverage[0].observed_at or long_ago},
        )

    def _contribution_filters(self):
        summer = YEAR[0] + timedelta(180)
        return _named(
            {},
            {"actors": [login(10)]},
            {"actors": [login(number) for number in self._population.active[:100]]},
            {"actors": ["nobody"]},
            *({"repositories": [shared_repository(rank)]} for rank in (0, 100)),
            {"repositories": ["nobody/nothing"]},
            *({"repository_owners": [owner]} for owner in (organization_login(0), organization_login(15), login(0))),
            *({"kinds": [kind]} for kind in ("commit", "issue", "repository")),
            {"sources": ["github_profile"]},
            *({"start": summer - timedelta(days), "end": summer + timedelta(days)} for days in (0.01, 3, 90)),
            {"end": YEAR[0]},
            {"organization_node_id": f"github:login:{organization_login(0)}"},
        )

    def _project_filters(self):
        authors, summer = self._store.project.authors, YEAR[0] + timedelta(180)
        filters = [
            {},
            *({"actors": [login(number)]} for number in (BOT, 1, authors[-1])),
            {"actors": [login(number) for number in authors[:: max(1, len(authors) // 100)]]},
            {"actors": ["nobody"]},
            *({"kinds": [kind]} for kind in ("comment", "merge", "discussion_comment", "commit")),
            *({"start": summer - timedelta(days), "end": summer + timedelta(days)} for days in (0.01, 3, 90)),
            {"end": datetime(2000, 1, 1, tzinfo=UTC)},
            {"external_only": True},
            {"include_private": True},
            {"except_projects": [repository(0)]},
        ]
        projects = OWNER, SMALL_OWNER, repository(0), repository(250), "nobody"
        return _named(*filters[:1], *({"projects": [name]} | each for name in projects for each in filters))


def _lies_ahead(position, first_page_end, order):
    """No walk comes to a position that is behind its first page, or among keys of another shape."""
    return len(position) == len(first_page_end) and (position > first_page_end) == (order == "ascending")


def _named(*filters):
    def brief(value):
        if isinstance(value, list):
            return value[0] if len(value) == 1 else f"({len(value)})"
        return f"{value:%Y-%m-%dT%H:%M}" if isinstance(value, datetime) else value

    return {" ".join(f"{key}={brief(value)}" for key, value in each.items()) or "no filter": each for each in filters}
