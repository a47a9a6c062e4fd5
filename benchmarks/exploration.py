"""Guided play beside random play: `python -m benchmarks.exploration faults|breaker`."""

import statistics
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import click

from iv4xrl.exploring import Exploration, explore

EXAMPLES = Path(__file__).parents[1] / "examples"
_SLACK = 0.02
"""A search ends with its first step past the time, and takes its last look then."""
POLICIES = ("guided", "random")
DEPTHS = {
    "NullPointerException": 2,
    "a retained card ends its session": 4,
    "money is neither made nor lost": 6,
    "a large transfer needs a code": 8,
    "IndexOutOfBoundsException": 12,
}


def run(environment: Path, **keywords: Any) -> Exploration:
    with tempfile.TemporaryDirectory() as out:
        return explore(environment, out, **keywords)


@click.group()
def main() -> None:
    """Each command prints a Markdown table."""


@main.command()
@click.option("--seconds", default=6.0)
@click.option("--seeds", default=10)
def faults(seconds: float, seeds: int) -> None:
    """Seconds to each planted fault: the seeds that found it, the median, and the slowest."""
    print(f"| policy | steps a second | {' | '.join(f'{n} steps' for n in DEPTHS.values())} |")
    print("|---|--:|" + "---|" * len(DEPTHS))
    for policy in POLICIES:
        print(fault_row([hunt(policy, seed, seconds) for seed in range(seeds)], seconds))


def hunt(policy: str, seed: int, seconds: float) -> Exploration:
    """Random play is spared the cost of coverage."""
    return run(
        EXAMPLES / "atm" / "CashMachineEnv.java",
        seconds=seconds,
        seed=seed,
        policy=policy,
        coverage=None if policy == "guided" else [],
        max_findings=len(DEPTHS),
    )


def fault_row(results: list[Exploration], seconds: float) -> str:
    rate = statistics.median(result.steps / result.seconds for result in results)
    cells = [_times(results, words, seconds) for words in DEPTHS]
    return f"| {results[0].policy} | {rate:,.0f} | {' | '.join(cells)} |"


def _times(results: list[Exploration], words: str, budget: float) -> str:
    times = [f.seconds for result in results for f in result.findings if words in f.fault.title]
    every = times + [float("inf")] * (len(results) - len(times))
    median, slowest = (
        f"{each:.2f}" if each < float("inf") else f"> {budget:g}"
        for each in (statistics.median(every), max(every))
    )
    return f"{len(times)}/{len(results)}, {median} ({slowest})"


@main.command()
@click.option("--seconds", default=4.0)
@click.option("--seeds", default=5)
def breaker(seconds: float, seeds: int) -> None:
    """Branches of Resilience4j's circuit breaker over time: the median, and the range."""
    moments = [seconds * share for share in (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1)]
    print(f"| policy | {' | '.join(f'{at:g} s' for at in moments)} | of | findings |")
    print("|---|" + "--:|" * (len(moments) + 2))
    for policy in POLICIES:
        results = [
            run(
                EXAMPLES / "breaker" / "BreakerEnv.java",
                classpath=EXAMPLES / "breaker",
                coverage=["io.github.resilience4j.circuitbreaker.*", "*.core.metrics.*"],
                seconds=seconds,
                seed=seed,
                policy=policy,
            )
            for seed in range(seeds)
        ]
        cells = [_branches(results, at) for at in moments]
        total = results[0].coverage[-1][1].total
        found = Counter(
            f.fault.title for each in results for f in each.findings + each.wrapper_faults
        )
        titles = ", ".join(f"{title} ({count}/{seeds})" for title, count in found.items())
        print(f"| {policy} | {' | '.join(cells)} | {total} | {titles or 'none'} |")


def _branches(results: list[Exploration], moment: float) -> str:
    counts = [
        max(
            (branches.covered for at, branches in result.coverage if at <= moment + _SLACK),
            default=0,
        )
        for result in results
    ]
    return f"{statistics.median(counts):g} ({min(counts)} to {max(counts)})"


if __name__ == "__main__":
    main()
