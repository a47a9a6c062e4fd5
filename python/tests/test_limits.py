"""A server with a 128 MB heap refuses what is too much, and goes on serving its other clients."""

import contextlib
import random
import socket
import struct

import pytest
import zmq

import iv4xrl
from iv4xrl.wire import messages
from servers import HandStarted, eventually
from wire_client import WireClient, message

GREETING = b"\xff" + bytes(8) + b"\x7f\x03\x00" + b"NULL".ljust(20, b"\0") + bytes(32)
READY = b"\x04\x1c\x05READY\x0bSocket-Type\0\0\0\x06DEALER"
LONG_FRAME = GREETING + READY + b"\x02"


@pytest.fixture(scope="module")
def small(fixtures):
    arguments = ["--max-instances=5000", "SquareWorld", "GridWorld", "fixtures.Mirror"]
    with HandStarted(*arguments, classpath=[fixtures], jvm_options=["-Xmx128m"]) as running:
        yield running


@pytest.fixture(autouse=True)
def bystanders(small):
    """Their episodes outlast each test, and a newcomer is served afterwards."""
    with contextlib.ExitStack() as stack:
        envs = [
            stack.enter_context(iv4xrl.connect(small.address, transport=t)) for t in ("shm", "zmq")
        ]
        for env in envs:
            env.reset()
        yield
        envs.append(stack.enter_context(iv4xrl.connect(small.address)))
        envs[-1].reset()
        assert [env.step(0)[0].tolist() for env in envs] == [[3, 4]] * 3
    assert small.output.count("\n") == 1, small.output


def raw(server):
    return socket.create_connection(("127.0.0.1", int(server.address.rsplit(":", 1)[1])), 20)


@pytest.mark.parametrize(
    "data",
    [
        random.Random(0).randbytes(100_000),
        b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n",
        GREETING[:20],
        GREETING + READY + random.Random(1).randbytes(100_000),
        GREETING + READY + b"\x00\xf0short",
        LONG_FRAME + struct.pack(">q", 1 << 40),
        LONG_FRAME + struct.pack(">q", (1 << 31) - 1),
        LONG_FRAME + struct.pack(">q", -1) + bytes(100),
        LONG_FRAME + struct.pack(">q", -(1 << 63) + (1 << 31) - 1) + bytes(100),
        GREETING + READY + (b"\x03" + struct.pack(">q", 8000) + bytes(8000)) * 25_000,
    ],
    ids=[
        "garbage",
        "HTTP",
        "half a greeting",
        "garbage after the handshake",
        "a truncated frame",
        "a terabyte declared",
        "two gigabytes declared",
        "a negative length",
        "a negative length that is large in 32 bits",
        "a multi-part message without end",
    ],
)
def test_bytes_that_are_no_request_harm_nobody(small, closing, data):
    with contextlib.suppress(ConnectionError):
        closing(raw(small)).sendall(data)


def test_a_client_that_never_reads_cannot_fill_the_heap(small, closing):
    client = closing(WireClient(small.address, {zmq.RCVHWM: 1, zmq.RCVBUF: 4096}))
    client.ask(messages.OPEN, {"environment": "GridWorld"})
    client.ask(messages.RESET)
    pace = closing(iv4xrl.connect(small.address, "GridWorld", render_mode="rgb_array"))
    pace.reset()
    for number in range(3, 300):
        client.socket.send(message(messages.RENDER, {"mode": "rgb_array"}, number=number))
        pace.render()


@pytest.mark.parametrize(
    ("tail", "named"),
    [
        (b"\x81\xa6config\x81\xa1k" + b"\x91" * 100_000 + b"\x00", "max-nesting"),
        (b"\xdd" + struct.pack(">I", 5_000_000) + b"\x80" * 5_000_000, "max-values"),
        (b"\xdd\x7f\xff\xff\xff", "more than it has bytes left"),
        (b"\xc6\x7f\xff\xff\xff", "more than it has bytes left"),
        (b"\xdb\xff\xff\xff\xff", "malformed"),
        (b"\xc1", "malformed"),
        ({"count": 5001}, "max-instances"),
        ({"count": -1}, "must be positive"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_request_past_a_limit_is_refused_by_name(small, closing, tail, named):
    status, error = closing(WireClient(small.address)).ask(messages.OPEN, tail)
    assert (status, error["kind"]) == (messages.ERROR, "refused")
    assert named in error["message"]


def test_a_message_past_the_size_limit_is_refused_and_the_episode_goes_on(small, transport):
    config = {"space": ["Text", 0, 10**8, None]}
    with iv4xrl.connect(small.address, "Mirror", config=config, transport=transport) as env:
        env.reset()
        with pytest.raises(iv4xrl.BridgeError, match="--max-message-bytes"):
            env.step("x" * (17 << 20))
        assert env.step("x")[0] == "x"


def test_sessions_are_limited_and_freed(closing):
    server = closing(HandStarted("--max-sessions=2"))
    first, _ = (closing(iv4xrl.connect(server.address)) for _ in range(2))
    with pytest.raises(iv4xrl.BridgeError, match=r"at most 2 clients at once.*--max-sessions"):
        iv4xrl.connect(server.address)
    first.close()

    def admitted():
        with contextlib.suppress(iv4xrl.BridgeError):
            return closing(iv4xrl.connect(server.address))

    eventually(admitted)
