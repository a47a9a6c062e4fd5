"""Finding bugs, beside Jazzer and jqwik.

Every tool searches the same reference models, each seed in a new JVM. A time is the median.
"""

import math
import os
import statistics
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks import table
from benchmarks.measure import OURS, Report
from benchmarks.searching import JAZZER, JQWIK, Subject, shrunk_length, time_to_find
from iv4xrl.exploring import explore

SEEDS = range(1, 1 + int(os.environ.get("SEEDS", "10")))
SECONDS = float(os.environ.get("SEARCH_SECONDS", "2"))
"""How long a tool may search, from its first episode."""
_SHRINKING_SECONDS = 20
"""How long it may search for something to shrink."""
PEERS = (JAZZER, JQWIK)
_SLACK_MILLIS = 50

_COLLECTIONS = "org.apache.commons.collections"
TUNED_ON = [
    Subject(
        "TreeList",
        f"list:{_COLLECTIONS}.list.TreeList",
        "commons-collections-3.2.1",
        "commons-collections-3.2.2",
    ),
    Subject(
        "MinMaxPriorityQueue",
        "bag:com.google.common.collect.MinMaxPriorityQueue:create",
        "guava-20.0",
        "guava-22.0",
    ),
    Subject(
        "Flat3Map",
        f"map:{_COLLECTIONS}.map.Flat3Map",
        "commons-collections-3.2.1",
        "commons-collections-3.2.2",
    ),
    Subject("StrBuilder", "text", "commons-lang-2.2", "commons-lang-2.3"),
]
CHOSEN_LATER = [
    Subject(
        "ObjectArrayList",
        "list:it.unimi.dsi.fastutil.objects.ObjectArrayList",
        "fastutil-7.0.6",
        "fastutil-8.5.15",
    ),
    Subject(
        "IntArrayList", "list:org.agrona.collections.IntArrayList", "agrona-0.9.9", "agrona-1.21.2"
    ),
    Subject(
        "NodeCachingLinkedList",
        f"list:{_COLLECTIONS}.list.NodeCachingLinkedList",
        "commons-collections-3.1",
        "commons-collections-3.2.2",
    ),
    Subject(
        "the first TreeList",
        f"list:{_COLLECTIONS}.list.TreeList",
        "commons-collections-3.1",
        "commons-collections-3.2.2",
    ),
]
REAL = TUNED_ON + CHOSEN_LATER
PLANTED = [
    Subject("four guarded values", "till", faults=4),
    Subject("40 distinct keys", "keys"),
    Subject("20 rising keys", "rising"),
    Subject("the cash machine's five faults", "cash", faults=5),
]


class _Times:
    """A miss counts as the time limit in a ratio, which can only favour the tool that missed."""

    def __init__(self, tool: str, subject: Subject) -> None:
        runs = [time_to_find(tool, subject, seed, SECONDS) for seed in SEEDS]
        self.found = sum(math.isfinite(run.searching) for run in runs)
        self.median = min(statistics.median(run.searching for run in runs), 1000 * SECONDS)
        self.in_all = statistics.median(run.in_all for run in runs)

    def __str__(self) -> str:
        if math.isinf(self.in_all):
            return f"> {1000 * SECONDS:,.0f} ms; {self.found}/{len(SEEDS)} found"
        whole = f"{self.in_all:,.0f} with the start"
        return f"{table.cell(self.median, 'ms')} ({whole}); {self.found}/{len(SEEDS)} found"


def _real_rows() -> list[str]:
    rows, ratios = [], []
    for subject in REAL:
        ours, theirs = _Times(OURS, subject), {peer: _Times(peer, subject) for peer in PEERS}
        ratios.append(theirs[JAZZER].median / ours.median)
        cells = []
        for peer, each in theirs.items():
            met = ours.median <= each.median + _SLACK_MILLIS
            verdict = table.verdict(f"at most {_SLACK_MILLIS} ms later", met)
            cells.append(f"| {peer} | {each} | {each.median / ours.median:.2f} | {verdict} |")
        rows += table.rows(f"{subject.name}, {subject.release}", str(ours), cells)
    mean = statistics.geometric_mean(ratios)
    cell = f"| {JAZZER} | | {mean:.2f} | {table.verdict('10', mean >= 10)} |"
    return rows + table.rows("real bugs, geometric mean", "", [cell])


def _planted_rows(subject: Subject) -> list[str]:
    ours, cells = _Times(OURS, subject), []
    for peer in PEERS:
        theirs = _Times(peer, subject)
        ratio = theirs.median / ours.median
        met = ratio >= 2 and ours.found == len(SEEDS)
        cells.append(
            f"| {peer} | {theirs} | {ratio:.2f} | {table.verdict('2, on every seed', met)} |"
        )
    return table.rows(subject.name, str(ours), cells)


def _lengths(lengths: Sequence[float]) -> str:
    found = sorted(each for each in lengths if math.isfinite(each))
    if not found:
        return "none found"
    return (
        f"{found[0]:g} to {found[-1]:g} steps; the least on {found.count(found[0])}/{len(lengths)}"
    )


def _shrunk_rows(subject: Subject) -> list[str]:
    ours, *others = (
        [shrunk_length(tool, subject, seed, _SHRINKING_SECONDS) for seed in SEEDS]
        for tool in (OURS, *PEERS)
    )
    steady = ours.count(statistics.mode(ours)) >= 0.9 * len(ours)
    cells = [
        f"| {peer} | {_lengths(theirs)} | | "
        f"{table.verdict('steady, and never longer', steady and max(ours) <= min(theirs))} |"
        for peer, theirs in zip(PEERS, others, strict=True)
    ]
    return table.rows(f"{subject.name}, shrunk", _lengths(ours), cells)


def _mended_rows(subject: Subject) -> list[str]:
    runs = [time_to_find(OURS, subject, seed, SECONDS, mended=True) for seed in SEEDS]
    found = sum(math.isfinite(run.searching) for run in runs)
    cell = f"| | | | {table.verdict('no finding', not found)} |"
    return table.rows(f"{subject.name}, {subject.mended}", f"{found}/{len(runs)} found", [cell])


def _spring_rows(name: str) -> list[str]:
    built = Path(__file__).parents[1] / "spring" / "target"
    classpath, seconds = [built / "spring.jar", built / "dependency" / "*"], []
    for seed in SEEDS:
        with tempfile.TemporaryDirectory() as out:
            result = explore(
                "bench.shop.Shop",
                out,
                classpath=classpath,
                seconds=20,
                seed=seed,
                max_findings=1,
                output=os.devnull,
            )
        seconds.append(result.findings[0].seconds if result.findings else math.inf)
    cell = f"| | | | {table.verdict('within 5 s', max(seconds) <= 5)} |"
    return table.rows(
        name, f"{statistics.median(seconds):.2f} s; the slowest {max(seconds):.2f}", [cell]
    )


def cases() -> Iterator[Report]:
    yield Report("real bugs", _real_rows)
    for subject in PLANTED:
        yield Report(f"planted: {subject.name}", partial(_planted_rows, subject))
    for subject in REAL:
        yield Report(f"shrunk: {subject.name}", partial(_shrunk_rows, subject))
    for subject in REAL:
        yield Report(f"mended: {subject.name}", partial(_mended_rows, subject))
    name = "Spring Boot, a 7-step bug, once it has started"
    yield Report(name, partial(_spring_rows, name))
