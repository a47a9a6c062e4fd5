"""Python against protocol/vectors.txt, which JUnit holds the server to, and against bad servers."""

import re
import shutil
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from gymnasium.error import InvalidAction
from gymnasium.spaces import GraphInstance

import iv4xrl
from equality import assert_same
from iv4xrl.wire import messages
from scripted_server import ScriptedServer
from wire_client import message

PROTOCOL = Path(__file__).parents[2] / "protocol"

VALUES = {
    "discrete": np.int64(-1),
    "box": np.float32([[0.5, -2], [np.inf, 0]]),
    "columns": {
        "z": np.uint8([200, 1, 2]),
        "a": (np.int64([2, 0]), np.int8([0, 1]), np.float16([1.5])),
    },
    "text": {"word": "é😀", "n": np.int64(3)},
    "sequence": (np.int16([[1, -2], [3, 4]]), ("a", "bb")),
    "one-of": (np.int64(1), np.float64([0.25])),
    "graph": GraphInstance(np.float32([[1], [2]]), np.int64([2]), np.int32([[0, 1]])),
}


def conversation(name):
    """The requests and the replies of one section."""
    section = re.search(
        rf"^= {name}\n(.*?)(?=^= |\Z)", (PROTOCOL / "vectors.txt").read_text(), re.M | re.S
    )
    lines = section[1].splitlines()
    return ([bytes.fromhex(line[1:]) for line in lines if line.startswith(mark)] for mark in "><")


def play_single(address, name):
    with iv4xrl.connect(address, name, transport="zmq", timeout=10) as env:
        assert_same(env.reset(seed=7), (VALUES[name], {}))
        assert_same(env.step(VALUES[name]), (VALUES[name], 0.5, False, False, {"steps": 1}))


def play_batch(address):
    envs = iv4xrl.connect_vec(
        address, "discrete", num_envs=2, autoreset_mode="SameStep", transport="zmq", timeout=10
    )
    assert envs.reset(seed=[2**64, None])[0].tolist() == [-1, -1]
    with pytest.raises(InvalidAction, match="instance 1: 5 is not"):
        envs.step([0, 5])
    envs.send([1], [1])
    observations, *_, info, ids = envs.recv()
    assert (observations.tolist(), info["steps"].tolist(), ids.tolist()) == ([1], [1], [1])
    observations, rewards, terminated, _, info = envs.step([0, 1])
    assert (observations.tolist(), rewards.tolist()) == ([0, -1], [0.5, 0.5])
    assert terminated.tolist() == info["_final_obs"].tolist() == [False, True]
    assert (info["final_obs"][1], info["final_info"]["steps"][1]) == (1, 2)
    assert (info["steps"].tolist(), info["_steps"].tolist()) == ([1, 0], [True, False])
    envs.close()


@pytest.mark.parametrize("name", [*VALUES, "batch"])
def test_python_sends_and_reads_the_vectors_byte_for_byte(closing, name):
    requests, replies = conversation(name)
    server = closing(ScriptedServer(replies))
    play_batch(server.address) if name == "batch" else play_single(server.address, name)
    assert [each.hex() for each in server.requests] == [each.hex() for each in requests]


def test_a_mask_that_is_a_number_allocates_nothing(closing):
    transition_with_bad_mask = transition(
        [None, [], {"k": [1 << 60, [0]]}, []], bytes(24), number=3
    )
    replies = [
        opened(["Discrete", 2, 0]),
        message(messages.VALUE, number=2),
        transition_with_bad_mask,
    ]
    server = closing(ScriptedServer(replies))
    with pytest.raises(iv4xrl.BridgeError, match="malformed transition"):
        iv4xrl.connect_vec(server.address, transport="zmq", timeout=10).reset()


def opened(space):
    return message(messages.VALUE, ["x", space, ["Discrete", 2, 0], [], 1, -1, {}, 1000, 0])


def nested(depth, kind="Tuple"):
    space = ["Discrete", 2, 0]
    for _ in range(depth):
        space = [kind, [space]] if kind == "Tuple" else [kind, space, True]
    return space


def transition(tail, columns=bytes(10), number=2):
    return message(messages.TRANSITION, tail, number=number, columns=columns)


@pytest.mark.parametrize(
    "replies",
    [
        [b"short"],
        [message(messages.VALUE, b"\xdd\x7f\xff\xff\xff")],
        [message(messages.VALUE, "not a description")],
        [message(messages.ERROR, [1, 2])],
        [message(messages.ERROR, bytes.fromhex("c70a0100010001012001032090"))],
        [opened(["Box", "float64", [1 << 20, 1 << 20], bytes(8), bytes(8)])],
        [opened(["Box", "object", [1], bytes(8), bytes(8)])],
        [opened(nested(200))],
        [opened(nested(40, "Sequence"))],
        [opened(["Box", "float32", [116, 84, 101, 120], bytes(4), bytes(4)])],
        [opened(["Discrete", 2, 0]), transition(None)],
        [opened(["Text", 0, 9, None]), transition(None)],
        [opened(["OneOf", [["Discrete", 2, 0]]]), transition([None, [[0, None]], {}, []])],
        [opened(["Text", 0, 9, None]), transition([None, [7], {}, []])],
        [
            opened(["Sequence", ["Discrete", 2, 0], False]),
            transition([None, [[1 << 40, b""]], {}, []]),
        ],
        [opened(["Text", 0, 9, None]), struct.pack("<4I", 2, 2, 0, 1 << 31)],
    ],
    ids=lambda _: "",
)
def test_what_no_server_should_send_is_a_bridge_error(closing, replies):
    server = closing(ScriptedServer(replies))
    with pytest.raises(iv4xrl.BridgeError) as caught:
        iv4xrl.connect(server.address, transport="zmq", timeout=10).reset()
    assert not isinstance(caught.value, iv4xrl.BridgeTimeoutError)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("spin"), reason="needs the model checker spin")
@pytest.mark.parametrize(
    ("flags", "fault"),
    [
        ([], None),
        (["-DNO_FENCE"], "invalid end state"),
        (["-DWEAK"], "assertion violated"),
        (["-DWEAK", "-DRINGING"], None),
    ],
)
def test_the_lanes_model_holds_and_breaks_without_each_safeguard(tmp_path, flags, fault):
    shutil.copy(PROTOCOL / "lane.pml", tmp_path)
    command = ["spin", *flags, "-run", "lane.pml"]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert f"errors: {int(fault is not None)}" in output, output
    assert fault is None or f"pan:1: {fault}" in output
