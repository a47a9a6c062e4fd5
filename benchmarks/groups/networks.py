"""A grid game with an action for each cell, learned by `iv4xrl train` with no options.

The game is examples/Orchard.java at 16×16, where 24 is the most that an episode can return. The
peer for speed is sb3-contrib's MaskablePPO with its own MLP and its distribution for each part.
"""

import contextlib
import io
import json
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import iv4xrl
from benchmarks import table
from benchmarks.measure import Report
from iv4xrl.cli import main

ORCHARD = str(Path(__file__).parents[2] / "examples" / "Orchard.java")
SEEDS = range(5)
RIPE_APPLES = 24
_EPISODES = range(1_000_000, 1_000_100)
_DIRECTIONS = [(-1, 0), (0, 1), (1, 0), (0, -1)]
_GRASS, _WORKER, _RIPE = range(3)
_WALK, _PICK = 1, 2


def _output(*arguments: str) -> str:
    with contextlib.redirect_stdout(text := io.StringIO()), contextlib.redirect_stderr(text):
        main(arguments, standalone_mode=False)
    return text.getvalue()


def trained(seed: int) -> tuple[float, float, float]:
    """The return, that of random play, and the command's steps a second with its JVM's start."""
    from iv4xrl.training.agent import Agent

    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        _output("train", ORCHARD, f"--seed={seed}", f"--out={folder}")
        seconds = time.perf_counter() - started
        steps = Agent.load(Path(folder, "model.zip")).steps
        output = _output("evaluate", ORCHARD, f"--policy={folder}", "--json")
    found = json.loads(output.splitlines()[-1])
    return found["mean_return"], found["random"]["mean_return"], steps / seconds


def flat_steps_a_second() -> float:
    """One rollout and its update, with 10 epochs of 4 minibatches on 16 instances."""
    from sb3_contrib import MaskablePPO

    with contextlib.closing(iv4xrl.sb3.VecEnv(iv4xrl.launch_vec(ORCHARD, 16))) as envs:
        model = MaskablePPO("MlpPolicy", envs, n_steps=64, batch_size=256, device="cpu")
        started = time.perf_counter()
        return model.learn(1).num_timesteps / (time.perf_counter() - started)


def shortest_paths(planes: np.ndarray) -> np.ndarray:
    """Each worker takes the shortest free path to a ripe apple, and picks it."""
    tiles = planes.argmax(2)
    distances = np.where(tiles == _RIPE, 0, np.inf)
    for _ in range(sum(tiles.shape)):
        distances = np.where(tiles == _GRASS, _around(distances).min(0) + 1, distances)
    nearest, directions = _around(distances).min(0), _around(distances).argmin(0)
    verbs = np.where(nearest == 0, _PICK, _WALK) * (tiles == _WORKER)
    return np.stack([verbs, directions], 2).ravel()


def _around(values: np.ndarray) -> np.ndarray:
    padded = np.pad(values, 1, constant_values=np.inf)
    return np.array([np.roll(padded, (-y, -x), (0, 1))[1:-1, 1:-1] for y, x in _DIRECTIONS])


def scripted_return() -> float:
    total = 0.0
    with iv4xrl.launch(ORCHARD) as env:
        for seed in _EPISODES:
            planes, over = env.reset(seed=seed)[0], False
            while not over:
                planes, reward, terminated, truncated, _ = env.step(shortest_paths(planes))
                total, over = total + float(reward), terminated or truncated
    return total / len(_EPISODES)


def _rows() -> list[str]:
    returns, chance, speeds = zip(*map(trained, SEEDS), strict=True)
    ours, speed = statistics.median(returns), statistics.median(speeds)
    flat = flat_steps_a_second()
    learned = table.verdict("half of the most", ours >= RIPE_APPLES / 2)
    return [
        *table.rows(
            "Orchard, 16×16: return",
            f"{ours:.3g} ({min(returns):.3g} to {max(returns):.3g})",
            [
                f"| random play | {chance[0]:.3g} | | |",
                f"| a script of shortest paths | {scripted_return():.4g} | | |",
                f"| the most possible | {RIPE_APPLES} | | {learned} |",
            ],
        ),
        *table.ratio_rows(
            "Orchard, 16×16: a step of training",
            {"iv4xrl": 1e6 / speed, "MaskablePPO's MLP": 1e6 / flat},
            {"MaskablePPO's MLP": 20},
        ),
    ]


def cases() -> Iterator[Report]:
    yield Report("Orchard", _rows)
