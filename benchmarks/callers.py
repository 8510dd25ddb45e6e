"""Callers that cost next to nothing, so that the server is what a rate measures.

A call through gRPC's Python client takes about as much CPU as the server needs to answer it. These callers write
HTTP/2's frames themselves (RFC 9113), and parse no answer: one that has a message succeeded.
"""

import selectors
import socket
import struct
import time
from contextlib import ExitStack
from itertools import count, cycle

_DATA, _HEADERS, _SETTINGS, _PING, _WINDOW_UPDATE = 0, 1, 4, 6, 8
_END_STREAM = _ACK = 1
_END_HEADERS = 4
_INITIAL_WINDOW_SIZE, _WINDOW = 4, 2**30


def _frame(kind, flags, stream, payload=b""):
    return len(payload).to_bytes(3) + bytes((kind, flags)) + stream.to_bytes(4) + payload


def _header_block(path):
    headers = {":method": "POST", ":scheme": "http", ":path": path, ":authority": "benchmark"}
    headers |= {"content-type": "application/grpc", "te": "trailers"}
    return b"".join(
        b"\0%c%b%c%b" % (len(name), name.encode(), len(text), text.encode()) for name, text in headers.items()
    )


class _Caller:
    """One connection, with one call in flight."""

    def __init__(self, address, path, requests):
        host, _, port = address.rpartition(":")
        self.socket = socket.create_connection((host, int(port)))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.answers = 0
        self._path, self._headers, self._requests = path, _header_block(path), requests
        self._streams = count(1, 2)
        self._unread, self._received, self._has_message = b"", 0, False
        opening = _frame(_SETTINGS, 0, 0, struct.pack(">HI", _INITIAL_WINDOW_SIZE, _WINDOW))
        opening += _frame(_WINDOW_UPDATE, 0, 0, _WINDOW.to_bytes(4))
        self.socket.sendall(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + opening + self._call())

    def read(self):
        """Takes what has arrived, and makes the next call once this one has ended."""
        if not (arrived := self.socket.recv(2**18)):
            raise ConnectionError("The server closed the connection.")
        data, at, reply = self._unread + arrived, 0, b""
        while at + 9 <= len(data) and (end := at + 9 + int.from_bytes(data[at : at + 3])) <= len(data):
            kind, flags, payload, at = data[at + 3], data[at + 4], data[at + 9 : end], end
            if kind == _DATA:
                self._has_message, self._received = True, self._received + len(payload)
            elif kind == _HEADERS and flags & _END_STREAM:
                if not self._has_message:
                    raise RuntimeError(f"{self._path} failed: {payload!r}")
                self.answers += 1
                reply += self._call()
            elif kind in (_SETTINGS, _PING) and not flags & _ACK:
                reply += _frame(kind, _ACK, 0, payload if kind == _PING else b"")
        self._unread = data[at:]
        if self._received > _WINDOW // 2:
            reply, self._received = reply + _frame(_WINDOW_UPDATE, 0, 0, self._received.to_bytes(4)), 0
        if reply:
            self.socket.sendall(reply)

    def _call(self):
        stream, request, self._has_message = next(self._streams), next(self._requests), False
        message = struct.pack(">BI", 0, len(request)) + request
        return _frame(_HEADERS, _END_HEADERS, stream, self._headers) + _frame(_DATA, _END_STREAM, stream, message)


def rate(address, path, requests, callers, seconds):
    """Answers a second, while so many callers each send the next of the serialized requests, of up to 16 kB."""
    in_turn = cycle(requests)
    with ExitStack() as stack, selectors.DefaultSelector() as selector:
        connected = [_Caller(address, path, in_turn) for _ in range(callers)]
        for caller in connected:
            selector.register(stack.enter_context(caller.socket), selectors.EVENT_READ, caller)

        def answers_after(span):
            until = time.perf_counter() + span
            while (left := until - time.perf_counter()) > 0:
                for key, _ in selector.select(min(left, 1)):
                    key.data.read()
            return sum(caller.answers for caller in connected)

        warming_up = answers_after(min(seconds / 4, 1))
        return (answers_after(seconds) - warming_up) / seconds
