"""The running counts, against the rows that they count."""

from collections import Counter
from contextlib import closing

from sqlalchemy import select

from gitcontribute_server.corpus.schema import OPEN, revisions, tallies
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.corpus.tables import metadata

KEYS = {
    "actor_versions": lambda row: (0, 0, row["audience"]),
    "repository_versions": lambda row: (0, 0, row["audience"]),
    "project_items": lambda row: (row["kind"], 0, row["audience"]),
    "project_items by repository": lambda row: (row["repository_id"], 0, 0),
    "coverage": lambda row: (row["facet"], row["status"], row["audience"]),
    "observations": lambda row: (row["scope"], 0, 0),
    "item_versions": lambda row: not row["organization_id"] and (row["kind"], row["month"], 0),
}


def assert_tallies_are_true(database):
    """At every snapshot that is kept."""
    with closing(Corpus(database)) as corpus, corpus.database.engine.connect() as connection:
        rows = {name: connection.execute(select(metadata.tables[name.split()[0]])).mappings().all() for name in KEYS}
        stored = connection.execute(select(tallies)).all()
        kept = connection.scalars(select(revisions.c.number)).all()
    for revision in kept:
        counted, tallied = Counter(), Counter()
        for name, key_of in KEYS.items():
            for row in rows[name]:
                if key_of(row) and row.get("since", row.get("revision")) <= revision < row.get("until", OPEN):
                    counted[name, *key_of(row), "rows"] += 1
                    counted[name, *key_of(row), "count"] += row.get("count", 0)
        for each in (each._mapping for each in stored if each.since <= revision < each.until):
            key = each["subject"], each["first"], each["second"], each["audience"]
            tallied.update({(*key, "rows"): each["row_count"], (*key, "count"): each["count"]})
        assert tallied == counted, revision
