"""Real systems with static state, a batch."""

import contextlib
import multiprocessing
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from benchmarks import contenders as c
from benchmarks import race, table
from benchmarks.groups.single import USUAL
from benchmarks.groups.vector import LOOP
from benchmarks.measure import OURS, Contender, Loop, Report

SHARED, APART = "everything shared", "a JVM each"
PACKAGES = ["bench.*", "cern.*", "com.*", "optimization.*", "org.*", "umontreal.*"]
CHECKED_SIZE, CHECKED_ROWS, CHECKED_STEPS = 16, 3, 600
SPRING_SIZE = 8

Trajectory = list[list[np.ndarray]]
"""For each step, the observations, the rewards and the two flags."""


def subject(project: str, name: str, choices: int) -> c.Subject:
    target = Path(__file__).parents[1] / project / "target"
    jars = [str(target / f"{project}.jar"), str(target / "dependency" / "*")]
    return c.Subject(f"bench.{project}.{name}", choices=choices, use="copied", classpath=jars)


@dataclass(frozen=True)
class System:
    subject: c.Subject
    remedy: str = ""
    """The nested class that peers run, where static state would mix their instances."""

    @property
    def for_peers(self) -> c.Subject:
        nested = f"${self.remedy}" if self.remedy else ""
        return replace(self.subject, java_class=self.subject.java_class + nested)


SYSTEMS = {
    "JBox2D": System(subject("systems", "Buggy", 3)),
    "SSJ": System(subject("systems", "CallCentre", 5), "OwnSimulator"),
    "ode4j": System(subject("systems", "Pusher", 4), "OwnSeed"),
    "H2": System(subject("systems", "Warehouse", 8)),
    "CloudSim Plus": System(subject("systems", "Datacentre", 4)),
}
SPRING = subject("spring", "Bank", 4)


@contextlib.contextmanager
def open_shared(subject: c.Subject, size: int) -> Iterator[Any]:
    with c.open_vector(subject, size, share=PACKAGES) as envs:
        if envs.copied_classes:
            raise RuntimeError(f"these are not shared: {envs.copied_classes}")
        yield envs


@contextlib.contextmanager
def shared(subject: c.Subject, size: int) -> Iterator[Loop]:
    with open_shared(subject, size) as envs:
        yield c.driven(subject, size, envs.step)


def speed_rows(name: str, system: System, size: int) -> list[str]:
    contenders: dict[str, Contender] = {
        OURS: partial(c.ours, system.subject, size),
        SHARED: partial(shared, system.for_peers, size),
        LOOP: partial(c.java_loop, system.for_peers, size),
        USUAL: partial(c.jpype_usual, system.for_peers, size),
    }
    first, warm = race.race(contenders)
    return [
        *table.ratio_rows(f"{name}, warm", warm, {SHARED: 0.9, LOOP: 1.7, USUAL: 2}),
        *table.ratio_rows(f"{name}, first {race.FIRST_SECONDS} s", first, {SHARED: 0.9}),
    ]


def trajectory(step: Callable[[np.ndarray], Any], choices: int, size: int) -> Trajectory:
    """An instance's actions do not depend on how many others there are."""
    columns = [
        np.random.default_rng(row).integers(choices, size=CHECKED_STEPS) for row in range(size)
    ]
    return [list(step(actions)[:4]) for actions in np.stack(columns, axis=1)]


def vector_trajectory(opener: Callable[..., Any], subject: c.Subject, size: int) -> Trajectory:
    with opener(subject, size) as envs:
        return trajectory(envs.step, subject.choices, size)


def jpype_trajectory(subject: c.Subject, size: int) -> Trajectory:
    return trajectory(c.jpype_batch_step(subject, size), subject.choices, size)


def attempt(run: Callable[[], Any]) -> Any:
    """What `run` returns, or its failure in words."""
    try:
        return run()
    except Exception as error:
        traceback.print_exc()
        return table.failure(error)


def agreement(found: Trajectory | str, expected: Trajectory) -> str:
    if isinstance(found, str):
        return found
    wrong = sum(
        not all(np.array_equal(a[: len(b)], b) for a, b in zip(got, wanted, strict=True))
        for got, wanted in zip(found, expected, strict=True)
    )
    return f"{wrong} of {len(expected)} steps differ" if wrong else "equal"


def agreement_rows(name: str, outcomes: dict[str, str]) -> list[str]:
    ours = outcomes.pop(OURS)
    cells = [f"| | | | {table.verdict('equal', ours == 'equal')} |"]
    cells += [f"| {peer} | {outcome} | | |" for peer, outcome in outcomes.items()]
    return table.rows(f"{name}, results beside {APART}", ours, cells)


def result_rows(name: str, system: System) -> list[str]:
    """Compares the first rows of each contender's batch with instances that have a JVM each."""
    apart = partial(c.open_vector, isolation="process")
    expected = vector_trajectory(apart, system.subject, CHECKED_ROWS)
    runs = {
        OURS: partial(vector_trajectory, c.open_vector, system.subject, CHECKED_SIZE),
        SHARED: partial(vector_trajectory, open_shared, system.for_peers, CHECKED_SIZE),
        USUAL: partial(jpype_trajectory, system.for_peers, CHECKED_SIZE),
    }
    # JPype's JVM stays in its process for good.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        found = {label: pool.submit(attempt, run).result() for label, run in runs.items()}
    return agreement_rows(name, {label: agreement(each, expected) for label, each in found.items()})


def spring_run(isolation: str) -> tuple[float, float, Trajectory]:
    """Seconds to the first observations, and megabytes after the steps, shared pages once."""
    started = time.perf_counter()
    with c.open_vector(SPRING, SPRING_SIZE, isolation=isolation) as envs:
        seconds = time.perf_counter() - started
        steps = trajectory(envs.step, SPRING.choices, SPRING_SIZE)
        resident = sum(psutil.Process(pid).memory_full_info().pss for pid in set(envs.server_pids))
        return seconds, resident / 1e6, steps


def spring_rows(name: str) -> list[str]:
    ours = attempt(partial(spring_run, "auto"))
    seconds, megabytes, steps = [ours] * 3 if isinstance(ours, str) else ours
    their_seconds, their_megabytes, expected = spring_run("process")
    return [
        *agreement_rows(name, {OURS: agreement(steps, expected)}),
        *table.ratio_rows(f"{name}, start", {OURS: seconds, APART: their_seconds}, {APART: 1}, "s"),
        *table.ratio_rows(
            f"{name}, resident memory", {OURS: megabytes, APART: their_megabytes}, {APART: 1}, "MB"
        ),
    ]


def cases() -> Iterator[Report]:
    for name, system in SYSTEMS.items():
        yield Report(f"{name}, results", partial(result_rows, name, system))
        for size in (16, 256):
            label = f"{name}, {size}"
            yield Report(label, partial(speed_rows, label, system, size))
    label = f"Spring Boot, {SPRING_SIZE}"
    yield Report(label, partial(spring_rows, label))
