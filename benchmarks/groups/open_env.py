"""Text, beside OpenEnv: a step of Echo.

OpenEnv's client is its asynchronous one, which is the faster of its two. Messages are random words,
since its WebSocket compresses them.
"""

import asyncio
import contextlib
import subprocess
import sys
from collections.abc import Iterator
from functools import partial

import numpy as np

import iv4xrl
from benchmarks import loops
from benchmarks.measure import OURS, Case, Loop

PYTHON = "OpenEnv's server and client, Echo in Python"
PYTHON_SERVER = ("benchmarks.python_echo",)
OUR_SERVER = ("iv4xrl", "openenv", "Echo", "--port=0")


def message(size: int) -> str:
    random = np.random.default_rng(0)
    letters = list("abcdefghijklmnopqrstuvwxyz")
    words = ["".join(random.choice(letters, random.integers(2, 9))) for _ in range(2000)]
    return " ".join(random.choice(words, size))[:size]


@contextlib.contextmanager
def proxy(size: int) -> Iterator[Loop]:
    with iv4xrl.launch("Echo") as env:
        yield loops.episodes(env.step, env.reset, [message(size)])


@contextlib.contextmanager
def through_openenv(server: tuple[str, ...], size: int) -> Iterator[Loop]:
    from openenv.core import GenericEnvClient

    action = {"action": message(size)}

    async def steps(calls: int) -> None:
        for _ in range(calls):
            await client.step(action)

    with (
        subprocess.Popen([sys.executable, "-m", *server], stdout=subprocess.PIPE) as process,
        contextlib.closing(asyncio.new_event_loop()) as events,
        contextlib.ExitStack() as cleanup,
    ):
        cleanup.callback(process.terminate)
        assert process.stdout is not None
        client = GenericEnvClient(base_url=process.stdout.readline().split()[-1].decode())

        async def start() -> None:
            await client.reset()

        async def stop() -> None:
            await client.close()

        events.run_until_complete(start())
        yield lambda calls: events.run_until_complete(steps(calls))
        events.run_until_complete(stop())


def cases() -> Iterator[Case]:
    for name, size, target in (("20 bytes", 20, 20), ("100 KB", 100_000, 3)):
        python = partial(through_openenv, PYTHON_SERVER, size)
        yield Case(
            f"{name}, our proxy", {OURS: partial(proxy, size), PYTHON: python}, {PYTHON: target}
        )
        contenders = {
            OURS: partial(through_openenv, OUR_SERVER, size),
            PYTHON: python,
            "the same with step_async": partial(through_openenv, (*PYTHON_SERVER, "--async"), size),
        }
        yield Case(f"{name}, our OpenEnv server", contenders, {PYTHON: 1 / 1.2})
