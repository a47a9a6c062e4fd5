"""Writes a finding as a JUnit 5 test, which needs only the system and iv4xrl's jar."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from iv4xrl.exploring import literals
from iv4xrl.exploring.results import Finding
from iv4xrl.wire import plain

_MOST_CHARACTERS = 12_000
"""Of one method's statements, which keeps its code under the JVM's 64 KiB."""
_LONGEST_COMMENT = 200


@dataclass(frozen=True)
class Subject:
    """The environment under test."""

    java_class: str
    """As `Class.getName` has it."""
    config: Mapping[str, Any]
    action_space: Any
    hang_seconds: float


def test_of(finding: Finding, subject: Subject, number: int) -> tuple[str, str]:
    """The file's path from the source root, and its text."""
    package, _, environment = subject.java_class.rpartition(".")
    environment = environment.replace("$", ".")
    name = f"{environment.split('.')[-1]}Finding{number}Test"
    opening = f"{literals.escaped(environment)}.class"
    if subject.config:
        opening += ", " + literals.setting(plain.unpack(plain.pack(subject.config)))
    statements, methods = _steps(finding, subject)
    hangs = finding.fault.kind == "hang"
    lines = [
        *([f"package {literals.escaped(package)};", ""] if package else []),
        "import eu.iv4xr.rl.environment.testing.Replay;",
        "import org.junit.jupiter.api.DisplayName;",
        "import org.junit.jupiter.api.Test;",
        *(["import org.junit.jupiter.api.Timeout;"] if hangs else []),
        "",
        *(f"// {line}" for line in _remarks(finding)),
        f"class {literals.escaped(name)} {{",
        "  @Test",
        f"  @DisplayName({literals.string(finding.fault.title[:_LONGEST_COMMENT])})",
        *([_timeout(subject.hang_seconds)] if hangs else []),
        f"  void {_method_name(finding)}() {{",
        f"    try (Replay replay = Replay.of({opening})) {{",
        f"      replay.reset({finding.episode.seed}L);",
        *(f"      {statement}" for statement in statements),
        "    }",
        "  }",
        *methods,
        "}",
    ]
    return "/".join([*filter(None, package.split(".")), f"{name}.java"]), "\n".join(lines) + "\n"


def _remarks(finding: Finding) -> list[str]:
    remarks = ["Written by iv4xrl explore. It fails for as long as the fault is there."]
    if finding.flaky:
        remarks.append(f"Flaky: it failed in {finding.reproduced} of {finding.replays} replays.")
    if finding.fault.kind == "crash":
        remarks.append("The fault ends the JVM, and the test run with it.")
    return remarks


def _timeout(seconds: float) -> str:
    # The test's time includes loading the system, which the explorer's limit does not.
    limit = round(seconds) + 5
    return f"  @Timeout(value = {limit}, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)"


def _method_name(finding: Finding) -> str:
    fault = finding.fault
    if fault.kind in ("hang", "crash"):
        return f"doesNot{fault.kind.title()}"
    thrown = fault.kind == "exception"
    words = re.findall(r"[A-Za-z0-9]+", fault.name.split(".")[-1] if thrown else fault.name)[:10]
    ending = "".join(word[0].upper() + word[1:] for word in words)[:80] or "Invariant"
    return ("throwsNo" if thrown else "keeps") + ending


def _steps(finding: Finding, subject: Subject) -> tuple[list[str], list[str]]:
    """The test's statements, and the lines of any methods that they call."""
    parts: list[list[str]] = [[]]
    characters = 0
    for value, words in zip_longest(finding.episode.actions, finding.descriptions):
        statement = f"replay.step({literals.action(subject.action_space, value)});"
        characters += len(statement)
        if characters > _MOST_CHARACTERS and parts[-1]:
            parts.append([])
            characters = len(statement)
        comment = f" // {literals.escaped(words[:_LONGEST_COMMENT])}" if words else ""
        parts[-1].append(statement + comment)
    if len(parts) == 1:
        return parts[0], []
    methods = []
    for index, part in enumerate(parts, 1):
        body = (f"    {statement}" for statement in part)
        methods += ["", f"  private static void part{index}(Replay replay) {{", *body, "  }"]
    return [f"part{index}(replay);" for index in range(1, len(parts) + 1)], methods
