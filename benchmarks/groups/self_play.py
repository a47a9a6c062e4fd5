"""Self-play from the command alone, against random play.

Each run is `iv4xrl train GAME --seed N` in a new process, timed from its start to its end. Its last
model then plays games on other seeds than those of the run's own evaluations. The defaults were
tuned on ConnectFour only.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from benchmarks import table
from benchmarks.measure import CLASSPATH, Report

SEEDS = range(5)
GAMES_PLAYED = 2000
GAMES = {
    "ConnectFour": ["ConnectFour"],
    "Chase": ["Chase"],
    "aima-core's tic-tac-toe": ["bench.TicTacToe", *(f"--classpath={each}" for each in CLASSPATH)],
}
TARGETS = {"ConnectFour": (0.95, 60)}
"""The least share of wins, and the most seconds."""


class Result(NamedTuple):
    seconds: float
    won: float
    lost: float
    won_by_chance: float


def _command(*arguments: str) -> str:
    done = subprocess.run(
        [sys.executable, "-m", "iv4xrl", *arguments], capture_output=True, text=True, check=False
    )
    if done.returncode:
        raise RuntimeError(done.stderr[-1000:])
    return done.stdout


def train(game: str, seed: int, run: str) -> float:
    began = time.perf_counter()
    _command("train", *GAMES[game], f"--seed={seed}", f"--out={run}")
    return time.perf_counter() - began


def judge(game: str, run: str, seconds: float) -> Result:
    options = f"--policy={run}", f"--episodes={GAMES_PLAYED}", "--num-envs=250", "--json"
    figures = json.loads(_command("evaluate", *GAMES[game], *options))
    return Result(seconds, figures["win_rate"], figures["loss_rate"], figures["random"]["win_rate"])


def rows(game: str, results: list[Result]) -> list[str]:
    median = Result(*map(statistics.median, zip(*results, strict=True)))
    wins = [each.won for each in results]
    ours = (
        f"{median.won:.1%} won ({min(wins):.1%} to {max(wins):.1%}) and {median.lost:.1%} lost, "
        f"after {median.seconds:.0f} s"
    )
    verdict = ""
    if game in TARGETS:
        won, seconds = TARGETS[game]
        met = median.won >= won and median.seconds <= seconds
        verdict = table.verdict(f"{won:.0%} within {seconds} s", met)
    return table.rows(
        game, ours, [f"| random play | {median.won_by_chance:.1%} won | | {verdict} |"]
    )


def _measured(game: str) -> list[str]:
    results = []
    for seed in SEEDS:
        with tempfile.TemporaryDirectory() as run:
            results.append(judge(game, run, train(game, seed, run)))
    return rows(game, results)


def cases() -> Iterator[Report]:
    for game in GAMES:
        yield Report(game, partial(_measured, game))
