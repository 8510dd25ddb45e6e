"""gRPC's reflection service, with what the library's own leaves out: methods as symbols, and the protos' comments."""

from collections.abc import Iterator
from contextlib import suppress
from importlib.resources import files
from typing import Any

import grpc
from google.protobuf import descriptor_pool
from google.protobuf.descriptor import FileDescriptor
from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet
from grpc_health.v1 import health
from grpc_reflection.v1alpha import reflection, reflection_pb2

from gitcontribute import v1 as pb
from gitcontribute_server.rpc.dispatch import Dispatcher
from gitcontribute_server.service.table import Rpc


class _Pool:
    """The default pool, except that it finds a method's or a field's file too."""

    def __getattr__(self, name: str) -> Any:
        return getattr(descriptor_pool.Default(), name)

    def FindFileContainingSymbol(self, symbol: str) -> FileDescriptor:
        pool = descriptor_pool.Default()
        for find in (pool.FindMethodByName, pool.FindFieldByName):
            with suppress(KeyError):
                find(symbol)
                symbol = symbol.rpartition(".")[0]
        return pool.FindFileContainingSymbol(symbol)


def add_reflection(server: grpc.Server, dispatcher: Dispatcher) -> None:
    """It is a stream like any other: it is admitted as one, and takes one of the streams' places."""
    names = [*(service.full_name for service in pb.SERVICES), health.SERVICE_NAME, reflection.SERVICE_NAME]
    servicer = reflection.ReflectionServicer(names, _Pool())
    # Generated modules hold their descriptors without comments.
    described = FileDescriptorSet.FromString(files(pb).joinpath("descriptors.binpb").read_bytes())
    commented = {file.name: file.SerializeToString() for file in described.file}

    def describe(call: Any, requests: Any) -> Iterator[Any]:
        for response in servicer.ServerReflectionInfo(requests, call.context):
            found = response.file_descriptor_response.file_descriptor_proto
            for at, serialized in enumerate(found):
                found[at] = commented.get(FileDescriptorProto.FromString(serialized).name, serialized)
            yield response

    service: Any = reflection_pb2.DESCRIPTOR.services_by_name["ServerReflection"]
    server.add_generic_rpc_handlers(
        [dispatcher.service(service, {"ServerReflectionInfo": Rpc("public", "stream", describe)})]
    )
