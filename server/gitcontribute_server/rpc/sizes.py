"""Refuses a large request before it is parsed, which can take twenty times its size in memory."""

from collections.abc import Iterator

from google.protobuf.descriptor import Descriptor, FieldDescriptor, MethodDescriptor
from google.protobuf.message import DecodeError

from gitcontribute import InvalidArgumentError

MAX_VALUES = 2_000_000
"""In all of a request's lists together. It is above every list's own limit, whose message says more."""

_VARINT, _DELIMITED = 0, 2
_FIXED_WIDTHS = {1: 8, 5: 4}
_TEXTS = (FieldDescriptor.TYPE_STRING, FieldDescriptor.TYPE_BYTES)


def check_size(method: MethodDescriptor, serialized: bytes, max_bytes: int) -> None:
    if len(serialized) > max_bytes:
        raise InvalidArgumentError(
            f"The request has {len(serialized):,} bytes, and {method.name} takes at most {max_bytes:,}."
        )
    if len(serialized) <= MAX_VALUES:  # a value takes a byte or more
        return
    total = 0
    try:
        for count in _values(memoryview(serialized), method.input_type):
            if (total := total + count) > MAX_VALUES:
                raise InvalidArgumentError(f"The request has more than {MAX_VALUES:,} entries. Send it in parts.")
    except IndexError, KeyError, RecursionError:
        raise DecodeError from None


def _values(data: memoryview, message: Descriptor) -> Iterator[int]:
    """For each field on the wire, the most values that it can hold."""
    fields, at = dict(message.fields_by_number), 0
    while at < len(data):
        yield 1
        tag, at = _varint(data, at)
        if tag & 7 == _VARINT:
            _, at = _varint(data, at)
        elif tag & 7 == _DELIMITED:
            length, start = _varint(data, at)
            at, field = start + length, fields.get(tag >> 3)
            if field and field.type not in _TEXTS:
                yield from _values(data[start:at], field.message_type) if field.message_type else [length]
        else:
            at += _FIXED_WIDTHS[tag & 7]


def _varint(data: memoryview, at: int) -> tuple[int, int]:
    """Its value, and where it ends."""
    if (value := data[at]) < 0x80:
        return value, at + 1
    value = 0
    for index in range(10):
        value |= (data[at + index] & 0x7F) << 7 * index
        if data[at + index] < 0x80:
            return value, at + index + 1
    raise DecodeError
