"""A killed and resumed training run. The peer is the same run, unbroken.

The figures are final returns. The machine's load can change only which update the kill follows.
A kill at a step where the unbroken run evaluates, and so begins new episodes too, changes nothing.
"""

import contextlib
import json
import multiprocessing
import statistics
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks import table
from benchmarks.measure import Report
from iv4xrl.cli import main

SEEDS = range(5)
DRONE = str(Path(__file__).parents[2] / "examples" / "drone")
TASKS = {
    "CartPole": (["CartPole"], 12_000),
    "CartPole on 256 instances": (["CartPole", "--num-envs=256"], 60_000),
    "GridWorld of size 12": (["GridWorld", "--config", "size=12"], 8_000),
    "the drone": ([DRONE], 30_000),
}
"""Short runs, since a long one would make up for whatever the kill had lost."""


def _command(arguments: list[str], output: Path) -> None:
    with (
        output.open("w") as file,
        contextlib.redirect_stdout(file),
        contextlib.redirect_stderr(file),
    ):
        main(arguments)


def _run(arguments: list[str], output: Path, kill_when: Callable[[], bool] = bool) -> None:
    """In a process of its own, which is spared the time to import PyTorch."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["iv4xrl.training.run"])
    process = context.Process(target=_command, args=(arguments, output))
    process.start()
    while process.is_alive():
        if kill_when():
            process.kill()
            process.join()
            return
        process.join(0.02)
    if process.exitcode:
        raise RuntimeError(output.read_text()[-1000:])


def _saved_steps(run: Path) -> int:
    if not (run / "model.zip").exists():
        return 0
    with zipfile.ZipFile(run / "model.zip") as model:
        return int(json.loads(model.read("data"))["num_timesteps"])


def final_return(task: str, seed: int, killed: bool) -> float:
    env, steps = TASKS[task]
    with tempfile.TemporaryDirectory() as folder:
        run, output = Path(folder, "run"), Path(folder, "output")
        line = ["train", *env, f"--steps={steps}", f"--seed={seed}", f"--out={run}"]
        if killed:
            _run([*line, "--checkpoint-seconds=0"], output, lambda: _saved_steps(run) > steps / 3)
            if _saved_steps(run) >= steps:
                raise RuntimeError(f"the run on {task} ended before it was killed")
            line = ["train", *env, f"--resume={run}", "--checkpoint-seconds=30"]
        _run(line, output)
        _run(["evaluate", *env, f"--policy={run}", "--no-random", "--json"], output)
        return float(json.loads(output.read_text().splitlines()[-1])["mean_return"])


def compared(task: str, resumed: list[float], unbroken: list[float]) -> list[str]:
    def cell(returns: list[float]) -> str:
        return f"return {statistics.median(returns):.3g} ({min(returns):.3g} to {max(returns):.3g})"

    met = min(unbroken) <= statistics.median(resumed) <= max(unbroken)
    verdict = table.verdict("a median within the unbroken seeds' range", met)
    name = f"{task}, {TASKS[task][1]:,} steps, killed after a third"
    return table.rows(name, cell(resumed), [f"| unbroken | {cell(unbroken)} | | {verdict} |"])


def _rows(task: str) -> list[str]:
    both = ([final_return(task, seed, killed) for seed in SEEDS] for killed in (True, False))
    return compared(task, *both)


def cases() -> Iterator[Report]:
    for task in TASKS:
        yield Report(task, partial(_rows, task))
