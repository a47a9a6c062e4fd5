import socket
import subprocess
import sys
from pathlib import Path

import pytest

from iv4xrl.jvm.command import server_command

AGENT = Path(__file__).parents[2] / "examples" / "test_agent.py"


def learn():
    run = subprocess.run([sys.executable, AGENT], capture_output=True, text=True, timeout=150)
    assert "Reached the goal in 4 moves" in run.stdout, run.stderr
    assert "Learning: 100%" in run.stderr
    return run.stdout


def test_the_agent_learns_on_a_server_of_its_own_and_on_one_started_by_hand():
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind(("127.0.0.1", 5555))
        except OSError:
            pytest.skip("another program has port 5555")
    assert "this script launches one" in learn()
    with subprocess.Popen(server_command([], [], []), stdout=subprocess.PIPE, text=True) as server:
        try:
            assert "at tcp://127.0.0.1:5555" in server.stdout.readline()
            assert "Connected to the server" in learn()
        finally:
            server.terminate()
