"""Several agents, a move.

Every contender replays the same random games and reads the mover's view before each move. The
time includes resets and the last steps of ended agents. JPype offers no PettingZoo interface here.
"""

import contextlib
import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
from pettingzoo.classic.connect_four import connect_four

from benchmarks import peers
from benchmarks.groups.single import USUAL
from benchmarks.measure import OURS, Case, Loop
from iv4xrl.multi import launch_multi

PETTINGZOO, RAW = "PettingZoo's Connect Four", "the same without its wrappers"


def random_moves(games: int = 50) -> Iterator[int]:
    """The legal moves of whole games, one game after another, over and over."""
    env, random, moves = connect_four.raw_env(), np.random.default_rng(0), []
    for _ in range(games):
        env.reset()
        while not any(env.terminations.values()):
            moves.append(int(random.choice(np.flatnonzero(env.last()[0]["action_mask"]))))
            env.step(moves[-1])
    return itertools.cycle(moves)


@contextlib.contextmanager
def playing(env: Any) -> Iterator[Loop]:
    moves = random_moves()

    def loop(calls: int) -> None:
        for move in itertools.islice(moves, calls):
            env.step(move)
            if env.last()[2]:
                env.step(None)
                env.last()
                env.step(None)
                env.reset()
                env.last()

    with contextlib.closing(env):
        env.reset()
        yield loop


def ours() -> contextlib.AbstractContextManager[Loop]:
    return playing(launch_multi("ConnectFour"))


def wrapped() -> contextlib.AbstractContextManager[Loop]:
    return playing(connect_four.env())


def raw() -> contextlib.AbstractContextManager[Loop]:
    return playing(connect_four.raw_env())


@contextlib.contextmanager
def jpype_usual() -> Iterator[Loop]:
    peer, moves = peers.jpype_class("bench.TurnPeer")(), random_moves()

    def read(r: Any) -> Any:
        view = {"observation": np.array(r.board).reshape(6, 7, 2), "action_mask": np.array(r.mask)}
        return view, r.reward, r.terminated

    def loop(calls: int) -> None:
        for move in itertools.islice(moves, calls):
            if read(peer.step(move))[2]:
                read(peer.reset())

    peer.reset()
    yield loop


def cases() -> Iterator[Case]:
    contenders = {OURS: ours, PETTINGZOO: wrapped, RAW: raw, USUAL: jpype_usual}
    yield Case("ConnectFour", contenders, {PETTINGZOO: 5})
