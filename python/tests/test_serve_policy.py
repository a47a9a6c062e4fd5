"""Python policies, called from Java over ZeroMQ."""

import signal
import socket
import subprocess
import sys
import threading

import numpy as np
import pytest
import zmq
from gymnasium import spaces
from gymnasium.utils.env_checker import data_equivalence

import actors
import iv4xrl
from iv4xrl import BridgeError, JavaError, serve_policy
from iv4xrl.transports.keys import add_client
from iv4xrl.wire import messages, plain
from iv4xrl.wire.messages import HEADER

FREE_PORT = "tcp://127.0.0.1:*"
FOUR = spaces.Discrete(4)
SHAPES = {
    "discrete": ["Discrete", 5, -2],
    "image": ["Box", "uint8", [84, 84, 3], 0, 255],
    "nested": [
        "Dict",
        {
            "z": ["Tuple", [["MultiBinary", [3]], ["Box", "float64", [], -1, 1]]],
            "é": ["MultiDiscrete", [2], [3, 4], [1, -1]],
        },
    ],
    "varying": [
        "Tuple",
        [
            ["Text", 0, 20, None],
            ["Discrete", 3, 0],
            ["Sequence", ["Box", "float32", [2], -1, 1], False],
            ["OneOf", [["Discrete", 2, 0], ["Text", 1, 3, "ab"]]],
            ["Graph", ["Box", "float32", [2], 0, 1], ["Discrete", 3, 0]],
        ],
    ],
}


def echo(observation):
    return observation


@pytest.fixture(scope="module")
def jvm(tmp_path_factory):
    with actors.start("RemoteActor", tmp_path_factory.mktemp("actors")) as running:
        yield running


@pytest.fixture
def serve(closing):
    return lambda policy, address=FREE_PORT, **keywords: closing(
        serve_policy(policy, address, background=True, **keywords)
    )


@pytest.fixture
def client(jvm, closing):
    def connect(address, observations=FOUR, actions=FOUR, key="", seconds=30):
        config = {"address": address, "key": str(key), "millis": int(seconds * 1000)}
        return closing(actors.JavaPolicy(jvm, observations, actions, **config))

    return connect


@pytest.fixture
def keys(tmp_path):
    add_client(tmp_path / "server.key", tmp_path / "client.key")
    return tmp_path


@pytest.mark.parametrize("shape", SHAPES)
def test_values_of_every_space_reach_python_and_return_unchanged(serve, client, shape):
    seen = []
    server = serve(lambda observation: seen.append(observation) or observation)
    policy = client(server.address, SHAPES[shape], SHAPES[shape])
    space = policy.env.action_space
    space.seed(0)
    sent = [space.sample() for _ in range(20)]
    assert data_equivalence([policy.act(each) for each in sent], sent, exact=True)
    assert data_equivalence(seen, sent, exact=True)


def test_no_reply_is_lost_in_a_long_run_of_quick_calls(serve, client):
    policy = client(serve(echo).address, seconds=10)
    assert policy.env.call("countEchoes", 10_000) == 10_000


def test_a_mask_arrives_as_a_keyword_only_when_java_passes_one(serve, client):
    policy = client(serve(lambda _, mask=None: 0 if mask is None else mask.argmax()).address)
    assert policy.act(1, [False, False, True, False]) == 2
    assert policy.act(1) == 0


def test_an_exception_reaches_java_with_its_traceback_and_serving_goes_on(serve, client):
    policy = client(serve(lambda observation: 3 // int(observation)).address)
    with pytest.raises(JavaError, match=r"(?s)PolicyException.*test_serve_policy.*ZeroDivision"):
        policy.act(0)
    assert policy.act(1) == 3


@pytest.mark.parametrize(("action", "why"), [(7, "7 is not an integer from 0"), (None, "None")])
def test_an_action_outside_its_space_is_an_error(serve, client, action, why):
    with pytest.raises(JavaError, match=f"action is outside its space: {why}"):
        client(serve(lambda _: action).address).act(0)


def test_a_box_action_is_clipped_as_for_a_step(serve, client):
    policy = client(serve(lambda _: [5, -0.5]).address, actions=spaces.Box(-1, 1, (2,)))
    assert policy.act(0).tolist() == [1, -0.5]


@pytest.mark.parametrize("role", ["observation", "action"])
def test_a_client_with_other_spaces_than_the_stated_ones_is_refused(serve, client, role):
    server = serve(echo, **{f"{role}_space": spaces.Discrete(3)})
    with pytest.raises(JavaError, match=rf"{role} space is Discrete\(3\), but Java's is Discrete"):
        client(server.address)


def test_clients_of_many_spaces_all_keep_their_answers(serve, client):
    server = serve(echo)
    policies = [client(server.address, *[spaces.Discrete(1, start=n)] * 2) for n in range(18)]
    assert [policy.act(n) for n, policy in enumerate(policies)] == list(range(18))


def test_a_late_action_is_never_taken_for_the_next_one(serve, client):
    release = threading.Event()
    server = serve(lambda observation: observation if observation else release.wait(120) * 0)
    policy = client(server.address, seconds=3)
    with pytest.raises(JavaError, match=r"no reply in 3(\.0)? s"):
        policy.act(0)
    release.set()
    assert policy.act(3) == 3


def test_the_death_of_the_server_is_an_error_and_a_new_server_takes_over(serve, client):
    script = f"""
import os
from iv4xrl import serve_policy
serve_policy(lambda _: os._exit(1), {FREE_PORT!r})"""
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE) as process:
        try:
            address = process.stderr.readline().split()[-1].decode()
            policy = client(address)
            with pytest.raises(JavaError, match="the server has ended"):
                policy.act(0)
        finally:
            process.kill()
    serve(echo, address)
    assert policy.act(2) == 2


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_ends_serving_quietly():
    script = f"""
import signal
from iv4xrl import serve_policy
signal.signal(signal.SIGINT, signal.default_int_handler)
serve_policy(print, {FREE_PORT!r})"""
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE) as process:
        assert b"Serving a policy on tcp://127.0.0.1:" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=30)[1] == b""
    assert process.returncode == 0


def test_a_missing_server_is_named(client):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(JavaError, match="found no server"):
            client(f"tcp://127.0.0.1:{unheard.getsockname()[1]}", seconds=1)


def test_each_kind_of_server_turns_away_the_other_kind_of_client(serve, client, jvm):
    with pytest.raises(BridgeError, match="offers a policy"):
        iv4xrl.connect(serve(echo).address)
    with pytest.raises(JavaError, match="was refused"):
        client(jvm.address)


def test_only_a_listed_key_gets_in(serve, client, keys):
    server = serve(echo, keys=keys / "server.key")
    # The server rereads its file, so this client is listed only in a copy of it.
    (keys / "copy.key").write_bytes((keys / "server.key").read_bytes())
    add_client(keys / "copy.key", keys / "unlisted.key")
    assert client(server.address, key=keys / "client.key").act(2) == 2
    for key in ("", keys / "unlisted.key"):
        with pytest.raises(JavaError, match="does not admit this client"):
            client(server.address, key=key)


@pytest.mark.parametrize(
    ("address", "why"),
    [
        ("tcp://*:*", "needs keys"),
        ("tcp://0.0.0.0:*", "needs keys"),
        ("127.0.0.1:5556", "looks like"),
        ("tcp://127.0.0.1:70000", "looks like"),
    ],
)
def test_an_open_or_malformed_address_is_refused_before_it_is_bound(serve, address, why):
    with pytest.raises(BridgeError, match=why):
        serve(echo, address)


def test_a_port_in_use_is_named(serve):
    with pytest.raises(BridgeError, match="already in use"):
        serve(echo, serve(echo).address)


def test_an_observation_past_the_limit_is_refused_with_the_limit(serve, client):
    server = serve(len, max_message_bytes=1000)
    with pytest.raises(JavaError, match="over the limit of 1000"):
        client(server.address, SHAPES["image"])
    policy = client(server.address, ["Text", 0, 5000, None])
    with pytest.raises(JavaError, match="over the server's limit of 1000"):
        policy.act("x" * 2000)
    assert policy.act("abc") == 3


def test_malformed_requests_get_errors_and_serving_goes_on(serve, client):
    server = serve(echo)
    random = np.random.default_rng(0)
    tails = [random.bytes(size) for size in range(40)] + [plain.pack([["Box"], 1])]
    requests = [b"", b"short", HEADER.pack(1, 1, 64, 0), HEADER.pack(1, 2, 65, 1 << 31)]
    requests += [HEADER.pack(1, 2, kind, len(tail)) + tail for tail in tails for kind in (64, 65)]
    with zmq.Context() as context, context.socket(zmq.DEALER) as dealer:
        dealer.linger, dealer.rcvtimeo = 0, 30_000
        dealer.connect(server.address)
        for request in requests:
            dealer.send(request)
            assert HEADER.unpack_from(dealer.recv())[2] == messages.ERROR
    assert client(server.address).act(1) == 1
