"""Starts a JVM in a process group of its own, and kills it with all that it has started."""

import contextlib
import os
import signal
import subprocess
import sys
from collections.abc import Sequence

from iv4xrl.jvm.command import server_environment


def start(command: Sequence[str], *, buffered: bool) -> subprocess.Popen[bytes]:
    """All three streams are pipes. The terminal's Ctrl-C does not reach it."""
    return subprocess.Popen(
        command,
        bufsize=-1 if buffered else 0,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=server_environment(),
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def kill(process: subprocess.Popen[bytes]) -> None:
    if sys.platform != "win32":
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()
