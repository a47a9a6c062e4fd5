"""Runs iv4xrl, Jazzer or jqwik on one reference model of benchmarks/bugs, in a new JVM."""

import math
import os
import re
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path

from benchmarks.measure import OURS
from iv4xrl.jvm import java
from iv4xrl.jvm.jar import JAR

JAZZER, JQWIK = "Jazzer", "jqwik"
TARGET = Path(__file__).parent / "bugs" / "target"
_LONGEST_RUN = 120


@dataclass(frozen=True)
class Subject:
    name: str
    model: str
    """What `bench.bugs.Trial` takes."""
    release: str = ""
    mended: str = ""
    """The names of two jars that benchmarks/bugs/pom.xml fetches."""
    faults: int = 1


@dataclass(frozen=True)
class Timing:
    """Both are infinite if the faults were not all found."""

    searching: float
    """Milliseconds from the first episode."""
    in_all: float
    """Milliseconds from the start of the JVM."""


def _run(
    tool: str,
    subject: Subject,
    release: str,
    seed: int,
    properties: list[str],
    folder: str,
    *extra: str,
) -> str:
    libraries = sorted(TARGET.glob("dependency/*.jar"))
    jazzers = [each for each in libraries if each.name.startswith("jazzer")]
    own = {OURS: [JAR], JAZZER: jazzers, JQWIK: [each for each in libraries if each not in jazzers]}
    paths = [TARGET / "bugs.jar", *own[tool]]
    paths += [TARGET / "releases" / f"{release}.jar"] if release else []
    main = {
        OURS: ["bench.bugs.WithIv4xrl", str(seed), folder],
        JAZZER: [
            "com.code_intelligence.jazzer.Jazzer",
            "--target_class=bench.bugs.WithJazzer",
            f"-seed={seed}",
        ],
        JQWIK: ["bench.bugs.WithJqwik"],
    }
    # As a variable, they also reach the JVMs that Jazzer starts to minimise an input.
    options = {
        "JAVA_TOOL_OPTIONS": " ".join(
            f"-D{each}" for each in [f"case={subject.model}", *properties]
        )
    }
    with subprocess.Popen(
        [java.find(), "-cp", os.pathsep.join(map(str, paths)), *main[tool], *extra],
        cwd=folder,
        env=os.environ | options,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        assert process.stdout
        limit = threading.Timer(_LONGEST_RUN, process.kill)
        limit.start()
        lines = []
        for line in process.stdout:
            lines.append(line)
            if line.startswith(("stopwatch found", "stopwatch missed")):
                break
        limit.cancel()
        process.kill()
    return "".join(lines)


def _figures(what: str, output: str) -> list[float]:
    return [float(each) for each in re.findall(rf"^stopwatch {what} (\S+)$", output, re.M)]


def time_to_find(
    tool: str, subject: Subject, seed: int, seconds: float, *, mended: bool = False
) -> Timing:
    release = subject.mended if mended else subject.release
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        output = _run(
            tool, subject, release, seed, [f"faults={subject.faults}", f"seconds={seconds}"], folder
        )
        in_all = 1000 * (time.perf_counter() - started)
    if found := _figures("found", output):
        return Timing(found[0], in_all)
    if not _figures("missed", output):
        raise RuntimeError(f"{tool} did not search {subject.name}:\n{output[-2000:]}")
    return Timing(math.inf, math.inf)


def shrunk_length(tool: str, subject: Subject, seed: int, seconds: float) -> float:
    """The steps of the case that the tool ends with; infinite if it finds none.

    A peer is credited with the fewest steps that failed at any time while it was shrinking.
    """
    properties = [f"seconds={seconds}"]
    with tempfile.TemporaryDirectory() as folder:
        output = _run(tool, subject, subject.release, seed, properties, folder)
        for crash in Path(folder).glob("crash-*"):
            minimising = ["-minimize_crash=1", "-runs=20000", crash.name]
            output += _run(tool, subject, subject.release, seed, properties, folder, *minimising)
    return min(_figures("shrunk" if tool == OURS else "steps", output), default=math.inf)
