import json
import queue
import threading

import grpc
import pytest
from grpc import StatusCode
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc

from gitcontribute import InvalidArgumentError, NotFoundError, UnauthenticatedError, _owner_key
from gitcontribute_server.corpus.access import keys
from gitcontribute_server.model.roles import ROLES
from gitcontribute_server.rpc.listening import Address
from gitcontribute_server.service import access
from gitcontribute_server.service.table import RPCS
from support.reading import SEVEN_FACETS, YEAR_2025, read_facet
from support.serving import METHODS, eventually, health, path_of, raw_call, run

GARBAGE = b"\xff\xff\xff"  # no request: a call that is let in fails on it, and so does nothing
READS = ("Evaluate", "Get", "List", "Read", "Search", "Summarize", "Export", "Watch")


def roles_for(name):
    """The rule, stated apart from the server's table."""
    if name in ("ForgetActors", "Prune", "RemoveSnapshotName"):
        return {"admin"}
    is_read = METHODS[name].containing_service.name == "CorpusService" and name.startswith(READS)
    return set(ROLES) if is_read else {"sync", "admin"}


def test_the_table_of_roles_lists_exactly_the_rpcs():
    assert set(RPCS) == set(METHODS)


def test_every_rpc_with_no_key_a_revoked_key_and_each_role(serve, admin, new_key):
    revoked = new_key("admin")
    admin.revoke_key(revoked)
    held = {role: new_key(role) for role in ROLES}
    address = serve().address
    for name in METHODS:
        for key in (None, revoked, held["admin"][:-1], "x"):
            assert raw_call(address, name, GARBAGE, key).code() == StatusCode.UNAUTHENTICATED, name
        for role, key in held.items():
            expected = StatusCode.INVALID_ARGUMENT if role in roles_for(name) else StatusCode.PERMISSION_DENIED
            assert raw_call(address, name, GARBAGE, key).code() == expected, (name, role)


def test_every_rpc_before_any_key_is_made(serve):
    server = serve()
    owners = _owner_key.look_up(*Address.parse(server.address))
    for name, method in METHODS.items():
        is_sync = method.containing_service.name == "SyncService" and "Schedule" not in name and name != "Diagnose"
        expected = (
            StatusCode.INVALID_ARGUMENT if is_sync or "public" in roles_for(name) else StatusCode.PERMISSION_DENIED
        )
        assert raw_call(server.address, name, GARBAGE).code() == expected, name
        assert raw_call(server.address, name, GARBAGE, "nonsense").code() == StatusCode.UNAUTHENTICATED, name
        assert raw_call(server.address, name, GARBAGE, owners).code() == StatusCode.INVALID_ARGUMENT, name


def test_a_stranger_is_refused_before_sending_a_request(serve, new_key):
    new_key("read")
    never = queue.Queue()
    with grpc.insecure_channel(serve().address) as channel:
        call = channel.stream_unary(path_of("GetActors")).future(iter(never.get, None), timeout=60)
        assert call.code() == StatusCode.UNAUTHENTICATED
    never.put(None)


def test_keys_take_effect_on_running_replicas_and_the_last_revocation_opens_nothing(serve, admin, new_key):
    addresses = [serve().address, serve().address]

    def codes(key=None):
        return {raw_call(address, "GetStats", key=key).code() for address in addresses}

    assert codes() == {StatusCode.OK}
    key = new_key("read")
    assert codes(key) == {StatusCode.OK}
    assert codes() == {StatusCode.UNAUTHENTICATED}
    admin.revoke_key(key)
    eventually(lambda: codes(key) == {StatusCode.UNAUTHENTICATED})
    addresses.append(serve().address)
    assert codes() == {StatusCode.UNAUTHENTICATED}
    assert {health(address) for address in addresses} == {"SERVING"}


def test_a_known_key_costs_no_query(serve, client_of, new_key, monkeypatch):
    monkeypatch.setattr(access, "KEYS_HELD_SECONDS", 3600)
    client = client_of(serve(), key=new_key("read"))
    client.corpus.get_stats()
    monkeypatch.delattr(keys, "every")
    assert client.corpus.get_stats().actors == 0


def test_a_stream_stops_when_its_key_is_revoked(serve, admin, new_key, keys_not_held):
    key, questions = new_key("public"), queue.Queue()
    question = reflection_pb2.ServerReflectionRequest(list_services="")
    with grpc.insecure_channel(serve().address) as channel:
        describe = reflection_pb2_grpc.ServerReflectionStub(channel).ServerReflectionInfo
        assert describe(iter([question])).code() == StatusCode.UNAUTHENTICATED
        answers = describe(iter(questions.get, None), metadata=[("authorization", f"bearer {key}")])
        questions.put(question)
        assert next(answers).list_services_response.service
        admin.revoke_key(key)
        questions.put(question)
        with pytest.raises(grpc.RpcError) as stopped:
            next(answers)
    questions.put(None)
    assert stopped.value.code() == StatusCode.UNAUTHENTICATED


def test_a_quiet_watch_stops_when_its_key_is_revoked(hub, serve, client_of, admin, new_key, keys_not_held):
    hub.add_user("ada")
    key, release = new_key("sync"), threading.Event()
    hub.default_step = release.wait
    client = client_of(serve(), key=key)
    try:
        updates = client.github.watch_job(client.github.start_job(["ada"], facets=["profile"]).job.id, timeout=60)
        next(updates)
        eventually(lambda: hub.requests)
        admin.revoke_key(key)
        with pytest.raises(UnauthenticatedError):
            list(updates)
    finally:
        release.set()


def test_the_embedded_server_needs_no_key(connect, serve, client_of, new_key):
    new_key("public")
    assert connect().corpus.get_stats().actors == 0
    with pytest.raises(UnauthenticatedError, match="needs a key"):
        client_of(serve()).corpus.get_stats()


def test_a_public_key_is_told_nothing_private(hub, serve, client_of, new_key):
    hush = hub.add_organization("hush-example")
    hub.viewer.private_organizations.append(hush)
    ada = hub.add_user("ada", private_organizations=[hush])
    hub.contribute(ada, "commit", hub.add_repository(hush, "plans", private=True), "2025-03-01", count=4)
    server = serve()
    everything = [*SEVEN_FACETS, "contributions"]
    client_of(server, key=new_key("sync")).github.sync_actors(["ada"], facets=everything, **YEAR_2025)

    def told(role):
        client = client_of(server, key=new_key(role))
        pages = [
            read_facet(client, "ada", "organizations"),
            client.corpus.search_actors(),
            client.corpus.search_contributions(),
            client.corpus.list_observations("ada"),
        ]
        export = b"".join(chunk.data for chunk in client.corpus.export(include_private=role != "public"))
        return ["hush-example" in str(answer) for answer in [export, *(page.to_dict() for page in pages)]]

    assert (told("read"), told("public")) == ([True] * 5, [False] * 5)


def test_revoking_by_name_id_or_key(admin):
    (old, _), (new, secret) = admin.create_key("billing", "read"), admin.create_key("billing", "read")
    with pytest.raises(InvalidArgumentError, match=f"{old.id}, {new.id}"):
        admin.revoke_key("billing")
    first = admin.revoke_key(old.id)
    assert admin.revoke_key(old.id) == first
    assert admin.revoke_key("billing").id == admin.revoke_key(secret).id == new.id
    with pytest.raises(NotFoundError) as missed:
        admin.revoke_key(secret + "0")
    assert secret not in str(missed.value)
    for name in ("", " ", "two\nlines", "x" * 101):
        with pytest.raises(InvalidArgumentError, match="name"):
            admin.create_key(name, "read")


def test_the_command_shows_a_key_once_and_stores_only_its_hash(tmp_path):
    assert "no corpus" in run("keys", "list").stderr
    assert list(tmp_path.glob("default.db*")) == []
    secret = run("keys", "create", "[bold]billing", "--role", "READ").stdout.strip()
    [listed] = json.loads(run("keys", "list", "--json").stdout)
    assert (listed["name"], listed["role"], listed["revoked_at"]) == ("[bold]billing", "read", None)
    assert secret.startswith(f"gck_{listed['id']}_")
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("default.db*"))
    assert listed["id"].encode() in stored
    assert secret[-32:].encode() not in stored
    assert "stay closed" in run("keys", "revoke", listed["id"]).stderr
    assert "[bold]billing" in run("keys", "list").stdout


def test_the_command_does_not_take_the_default_corpus_for_a_servers():
    done = run("keys", "list", GITCONTRIBUTE_SERVER="127.0.0.1:9", GITCONTRIBUTE_DATABASE="")
    assert (done.returncode, "Give --database" in done.stderr) == (2, True)
