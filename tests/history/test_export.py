import csv
import hashlib
import io
import json
from datetime import UTC, datetime

import pytest

from gitcontribute import PermissionDeniedError, SnapshotExpiredError
from gitcontribute import v1 as pb
from gitcontribute_server.corpus.export import stream, text_formats


def pick(rows, *columns):
    return [tuple(row[column] for column in columns) for row in rows]


def test_it_holds_every_facet(sync, rows, ada):
    sync("ada")
    assert pick(rows("actors"), "login", "kind", "has_profile", "name", "bio", "following") == [
        ("guild", "organization", False, None, None, None),
        ("ada", "user", True, "Ada Example", None, 0),
    ]
    assert pick(rows("social_accounts"), "actor_key", "provider") == [(f"github:node:{ada.node_id}", "mastodon")]
    assert pick(rows("organizations", include_private=True), "organization_login") == [("guild",), ("cabal",)]
    assert pick(rows("pinned_items"), "rank", "repository_full_name", "gist_url") == [
        (1, "ada/engine", None),
        (2, None, ada.pins[1].url),
    ]
    assert pick(rows("repositories"), "relationship", "repository_full_name", "stars")[:2] == [
        ("owned", "ada/engine", 5),
        ("affiliated", "guild/tools", 0),
    ]
    assert pick(rows("contribution_periods"), "start", "complete", "total_commits") == [
        ("2024-01-01T00:00:00Z", True, 4)
    ]
    days = rows("contribution_days")
    assert (len(days), {day["date"]: day["count"] for day in days if day["count"]}) == (
        366,
        {"2024-03-01": 4, "2024-04-01": 1},
    )
    for table in ("contribution_totals", "contribution_items"):
        assert pick(rows(table), "kind", "repository_full_name", "repository_is_private", "count") == [
            ("commit", "ada/engine", False, 4),
            ("issue", None, True, 1),
        ]
    statuses = [row["status"] for row in rows("coverage")]
    assert statuses == ["unknown"] * 10 + ["complete"] * 8 + ["unknown"] * 2


@pytest.mark.parametrize("format", ["jsonl", "csv", "parquet"])
def test_a_named_snapshot_gives_the_same_bytes_after_syncs_and_a_prune(hub, client, sync, exported, ada, format):
    sync("bob")
    named = client.corpus.name_snapshot("paper", snapshot=sync("ada", "bob")).snapshot
    first = exported(format, include_private=True)
    hub.edit(ada, login="countess", name="Changed", pins=[], contributions=[])
    ada.repositories[0].name = "machine"
    sync("countess", "bob", "guild")
    assert client.corpus.prune(datetime.now(UTC)).snapshots
    assert exported(format, snapshot=named, include_private=True) == first != exported(format, include_private=True)


def test_the_manifest_counts_and_hashes_every_file(client, sync, exported, ada):
    snapshot = client.corpus.name_snapshot("paper", snapshot=sync("ada", "bob")).snapshot
    files = exported()
    assert list(files)[-1] == "manifest.json"
    manifest = json.loads(files.pop("manifest.json"))
    assert (manifest["snapshot"], manifest["snapshot_names"]) == (str(snapshot), ["paper"])
    assert manifest["columns_file"]["sha256"] == hashlib.sha256(files.pop("columns.json")).hexdigest()
    assert pick(manifest["files"], "name", "rows", "sha256") == [
        (name, data.count(b"\n"), hashlib.sha256(data).hexdigest()) for name, data in files.items()
    ]
    assert max(piece.rows for piece in client.corpus.export()) == 500


def test_the_order_is_by_github_id_however_the_corpus_was_filled_or_read(hub, monkeypatch, sync, exported, rows, ada):
    for login in ("ada", "bob", "guild"):
        sync(login)
    assert [row["login"] for row in rows("actors")] == ["guild", "bob", "ada"]
    at_once = exported(include_private=True)
    monkeypatch.setattr(stream, "_ACTORS_AT_ONCE", 2)
    monkeypatch.setattr(stream, "_ROWS_IN_MEMORY", 1)
    assert exported(include_private=True) == at_once


def test_private_names_stay_out_unless_asked_for(hub, sync, exported, outsider, ada):
    cabal = hub.account("cabal")
    plot = cabal.repositories[0]
    sync("ada")
    sync("ada", facets=["contributions"], organization_node_id=cabal.node_id)
    secrets = [
        "cabal",
        cabal.node_id,
        "plot",
        plot.node_id,
        f":{plot.id},",
        ada.contributions[1].node_id,
        hub.viewer.login,
    ]

    def found(files):
        return [secret for secret in secrets if secret.encode() in b"".join(files.values())]

    assert found(exported(include_private=True)) == secrets
    assert found(exported()) == []

    public = outsider()
    files = exported(through=public)
    assert found(files) == []
    assert [data for name, data in files.items() if name.startswith("contribution_")] == [b""] * 4
    assert json.loads(files["coverage.jsonl"].splitlines()[-3])["status"] == "withheld"
    with pytest.raises(PermissionDeniedError):
        exported(through=public, include_private=True)


def test_csv_keeps_text_as_text_and_can_be_undone(hub, sync, exported):
    texts = {"name": "=1+1", "bio": 'Zoë said "no",\nthen left', "company": "'quoted", "location": " @home"}
    hub.add_user("null", **texts)
    sync("null", facets=["profile"])
    data = exported("csv")["actors.csv"].decode("utf-8-sig")
    [row] = csv.DictReader(io.StringIO(data, newline=""))
    assert [row[name] for name in texts] == ["'=1+1", texts["bio"], "''quoted", "' @home"]
    assert (row["login"], row["followers"], row["hireable"], row["has_profile"]) == ("null", "0", "", "true")


def test_csv_tells_null_from_empty():
    assert list(text_formats._csv_lines([(None, "", 0, False)])) == [b',"",0,false\n']


@pytest.mark.parametrize("disturbance", ["forget", "prune"])
def test_a_deletion_on_the_way_fails_it(client, corpus, sync, ada, disturbance):
    sync("ada", "bob")
    # Not through gRPC, whose buffers would take the whole of so small an export at once.
    pieces = stream.export(corpus, pb.ExportRequest(), sees_viewer_scope=True)
    next(piece for piece in pieces if piece.rows)
    if disturbance == "forget":
        client.corpus.forget_actors(["bob"])
    else:
        sync("bob")
        client.corpus.prune(datetime.now(UTC))
    with pytest.raises(SnapshotExpiredError):
        list(pieces)
