"""The Markdown rows of the results."""

from collections.abc import Mapping

from benchmarks.measure import OURS

HEADER = """| case | iv4xrl, µs | peer | peer, µs | peer ÷ iv4xrl | target |
|---|--:|---|--:|--:|---|"""

Result = float | str
"""A figure, or words in its place."""


def cell(result: Result, unit: str = "") -> str:
    if isinstance(result, str):
        return result
    return (f"{result:,.0f}" if result >= 100 else f"{result:.3g}") + (f" {unit}" if unit else "")


def verdict(target: str, met: bool) -> str:
    return f"{target}: {'met' if met else '**missed**'}"


def rows(name: str, ours: str, peers: list[str]) -> list[str]:
    """Each of `peers` holds the last four cells of a row."""
    first, *others = peers or ["| | | | |"]
    return [f"| {name} | {ours} {first}", *(f"| | {row}" for row in others)]


def ratio_rows(
    name: str, results: Mapping[str, Result], targets: Mapping[str, float], unit: str = ""
) -> list[str]:
    ours, peers = results[OURS], []
    for peer, theirs in results.items():
        if peer == OURS:
            continue
        ratio, met, target = "", False, targets.get(peer)
        if not isinstance(ours, str) and not isinstance(theirs, str):
            ratio, met = f"{theirs / ours:.2f}", theirs / ours >= (target or 0)
        judged = target is not None and not isinstance(theirs, str)
        outcome = verdict(f"{target:.3g}", met) if judged else ""
        peers.append(f"| {peer} | {cell(theirs, unit)} | {ratio} | {outcome} |")
    return rows(name, cell(ours, unit), peers)


def failure(error: BaseException) -> str:
    """The error's first line, fit for a cell."""
    line = f"{type(error).__name__}: {error}".splitlines()[0]
    return "failed with " + line[:120].replace("|", "/")
