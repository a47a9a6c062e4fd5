"""The command line and environment variables of a server's JVM."""

import functools
import locale
import os
import re
import subprocess
import sys
from collections.abc import Sequence

from iv4xrl.jvm import cache, java
from iv4xrl.jvm.jar import JAR, MAIN_CLASS

_ALWAYS = [
    # A killed JVM would leave its counters' file behind.
    "-XX:-UsePerfData",
    "-Djava.awt.headless=true",
    "-Dfile.encoding=UTF-8",
    "-Dstdout.encoding=UTF-8",
    "-Dstderr.encoding=UTF-8",
]
_COLLECTOR = re.compile(r"-XX:\+Use\w+GC\b")
_HEAP = re.compile(r"-Xm[nsx]|-XX:\w*(Heap|NewSize|NewRatio|RAM)")
_LONGEST_CLASSPATH = 16_000
"""Windows takes 32,767 characters in a command line, and Linux 128 KiB in one argument."""
_ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n", "\r": r"\r"})


def server_command(
    classpath: Sequence[str],
    jvm_options: Sequence[str],
    arguments: Sequence[str],
    main_class: str = MAIN_CLASS,
) -> list[str]:
    options = [*_ALWAYS, *memory_options(jvm_options), *jvm_options]
    paths = os.pathsep.join([str(JAR), *classpath])
    return [java.find(), *options, *_classpath_option(paths), main_class, *arguments]


def _classpath_option(paths: str) -> list[str]:
    """A long one goes in an argument file. Other options never do: they may hold secrets."""
    if len(paths) <= _LONGEST_CLASSPATH:
        return ["-cp", paths]
    text = f'-cp "{paths.translate(_ESCAPES)}"\n'
    # The launcher reads the file in the encoding of its command line.
    content = text.encode("mbcs") if sys.platform == "win32" else os.fsencode(text)
    return [f"@{cache.stored(content)}"]


def memory_options(jvm_options: Sequence[str], instances: int = 1) -> list[str]:
    """A heap that starts small and grows on demand, unless the user has made a choice.

    Instances that step side by side all wait for each collection. The parallel collector uses
    their cores, and enlarges the young generation until collecting takes 4% of the time. It stops
    at a 32nd of the heap, because touching fresh memory costs more than the collections it saves.
    """
    inherited = ("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")
    chosen = " ".join([*jvm_options, *(os.environ.get(name, "") for name in inherited)])
    if _COLLECTOR.search(chosen):
        return []
    if instances == 1:
        collector, heap = ["-XX:+UseSerialGC"], "-Xms32m"
    else:
        collector, heap = ["-XX:+UseParallelGC", "-XX:GCTimeRatio=24"], "-XX:NewRatio=31"
    return collector if _HEAP.search(chosen) else [*collector, heap]


def server_environment() -> dict[str, str]:
    """In the C locale Java cannot open a path with an accent."""
    variables = dict(os.environ)
    chosen = {name: each for name, each in variables.items() if name.startswith(("LANG", "LC_"))}
    if sys.platform == "linux" and _leaves_java_in_the_c_locale(tuple(chosen.items())):
        utf_8 = sys.getfilesystemencoding() in ("utf-8", "ascii")
        variables["LC_ALL"] = "C.UTF-8" if utf_8 else locale.setlocale(locale.LC_CTYPE)
    return variables


@functools.cache
def _leaves_java_in_the_c_locale(variables: tuple[tuple[str, str], ...]) -> bool:
    """It does too if any one of them names a locale that is not installed, as `locale` says."""
    try:
        run = subprocess.run(
            ["locale", "charmap"], env=os.environ | dict(variables), capture_output=True, timeout=30
        )
    except (OSError, subprocess.TimeoutExpired):
        # Such a system is too small to have more locales than the built-in ones.
        return True
    return bool(run.stderr) or run.stdout.strip() in (b"ANSI_X3.4-1968", b"ASCII")
