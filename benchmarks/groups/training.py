"""`iv4xrl train`: seconds to a stated return, the median of five seeds.

Each run is a new process with the default options. Its shapes were tuned on the first three tasks,
and the targets of the others were set from fixed rules before any run on them.
"""

import csv
import math
import multiprocessing
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks import default_ppo, table
from benchmarks.default_ppo import Outcome
from benchmarks.measure import Report
from benchmarks.tasks import TASKS, TUNED_ON, Task
from iv4xrl.jvm.program import resolve

SEEDS = range(5)
PEER, SOONER = "default PPO over JPype", 10
CLOCKS = {"whole": "the whole command", "learning": "from the first step"}


def command(task: Task, seed: int, *, to_target: bool = True) -> Outcome:
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    line = [sys.executable, "-m", "iv4xrl", "train", *task.arguments(), f"--seed={seed}"]
    line += [f"--target-return={task.target}"] * to_target
    with tempfile.TemporaryDirectory() as run:
        began = time.perf_counter()
        ended = subprocess.run([*line, f"--out={run}"], capture_output=True, text=True)
        whole = time.perf_counter() - began
        if ended.returncode:
            raise RuntimeError(ended.stderr[-1000:])
        events = EventAccumulator(f"{run}/tensorboard").Reload()
        learning = events.Scalars("eval/mean_reward")[-1].wall_time - events.FirstEventTimestamp()
        *_, last = csv.DictReader(Path(run, "evaluations.csv").read_text().splitlines())
    return Outcome(whole, learning, int(last["step"]), float(last["mean_return"]) >= task.target)


def peer(task: Task, seed: int, cap: float) -> Outcome:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(default_ppo.train, task, seed, cap, time.time()).result()


def peers(task: Task, cap: float) -> list[Outcome]:
    """Once most seeds have met the cap, the others cannot bring the median below it."""
    outcomes: list[Outcome] = []
    for seed in SEEDS:
        if sum(not each.reached for each in outcomes) > len(SEEDS) / 2:
            return outcomes + [Outcome(0, 0, 0, False)] * (len(SEEDS) - seed)
        outcomes.append(peer(task, seed, cap))
    return outcomes


def median(outcomes: Sequence[Outcome], clock: str) -> float:
    """Infinite unless most reached the target."""
    return statistics.median(
        getattr(each, clock) if each.reached else math.inf for each in outcomes
    )


def compared(ours: float, name: str, theirs: Sequence[Outcome], clock: str, target: float) -> str:
    """A run that ended short of the target gives only a bound."""
    least = statistics.median(getattr(each, clock) for each in theirs)
    more = "more than " if least < median(theirs, clock) else ""
    verdict = table.verdict(f"{target:g}", least / ours >= target)
    return f"| {name} | {more}{table.cell(least, 's')} | {more}{least / ours:.1f} | {verdict} |"


def rows(name: str, ours: Sequence[Outcome], theirs: Sequence[Outcome]) -> list[str]:
    title = f"{name} to {TASKS[name].target:,g}, {'tuned on' if name in TUNED_ON else 'held out'}"
    lines = []
    for clock, words in CLOCKS.items():
        seconds = median(ours, clock)
        cell = table.cell(seconds, "s") if seconds < math.inf else "not reached"
        other = compared(seconds, PEER, theirs, clock, SOONER)
        lines += table.rows(f"{title}: {words}", cell, [other])
    return lines


def _task_rows(name: str) -> list[str]:
    task = TASKS[name]
    resolve(task.env, task.classpath)  # The first use builds it.
    ours = [command(task, seed) for seed in SEEDS]
    cap = SOONER * statistics.median(each.whole for each in ours)
    return rows(name, ours, peers(task, cap))


def _speed_rows(name: str) -> list[str]:
    """Over a default run, with its evaluations and logs."""
    runs = [command(TASKS["CartPole"], seed, to_target=False) for seed in SEEDS[:3]]
    ours = statistics.median(each.steps / each.learning for each in runs)
    other = peer(TASKS["CartPole"], 0, cap=10)
    theirs = other.steps / other.learning
    cells = f"| {PEER} | {theirs:,.0f} a second | {ours / theirs:.1f} | |"
    return table.rows(name, f"{ours:,.0f} a second", [cells])


def cases() -> Iterator[Report]:
    for name in TASKS:
        yield Report(name, partial(_task_rows, name))
    name = "steps on CartPole"
    yield Report(name, partial(_speed_rows, name))
