"""The JVM that runs a search, and the events that it sends, as protocol/search.md specifies."""

import contextlib
import json
import os
import queue
import signal
import struct
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from typing import Any

from iv4xrl.errors import BridgeError
from iv4xrl.jvm import java
from iv4xrl.jvm.command import server_command, server_environment
from iv4xrl.jvm.logs import Log
from iv4xrl.jvm.output import Output
from iv4xrl.wire import plain

_MAIN_CLASS = "eu.iv4xr.rl.runtime.SearchCommand"
_MARK = b"\x1e"
_LOOK_SECONDS = 0.1
"""Windows lets Ctrl-C through only between waits."""


class Supervisor:
    def __init__(
        self, classpath: Sequence[str], request: Mapping[str, Any], log: Log | None
    ) -> None:
        packed = plain.pack(request)
        # It runs none of the system's code, and too little of its own for the optimising compiler.
        self._command = server_command(
            classpath, ["-XX:TieredStopAtLevel=1"], [str(os.getpid())], _MAIN_CLASS
        )
        pipe = subprocess.PIPE
        # Its own session or group keeps the terminal's Ctrl-C from reaching it.
        self._process = subprocess.Popen(
            self._command,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            env=server_environment(),
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        errors: Any = self._process.stderr
        self._output = Output({"stderr": errors.detach()}, log)
        self._events: queue.SimpleQueue[dict[str, Any] | None] = queue.SimpleQueue()
        threading.Thread(target=self._read, name="iv4xrl-search", daemon=True).start()
        self._send(struct.pack(">I", len(packed)) + packed)

    def _read(self) -> None:
        assert self._process.stdout
        with self._process.stdout as lines:
            for line in lines:
                if line.startswith(_MARK) and line.endswith(b"\n"):
                    self._events.put(json.loads(line[1:]))
        self._events.put(None)

    def _send(self, data: bytes) -> None:
        """A JVM that has ended shows in its events."""
        assert self._process.stdin
        with contextlib.suppress(OSError, ValueError):
            self._process.stdin.write(data)
            self._process.stdin.flush()

    def next_event(self) -> dict[str, Any]:
        while True:
            with contextlib.suppress(queue.Empty):
                event = self._events.get(timeout=_LOOK_SECONDS)
                break
        if event is None:
            status = self._process.wait()
            if status == 0:
                # Ctrl-C has come between taking this event and acting on it.
                return {"event": "done"}
            self._output.finish()
            java.require_recent(self._command[0])
            raise BridgeError(f"the search's JVM ended with status {status}:\n{self._output.last}")
        if event["event"] == "failed":
            raise BridgeError(event["message"])
        return event

    def stop(self, stage: int) -> None:
        """Cuts a stage short."""
        self._send(str(stage).encode())

    def say_recorded(self) -> None:
        self._send(b"y")

    def close(self) -> None:
        """Ends the JVM, and those that it has started."""
        if sys.platform != "win32":
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        self._process.wait()
        assert self._process.stdin
        with contextlib.suppress(OSError):
            self._process.stdin.close()
        self._output.finish()
