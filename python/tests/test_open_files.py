"""Many sessions under the usual limits on open files."""

import contextlib
import json
import subprocess
import sys

import pytest

from iv4xrl.transports import descriptors
from servers import HandStarted

OPEN_SESSIONS = """
import sys, iv4xrl
envs = []
try:
    while len(envs) < 100:
        envs.append(iv4xrl.connect(sys.argv[1], transport=sys.argv[2]))
except iv4xrl.BridgeError as error:
    print(error)
print(sum(env.reset()[0].tolist() == [3, 3] for env in envs))
"""


def limited(option):
    """Goes before a command. Plain -n sets the hard limit too."""
    return ["sh", "-c", f'ulimit {option} && exec "$@"', "sh"]


def open_sessions(option, server, transport):
    command = [*limited(option), sys.executable, "-c", OPEN_SESSIONS, server.address, transport]
    return subprocess.check_output(command, text=True, timeout=100).splitlines()


def test_a_client_raises_its_soft_limit(server):
    assert open_sessions("-Sn 64", server, "shm") == ["100"]


def test_a_client_names_its_hard_limit_and_its_sessions_go_on(server, transport):
    error, working = open_sessions("-n 128", server, transport)
    assert "limit of 128 open files" in error
    assert int(working) > 10


def test_a_server_names_its_hard_limit_and_its_sessions_go_on(closing, transport):
    server = closing(HandStarted("SquareWorld", prefix=limited("-n 100")))
    error, working = open_sessions("-Sn 1024", server, transport)
    assert "the server has nearly reached its limit of open files" in error
    assert int(working) > 10
    assert "Exception" not in server.output


@pytest.fixture
def openenv_resets():
    """The replies to 256 clients of `iv4xrl openenv`, none of which hangs up."""
    from websockets.exceptions import ConnectionClosed
    from websockets.sync.client import connect

    descriptors.raise_limit()
    with contextlib.ExitStack() as stack:

        def resets(option):
            arguments = ["openenv", "GridWorld", "--port=0", "--no-web"]
            command = [*limited(option), sys.executable, "-m", "iv4xrl", *arguments]
            server = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
            stack.callback(server.terminate)
            url = server.stdout.readline().split()[-1].decode().replace("http", "ws")
            for _ in range(256):
                client = stack.enter_context(connect(f"{url}/ws", open_timeout=30, proxy=None))
                with contextlib.suppress(ConnectionClosed):
                    client.send(json.dumps({"type": "reset", "data": {}}))
                yield json.loads(client.recv(30))

        yield resets


@pytest.mark.slow
@pytest.mark.parametrize("soft", [256, 1024])
def test_openenv_holds_its_256_sessions_under_a_soft_limit(openenv_resets, soft):
    assert [reply["type"] for reply in openenv_resets(f"-Sn {soft}")] == ["observation"] * 256


@pytest.mark.slow
def test_openenv_tells_every_client_past_a_hard_limit_of_it(openenv_resets):
    errors = [reply["data"] for reply in openenv_resets("-n 256") if reply["type"] == "error"]
    assert 100 < len(errors) < 240
    assert all("limit of 256 open files" in error["message"] for error in errors)
