from contextlib import nullcontext

import pytest
from grpc import StatusCode

from gitcontribute import InvalidArgumentError
from gitcontribute import v1 as pb
from gitcontribute_server.corpus.jobs.schema import MAX_ACCOUNTS
from gitcontribute_server.rpc import sizes
from gitcontribute_server.service.table import MIB, RPCS
from gitcontribute_server.service.validation import MAX_ITEMS, MAX_TEXT
from support.serving import METHODS, raw_call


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


@pytest.mark.parametrize("nested", [False, True])
@pytest.mark.parametrize("extra", [0, 1])
def test_entries_are_counted_unparsed(monkeypatch, nested, extra):
    monkeypatch.setattr(sizes, "MAX_VALUES", 300)
    if nested:  # a message with one field, and a packed list
        request = pb.StartJobRequest(corpus_query={"page_size": 1}, facets=[pb.FACET_PROFILE] * (297 + extra))
    else:
        request = pb.StartJobRequest(accounts=["a" * 200] * (298 + extra), start={"seconds": 2**40})
    with pytest.raises(InvalidArgumentError, match="more than 300 entries") if extra else nullcontext():
        sizes.check_size(METHODS["StartJob"], request.SerializeToString(), MIB)


@pytest.mark.parametrize("end", [b"\xff" * 11, b"\x0a", b"\x0f", b"\x0a\x7f"])
def test_a_large_request_that_is_cut_or_garbled_is_invalid(serve, new_key, end):
    body = pb.StartJobRequest(accounts=["a" * 1000] * 3000).SerializeToString() + end
    assert "is no valid" in raw_call(serve().address, "StartJob", body, new_key("sync")).details()


def test_the_largest_valid_requests_fit():
    longest = "\N{GRINNING FACE}" * MAX_TEXT
    assert pb.GetActorsRequest(refs=[longest] * MAX_ITEMS).ByteSize() < RPCS["GetActors"].max_bytes
    one_account = pb.StartJobRequest(accounts=["https://github.com/" + "x" * 39]).ByteSize()
    assert one_account * MAX_ACCOUNTS < RPCS["StartJob"].max_bytes
