"""Requests cross ZeroMQ in small frames, so a stranger can make a server hold next to nothing."""

import contextlib
import random
import select
import socket
import struct

import pytest

import iv4xrl
from iv4xrl.transports import descriptors
from iv4xrl.wire import messages
from servers import HandStarted, eventually
from wire_client import WireClient, frames, message

TEXT = {"space": ["Text", 0, 10**8, None]}
SMALL_HEAP = ["-Xmx128m"]


@pytest.fixture(scope="module")
def keyed(fixtures, keys):
    arguments = [f"--keys={keys}/ours/server.key", "fixtures.Mirror"]
    with HandStarted(*arguments, classpath=[fixtures], jvm_options=SMALL_HEAP) as running:
        yield running


@pytest.fixture(scope="module")
def keyless(fixtures):
    with HandStarted("fixtures.Mirror", classpath=[fixtures], jvm_options=SMALL_HEAP) as running:
        yield running


def half_sent(address, mechanism, length):
    """A connection that greets, and declares a handshake command that it does not finish."""
    connection = socket.create_connection(("127.0.0.1", int(address.rsplit(":", 1)[1])), 20)
    greeting = b"\xff" + bytes(8) + b"\x7f\x03\x00" + mechanism.ljust(20, b"\0") + bytes(32)
    connection.sendall(greeting + b"\x06" + struct.pack(">q", length) + bytes(100))
    return connection


def is_ended(connection):
    poller = select.poll()
    poller.register(connection, select.POLLIN)
    with contextlib.suppress(ConnectionError):
        while poller.poll(0):
            if not connection.recv(4096):
                return True
        return False
    return True


def echoes(env, length):
    text = random.Random(length).randbytes(length // 2 + 1).hex()[:length]
    return env.step(text)[0] == text


@pytest.fixture(params=["keyed", "launched"])
def guarded(request, keys, launch, closing):
    """A session over ZeroMQ, its server's address, and that server's mechanism."""
    if request.param == "keyed":
        address = request.getfixturevalue("keyed").address
        key = keys / "ours" / "client.key"
        env = closing(iv4xrl.connect(address, key=key, config=TEXT, transport="zmq"))
    else:
        env = launch("Mirror", config=TEXT, transport="zmq", jvm_options=SMALL_HEAP)
        address = env._session._connection.jvm.address
    env.reset()
    return env, address, b"CURVE" if request.param == "keyed" else b"PLAIN"


def test_strangers_who_declare_large_frames_are_cut_off_and_harm_no_session(guarded, closing):
    env, address, mechanism = guarded
    lengths = [15 << 20, 5 << 20, 1 << 20, 300_000, 200_000, 20_000]
    strangers = [closing(half_sent(address, mechanism, n)) for n in lengths for _ in range(45)]
    for length in (20_000, 300_000, 5 << 20):
        assert echoes(env, length)
    eventually(lambda: all(map(is_ended, strangers)))


def test_only_1024_strangers_can_wait_and_no_session_makes_way_for_them(guarded, closing):
    env, address, mechanism = guarded
    descriptors.raise_limit()
    strangers = []
    for _ in range(12):
        strangers += [closing(half_sent(address, mechanism, 16_000)) for _ in range(100)]
        # Waits for the greeting, so that the queue of connections to accept never overflows.
        strangers[-1].recv(1)
    eventually(lambda: all(map(is_ended, strangers[:-1024])))
    assert not any(map(is_ended, strangers[-100:]))
    assert echoes(env, 100_000)


@pytest.mark.slow
def test_a_stranger_is_cut_off_after_half_a_minute_and_an_idle_session_is_not(guarded, closing):
    env, address, mechanism = guarded
    stranger = closing(half_sent(address, mechanism, 16_000))
    eventually(lambda: is_ended(stranger), 50)
    assert echoes(env, 10)


def test_a_policy_server_cuts_off_a_stranger_who_declares_a_large_frame(keys, closing):
    options = {"keys": keys / "ours" / "server.key", "background": True}
    server = closing(iv4xrl.serve_policy(len, "tcp://127.0.0.1:*", **options))
    stranger = closing(half_sent(server.address, b"CURVE", 20_000))
    eventually(lambda: is_ended(stranger))


def test_requests_of_every_length_near_a_frames_end_arrive_whole(guarded):
    env, *_ = guarded
    for full in (16_368, 2 * 16_368):
        for length in range(full - 12, full + 3):
            assert echoes(env, length)


def opening(padding, number=1):
    return message(messages.OPEN, {"environment": "x" * padding + "!"}, number=number)


def test_the_parts_of_an_interrupted_request_are_dropped(keyless, closing):
    client = closing(WireClient(keyless.address))
    client.socket.send(frames(opening(50_000))[0])
    assert client.ask(messages.LIST, number=2) == (messages.VALUE, ["Mirror"])


def test_a_request_past_the_limit_is_refused_by_name_and_its_session_goes_on(keyless, closing):
    client = closing(WireClient(keyless.address))
    client.ask(messages.OPEN, {"config": TEXT})
    _, error = client.ask(messages.RESET, {"options": {"x": bytes(17 << 20)}})
    assert "--max-message-bytes" in error["message"]
    assert client.ask(messages.RESET, number=2)[0] == messages.TRANSITION


def test_clients_that_stall_within_large_requests_starve_nobody(keyless, closing):
    *parts, last = frames(opening(10 << 20))
    stalled = [closing(WireClient(keyless.address)) for _ in range(16)]
    for client in stalled:
        for part in parts:
            client.socket.send(part)
    env = closing(iv4xrl.connect(keyless.address, config=TEXT, transport="zmq"))
    env.reset()

    def served():
        with contextlib.suppress(iv4xrl.BridgeError):
            return echoes(env, 5 << 20)

    # While the others are still sending, it can be the oldest itself.
    eventually(served, 30)
    assert b"no memory for this request" in stalled[0].exchange(last)
    assert keyless.output.count("\n") == 1, keyless.output
