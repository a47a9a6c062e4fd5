"""How a real system is timed: from its start, by totals, with one contender awake at a time."""

import contextlib
import time
import traceback
from collections.abc import Iterator, Mapping
from multiprocessing.connection import Connection

import psutil

from benchmarks import table
from benchmarks.measure import Contender, spawn

FIRST_SECONDS, WARM_SECONDS = 10, 3
TURN_SECONDS = 0.5
CHUNK_SECONDS = 0.005
"""The clock is read about this often, or after each call if that takes longer."""


def race(contenders: Mapping[str, Contender]) -> list[dict[str, table.Result]]:
    """Microseconds a call over each contender's first seconds, start included, and after them.

    A turn's cost depends on where the episodes stand, so the figures are means over all turns.
    """
    with contextlib.ExitStack() as cleanup:
        racers = {name: _Racer(each, cleanup) for name, each in contenders.items()}
        for racer in racers.values():
            racer.wait_until_ready()
        return [_stage(racers, seconds) for seconds in (FIRST_SECONDS, WARM_SECONDS)]


def _stage(racers: Mapping[str, "_Racer"], seconds: float) -> dict[str, table.Result]:
    calls, spent = dict.fromkeys(racers, 0), dict.fromkeys(racers, 0.0)
    order = list(racers)
    for turn in range(1, round(seconds / TURN_SECONDS) + 1):
        for name in order:
            if (due := turn * TURN_SECONDS - spent[name]) > 0:
                made, took = racers[name].run(due)
                calls[name] += made
                spent[name] += took
        order.reverse()
    return {
        name: racer.failure or spent[name] / calls[name] * 1e6 for name, racer in racers.items()
    }


class _Racer:
    """A contender's processes. They are suspended between turns, or their JITs would work on."""

    def __init__(self, contender: Contender, cleanup: contextlib.ExitStack) -> None:
        self.failure = ""
        pid, self._pipe = spawn(cleanup, _work, contender)
        self._process = psutil.Process(pid)
        self._suspended: list[psutil.Process] = []
        cleanup.callback(self._resume)

    def wait_until_ready(self) -> None:
        self._pipe.recv()

    def run(self, seconds: float) -> tuple[int, float]:
        """The calls made and the seconds taken. A contender that has failed makes none."""
        if self.failure:
            return 0, 0
        self._resume()
        self._pipe.send(seconds)
        reply: tuple[int, float] | str = self._pipe.recv()
        if isinstance(reply, str):
            self.failure = reply
            return 0, 0
        for process in [self._process, *self._process.children(recursive=True)]:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.suspend()
                self._suspended.append(process)
        return reply

    def _resume(self) -> None:
        while self._suspended:
            with contextlib.suppress(psutil.NoSuchProcess):
                self._suspended.pop().resume()


def _work(contender: Contender, pipe: Connection) -> None:
    with contextlib.suppress(EOFError), contextlib.ExitStack() as cleanup:
        pipe.send(None)
        for reply in _turns(contender, pipe, cleanup):
            pipe.send(reply)


def _turns(
    contender: Contender, pipe: Connection, cleanup: contextlib.ExitStack
) -> Iterator[tuple[int, float] | str]:
    loop, chunk = None, 1
    while True:
        seconds, calls = pipe.recv(), 0
        started = now = time.perf_counter()
        try:
            loop = loop or cleanup.enter_context(contender())
            while now - started < seconds:
                loop(chunk)
                calls += chunk
                before, now = now, time.perf_counter()
                chunk = max(1, min(2 * chunk, int(chunk * CHUNK_SECONDS / (now - before))))
        except Exception as error:
            traceback.print_exc()
            yield table.failure(error)
            return
        yield calls, now - started
