import pytest
from grpc import StatusCode

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.jobs.store import MAX_ACCOUNTS
from gitcontribute_server.service.table import MIB, RPCS
from gitcontribute_server.service.validation import MAX_ITEMS, MAX_TEXT
from support.serving import raw_call


@pytest.fixture
def database(tmp_path):
    return str(tmp_path / "corpus.db")


def test_a_request_past_its_rpcs_limit_is_refused_unparsed(serve, new_key):
    key, address = new_key("admin"), serve().address
    garbage = b"\xff" * (MIB + 1)  # parsing it would give another message
    for name, rpc in RPCS.items():
        refused = raw_call(address, name, garbage, key)
        assert refused.code() == StatusCode.INVALID_ARGUMENT
        assert ("takes at most 1,048,576" if rpc.max_bytes == MIB else "is no valid") in refused.details(), name


def test_the_largest_valid_requests_fit():
    longest = "\N{GRINNING FACE}" * MAX_TEXT
    assert pb.GetActorsRequest(refs=[longest] * MAX_ITEMS).ByteSize() < RPCS["GetActors"].max_bytes
    one_account = pb.StartJobRequest(accounts=["https://github.com/" + "x" * 39]).ByteSize()
    assert one_account * MAX_ACCOUNTS < RPCS["StartJob"].max_bytes
