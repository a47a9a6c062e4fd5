"""libzmq against JeroMQ between two network namespaces of our own. It needs root and iproute2."""

import os
import shutil
import subprocess
import sys
import time

import pytest

from servers import HandStarted, eventually

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("ip") or os.geteuid() != 0, reason="needs root and `ip`"),
]
SERVER, CLIENT = (f"iv4xrl-{side}-{os.getpid()}" for side in ("server", "client"))
ADDRESS = "tcp://10.77.0.1:5555"

REMOTE = """
import sys, iv4xrl
for line in sys.stdin:
    try:
        print(repr(eval(line)), flush=True)
    except Exception as error:
        print(type(error).__name__, repr(str(error)), flush=True)
"""


def ip(command):
    subprocess.run(["ip", *command.split()], check=True)


@pytest.fixture
def network():
    try:
        for name in (SERVER, CLIENT):
            ip(f"netns add {name}")
        ip(f"link add wire netns {SERVER} type veth peer name wire netns {CLIENT}")
        for host, name in enumerate((SERVER, CLIENT), 1):
            ip(f"-n {name} address add 10.77.0.{host}/24 dev wire")
            ip(f"-n {name} link set wire up")
            ip(f"-n {name} link set lo up")
        yield
    finally:
        for name in (SERVER, CLIENT):
            subprocess.run(["ip", "netns", "delete", name])


@pytest.fixture
def far_server(network, fixtures, keys, closing):
    arguments = [f"--keys={keys}/ours/server.key", "--heartbeat=6", "fixtures.Puppet"]
    prefix = ["ip", "netns", "exec", SERVER]
    return closing(HandStarted(*arguments, classpath=[fixtures], address=ADDRESS, prefix=prefix))


@pytest.fixture
def client(network):
    """Evaluates expressions in a Python on the other host."""
    command = ["ip", "netns", "exec", CLIENT, sys.executable, "-c", REMOTE]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as python:

        def evaluate(expression, meanwhile=lambda: None):
            print(expression, file=python.stdin, flush=True)
            meanwhile()
            return python.stdout.readline().strip()

        yield evaluate
        python.kill()


def test_only_the_right_key_gets_in(far_server, client, keys):
    def attempt(key):
        return client(f"iv4xrl.connect({ADDRESS!r}, key={key!r}, transport='zmq').name")

    assert attempt(f"{keys}/ours/client.key") == "'Puppet'"
    for key in (f"{keys}/unlisted.key", f"{keys}/theirs/client.key", None):
        assert "refused the connection" in attempt(key)


def test_a_short_partition_is_ridden_out_and_a_long_one_is_an_error(far_server, client, keys):
    options = f"key='{keys}/ours/client.key', transport='zmq', timeout=10"
    client(f"(env := iv4xrl.connect({ADDRESS!r}, {options}, config={{'close_marker': 'far'}}))")
    reset, step = "int(env.reset()[0]['z'][0])", "int(env.step(0)[0]['z'][0])"
    assert (client(reset), client(step)) == ("0", "1")
    time.sleep(8)
    assert client(step) == "2", "heartbeats keep a thinking client's session"

    def heal():
        ip(f"-n {SERVER} link set wire up")

    ip(f"-n {SERVER} link set wire down")
    assert client(step, lambda: (time.sleep(1), heal())) == "3"
    ip(f"-n {SERVER} link set wire down")
    assert client(step).startswith("BridgeTimeoutError")
    eventually(lambda: "closed far" in far_server.output, 20)
    heal()
    assert client(step).startswith("ResetNeeded")
    assert (client(reset), client(step)) == ("0", "1")
