"""`iv4xrl openenv` against the stock client and validator of OpenEnv, which each test imports."""

import asyncio
import contextlib
import json
import re
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from click.testing import CliRunner

from iv4xrl.cli import main

pytestmark = pytest.mark.slow

# Runs the command, and notes each host that Python looks up or connects to.
WATCHED = """
import sys
from iv4xrl.cli import main

def watch(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        print(arguments[0], file=log, flush=True)
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        print(arguments[1][0], file=log, flush=True)

log = open("hosts.txt", "w")
sys.addaudithook(watch)
main()
"""

TRANSFORMS = """
import numpy as np
from openenv.core.env_server import Transform

class Count(Transform):
    seen = 0

    def __call__(self, outcome):
        self.seen += 1
        outcome.metadata["seen"] = np.int64(self.seen)
        return outcome

def double(outcome):
    if outcome.reward is not None:
        outcome.reward *= 2
    return outcome
"""


@contextlib.contextmanager
def served(folder, *arguments):
    command = [sys.executable, "-c", WATCHED, "openenv", *arguments, "--port=0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            process.url = process.stdout.readline().split()[-1]
            process.folder = folder
            # The address comes before uvicorn answers, and OpenEnv's clients wait only briefly.
            assert get(f"{process.url}/health").status_code == 200
            yield process
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def cartpole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("openenv")
    (folder / "shaping.py").write_text(TRANSFORMS)
    transforms = ["--transform=shaping:Count", "--transform=shaping:double"]
    with served(folder, "CartPole", "--max-episode-steps=5", *transforms) as process:
        yield process


def client(url):
    from openenv.core import GenericEnvClient

    return GenericEnvClient(base_url=url, connect_timeout_s=60).sync()


def get(url):
    import httpx

    return httpx.get(url, follow_redirects=True, timeout=60, trust_env=False)


def test_sessions_at_once_each_match_gymnasium_and_share_one_jvm(cartpole):
    import gymnasium as gym

    def play(seed):
        reference = gym.make("CartPole-v1", max_episode_steps=5)
        first = env[seed].reset(seed=seed, episode_id=f"game {seed}")
        assert first.observation["observation"] == reference.reset(seed=seed)[0].tolist()
        for count in range(1, 6):
            result = env[seed].step({"action": count % 2})
            observation, reward, _, truncated, _ = reference.step(count % 2)
            assert result.observation["observation"] == pytest.approx(observation, abs=1e-6)
            assert (result.done, result.observation["truncated"]) == (truncated, truncated)
            assert (result.reward, result.metadata) == (2 * reward, {"seen": count + 1})
        state = env[seed].state()
        assert (state["episode_id"], state["step_count"]) == (f"game {seed}", 5)

    with contextlib.ExitStack() as stack, ThreadPoolExecutor(8) as pool:
        env = [stack.enter_context(client(cartpole.url)) for _ in range(8)]
        list(pool.map(play, range(8)))
        assert len(psutil.Process(cartpole.pid).children(recursive=True)) == 1


def test_a_bad_action_is_explained_and_the_session_goes_on(cartpole):
    with client(cartpole.url) as env:
        with pytest.raises(RuntimeError, match="before the first reset"):
            env.step({"action": 0})
        env.reset()
        with pytest.raises(RuntimeError, match="7 is not an integer from 0 to 1"):
            env.step({"action": 7})
        assert env.step({"action": 1}).reward == 2


def test_openenv_validates_the_running_server(cartpole):
    from openenv.cli.__main__ import app
    from typer.testing import CliRunner as TyperRunner

    result = TyperRunner().invoke(
        app, ["validate", "--url", cartpole.url, "--json", "--timeout=60"]
    )
    assert result.exit_code == 0, result.output
    assert json.loads(result.output)["summary"]["failed_criteria"] == []


def test_neither_the_server_nor_its_page_turns_to_another_host(cartpole):
    assert cartpole.url.startswith("http://127.0.0.1:")
    assert "CartPole" in get(f"{cartpole.url}/web").text
    config = get(f"{cartpole.url}/web/config").json()
    assert (config["analytics_enabled"], config["stylesheets"]) == (False, [])
    assert not re.search(r"@import|url\(.?http", get(f"{cartpole.url}/web/theme.css").text)
    assert get(f"{cartpole.url}/docs").status_code == 404
    hosts = set((cartpole.folder / "hosts.txt").read_text().split())
    assert hosts <= {"127.0.0.1", "localhost"}


def test_a_running_server_is_served_by_its_address_and_an_interrupt_ends_cleanly(server, tmp_path):
    with served(tmp_path, f"{server.address}/GridWorld", "--config=size=9", "--no-web") as process:
        schema = get(f"{process.url}/schema").json()["observation"]["properties"]["observation"]
        assert schema["properties"]["agent"]["items"]["maximum"] == 8
        assert get(f"{process.url}/web").status_code == 404
        with client(process.url) as env:
            env.reset()
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = CliRunner().invoke(main, ["openenv", "CartPole", f"--port={port}"])
    assert result.exit_code == 1
    assert f"cannot listen on 127.0.0.1, port {port}" in result.output


def test_a_transform_that_is_not_there_is_named():
    result = CliRunner().invoke(main, ["openenv", "CartPole", "--port=0", "--transform=json:nil"])
    assert "cannot load 'json:nil'" in result.output


def test_a_client_whose_model_blocks_its_event_loop_keeps_its_episode(cartpole):
    from openenv.core import GenericEnvClient

    async def play():
        async with GenericEnvClient(base_url=cartpole.url, connect_timeout_s=60) as env:
            await env.reset()
            # uvicorn pings after 20 seconds, and by default gives up 20 later.
            time.sleep(45)
            return await env.step({"action": 1})

    assert asyncio.run(play()).reward == 2
