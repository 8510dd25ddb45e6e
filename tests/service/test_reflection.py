import grpc
import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc

from support.serving import METHODS


@pytest.fixture
def database(tmp_path):
    return str(tmp_path / "corpus.db")


@pytest.fixture
def file_with(serve, closing):
    """A function that gives the file which the server names for a symbol, or None."""
    stub = reflection_pb2_grpc.ServerReflectionStub(closing(grpc.insecure_channel(serve().address)))

    def ask(symbol):
        [answer] = stub.ServerReflectionInfo(
            iter([reflection_pb2.ServerReflectionRequest(file_containing_symbol=symbol)])
        )
        return next(map(FileDescriptorProto.FromString, answer.file_descriptor_response.file_descriptor_proto), None)

    return ask


def test_every_method_is_a_symbol_with_its_comment(file_with):
    for method in METHODS.values():
        file = file_with(method.full_name)
        comments = {tuple(at.path): at.leading_comments for at in file.source_code_info.location}
        assert file.service[0].method[method.index].name == method.name
        assert comments[6, 0, 2, method.index].strip().endswith(".")


def test_other_symbols(file_with):
    assert file_with("gitcontribute.v1.Actor.login").name == "gitcontribute/v1/actor.proto"
    assert file_with("grpc.health.v1.Health.Check").package == "grpc.health.v1"
    assert file_with("gitcontribute.v1.CorpusService.NoSuchMethod") is None
