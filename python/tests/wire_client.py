"""A bare client that sends whatever bytes a test likes."""

import struct

import msgpack
import zmq


def message(kind, tail=None, *, number=1, version=2, columns=b""):
    packed = tail if isinstance(tail, bytes) else b"" if tail is None else msgpack.packb(tail)
    return struct.pack("<4I", number, version, kind, len(packed)) + columns + packed


def frames(request, size=16_384):
    """As protocol/README.md has a large request cut up."""
    header, body, room = request[:16], request[16:], size - 16
    *parts, last = [body[start : start + room] for start in range(0, len(body) or 1, room)]
    return [header[:8] + struct.pack("<2I", 21, 0) + part for part in parts] + [header + last]


class WireClient:
    def __init__(self, address, options=()):
        self.socket = zmq.Context.instance().socket(zmq.DEALER)
        for option, value in {zmq.LINGER: 0, zmq.RCVTIMEO: 20_000, **dict(options)}.items():
            self.socket.set(option, value)
        self.socket.connect(address)

    def send(self, request):
        for frame in frames(request):
            self.socket.send(frame)

    def exchange(self, request):
        self.send(request)
        return self.socket.recv()

    def ask(self, *arguments, **keywords):
        """The reply's status and its tail."""
        reply = self.exchange(message(*arguments, **keywords))
        _, _, status, length = struct.unpack_from("<4I", reply)
        return status, msgpack.unpackb(reply[-length:]) if length else None

    def close(self):
        self.socket.close()
