"""The files that an exploration leaves in its folder."""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from iv4xrl import files, interrupts
from iv4xrl.exploring import junit
from iv4xrl.exploring.page import page
from iv4xrl.exploring.results import Exploration, Finding


@contextlib.contextmanager
def claimed(folder: Path) -> Iterator[None]:
    with files.claimed(folder):
        if files.contents(folder):
            raise ValueError(f"{folder} is in use; name a new or empty folder for the results")
        yield


def write(result: Exploration, subject: junit.Subject, folder: Path) -> None:
    with interrupts.deferred(), files.filling(folder) as drafts:
        for number, finding in enumerate(result.findings + result.wrapper_faults, 1):
            path, source = junit.test_of(finding, subject, number)
            finding.test = f"tests/{path}"
            (drafts / finding.test).parent.mkdir(parents=True, exist_ok=True)
            (drafts / finding.test).write_text(source, "ascii")
        (drafts / "index.html").write_text(page(result), "utf-8")
        summary = vars(result) | {
            "findings": list(map(_summary, result.findings)),
            "wrapper_faults": list(map(_summary, result.wrapper_faults)),
            "coverage": [{"seconds": at, **vars(branches)} for at, branches in result.coverage],
        }
        (drafts / "findings.json").write_text(json.dumps(summary, indent=1) + "\n", "ascii")


def _summary(finding: Finding) -> dict[str, Any]:
    return {
        "kind": finding.fault.kind,
        "title": finding.fault.title,
        "flaky": finding.flaky,
        "seconds": finding.seconds,
        "sightings": finding.sightings,
        "steps": len(finding.episode.actions),
        "trace": finding.trace,
        "test": finding.test,
    }
