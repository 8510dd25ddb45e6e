"""The comments of the contract. Generated modules hold their descriptors without them."""

from functools import cache
from importlib.resources import files

from google.protobuf.descriptor_pb2 import FileDescriptorSet

from gitcontribute import v1 as pb


@cache
def comments() -> dict[str, str]:
    """Those of fields, enum values and methods, each by `Parent.name`."""
    found = {}
    for file in FileDescriptorSet.FromString(files(pb).joinpath("descriptors.binpb").read_bytes()).file:
        for location in file.source_code_info.location:
            # A path alternates field numbers of descriptor.proto with indexes.
            match location.path[:]:
                case [4, message, 2, field]:
                    name = f"{file.message_type[message].name}.{file.message_type[message].field[field].name}"
                case [5, enum, 2, value]:
                    name = f"{file.enum_type[enum].name}.{file.enum_type[enum].value[value].name}"
                case [6, service, 2, method]:
                    name = f"{file.service[service].name}.{file.service[service].method[method].name}"
                case _:
                    continue
            found[name] = " ".join(location.leading_comments.split())
    return found
