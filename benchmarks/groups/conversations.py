"""200 TwentyQuestions conversations on one JVM, a step of all, with a model that takes 100 ms."""

import asyncio
import contextlib
import json
import os
import re
import threading
from collections.abc import Iterator
from functools import partial

import iv4xrl
from benchmarks import loops
from benchmarks.measure import OURS, Case, Contender, Gauge, Loop, time_case

COUNT = 200
MODEL_SECONDS = 0.1
QUESTION = "[action] Is it alive?"
BODY = json.dumps({"choices": [{"message": {"content": "Yes"}}]}).encode()
REPLY = b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%b" % (len(BODY), BODY)


async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with contextlib.closing(writer), contextlib.suppress(EOFError, ConnectionError):
        while True:
            (length,) = re.findall(
                rb"(?i)content-length: (\d+)", await reader.readuntil(b"\r\n\r\n")
            )
            await reader.readexactly(int(length))
            await asyncio.sleep(MODEL_SECONDS)
            writer.write(REPLY)


def start_model() -> None:
    """Serves until the contender's process ends, and is the model of the JVMs that it starts."""
    events = asyncio.new_event_loop()
    server = events.run_until_complete(asyncio.start_server(answer, "127.0.0.1", backlog=COUNT))
    threading.Thread(target=events.run_forever, daemon=True).start()
    os.environ["OPENAI_BASE_URL"] = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1"
    os.environ.pop("OPENAI_API_KEY", None)


@contextlib.contextmanager
def as_vector() -> Iterator[Loop]:
    start_model()
    envs = iv4xrl.launch_vec("TwentyQuestions", COUNT, max_episode_steps=-1)
    with contextlib.closing(envs):
        envs.reset(seed=0)
        yield loops.repeat(envs.step, [[QUESTION] * COUNT])


@contextlib.contextmanager
def as_sessions() -> Iterator[Loop]:
    start_model()
    with iv4xrl.Server("TwentyQuestions") as server, contextlib.ExitStack() as stack:
        envs = [stack.enter_context(server.connect(max_episode_steps=-1)) for _ in range(COUNT)]
        for env in envs:
            env.reset()

        async def steps(calls: int) -> None:
            for _ in range(calls):
                await asyncio.gather(*(env.step_async(QUESTION) for env in envs))

        yield lambda calls: asyncio.run(steps(calls))


def milliseconds(contender: Contender) -> float:
    return time_case(Case("", {OURS: contender}, warm_up_seconds=5))[OURS] / 1000


def cases() -> Iterator[Gauge]:
    yield Gauge("as a vector", partial(milliseconds, as_vector), "ms", 300)
    yield Gauge("as sessions, with step_async", partial(milliseconds, as_sessions), "ms", 300)
