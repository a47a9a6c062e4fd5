"""Runs the benchmarks and prints Markdown: `python -m benchmarks [GROUP [WORDS IN A CASE]]`."""

import importlib
import pkgutil
import sys

from benchmarks import groups, table
from benchmarks.measure import Case, Gauge, Report, time_case


def rows(case: Case | Gauge | Report) -> list[str]:
    if isinstance(case, Report):
        return case.rows()
    if isinstance(case, Case):
        return table.ratio_rows(case.name, time_case(case), case.targets)
    value, verdict = case.measure(), ""
    if case.at_most is not None:
        verdict = table.verdict(f"at most {case.at_most:g}", value <= case.at_most)
    return table.rows(case.name, table.cell(value, case.unit), [f"| | | | {verdict} |"])


def main(group: str = "", words: str = "") -> None:
    for module in pkgutil.iter_modules(groups.__path__):
        if group in module.name:
            found = importlib.import_module(f"{groups.__name__}.{module.name}")
            print(f"\n### {(found.__doc__ or module.name).splitlines()[0].rstrip('.')}\n")
            print(table.HEADER, flush=True)
            for case in found.cases():
                if words in case.name:
                    print("\n".join(rows(case)), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
