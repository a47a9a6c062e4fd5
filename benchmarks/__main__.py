"""Runs the benchmarks and prints Markdown: `python -m benchmarks [GROUP [WORDS IN A CASE]]`."""

import importlib
import pkgutil
import sys

from benchmarks import groups
from benchmarks.measure import OURS, Case, Gauge, time_case


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def case_rows(case: Case) -> list[str]:
    times = time_case(case)
    ours = times.pop(OURS)
    rows = []
    for peer, time in times.items():
        ratio, target = time / ours, case.targets.get(peer)
        verdict = (
            "" if target is None else f"{target:.3g}: {'met' if ratio >= target else '**missed**'}"
        )
        rows.append(f"| {peer} | {figure(time)} | {ratio:.2f} | {verdict} |")
    first, *others = rows or ["| | | | |"]
    return [f"| {case.name} | {figure(ours)} {first}", *(f"| | {row}" for row in others)]


def gauge_row(gauge: Gauge) -> str:
    value = gauge.measure()
    verdict = ""
    if gauge.at_most is not None:
        verdict = f"at most {gauge.at_most:g}: {'met' if value <= gauge.at_most else '**missed**'}"
    return f"| {gauge.name} | {figure(value)} {gauge.unit} | | | | {verdict} |"


def main(group: str = "", words: str = "") -> None:
    for module in pkgutil.iter_modules(groups.__path__):
        if group in module.name:
            table = importlib.import_module(f"{groups.__name__}.{module.name}")
            print(f"\n### {(table.__doc__ or module.name).splitlines()[0].rstrip('.')}\n")
            print("| case | iv4xrl, µs | peer | peer, µs | peer ÷ iv4xrl | target |")
            print("|---|--:|---|--:|--:|---|")
            for case in table.cases():
                if words in case.name:
                    rows = case_rows(case) if isinstance(case, Case) else [gauge_row(case)]
                    print("\n".join(rows), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
