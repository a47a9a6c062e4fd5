"""The files that an exploration leaves in its folder."""

import json
from pathlib import Path
from typing import Any

from iv4xrl.exploring import junit
from iv4xrl.exploring.page import page
from iv4xrl.exploring.results import Exploration, Finding


def prepare(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ValueError(f"{folder} is in use; name a new or empty folder for the results")
    folder.mkdir(parents=True, exist_ok=True)


def write(result: Exploration, subject: junit.Subject, folder: Path) -> None:
    for number, finding in enumerate(result.findings + result.wrapper_faults, 1):
        path, source = junit.test_of(finding, subject, number)
        finding.test = f"tests/{path}"
        (folder / finding.test).parent.mkdir(parents=True, exist_ok=True)
        (folder / finding.test).write_text(source, "ascii")
    (folder / "index.html").write_text(page(result), "utf-8")
    summary = vars(result) | {
        "findings": list(map(_summary, result.findings)),
        "wrapper_faults": list(map(_summary, result.wrapper_faults)),
        "coverage": [{"seconds": at, **vars(branches)} for at, branches in result.coverage],
    }
    (folder / "findings.json").write_text(json.dumps(summary, indent=1) + "\n", "ascii")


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
