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


def require_recent(java: str) -> None:
    """Raises if this Java is too old. It starts a JVM, so it is for explaining a failure."""
    run = subprocess.run(
        [java, "-version"], capture_output=True, text=True, errors="replace", timeout=30
    )
    version = re.search(r'version "((?:1\.)?(\d+)[^"]*)"', run.stderr)
    if version and int(version[2]) < OLDEST:
        raise BridgeError(f"{java} is Java {version[1]}, which is too old. {_ADVICE}")
