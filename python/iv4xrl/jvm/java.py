"""Finds the Java runtime."""

import os
import re
import shutil
import subprocess

from iv4xrl.errors import BridgeError

OLDEST = 17
_ADVICE = f"Install Java {OLDEST} or newer, and put it on PATH or point JAVA_HOME at it"


def find(tool: str = "java") -> str:
    """The path of a JDK tool: under JAVA_HOME if that is set, else on PATH."""
    home = os.environ.get("JAVA_HOME")
    found = shutil.which(tool, path=os.path.join(home, "bin") if home else None)
    if found:
        return found
    if home:
        raise BridgeError(f"JAVA_HOME is {home!r}, which has no bin/{tool}. {_ADVICE}")
    raise BridgeError(f"there is no `{tool}` on PATH, and JAVA_HOME is not set. {_ADVICE}")


def version(java: str) -> str | None:
    """Such as 17.0.9, or 1.8.0_402. It starts a JVM."""
    run = subprocess.run(
        [java, "-version"], capture_output=True, text=True, errors="replace", timeout=30
    )
    found = re.search(r'version "(\d[^"]*)"', run.stderr)
    return found[1] if found else None


def require_recent(java: str) -> None:
    """Raises if this Java is too old. It starts a JVM, so it is for explaining a failure."""
    found = version(java)
    if found and int(re.split(r"\D", found)[0]) < OLDEST:
        raise BridgeError(f"{java} is Java {found}, which is too old. {_ADVICE}")
