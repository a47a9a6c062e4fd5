"""The JVM that runs a search, and the events that it sends, as protocol/search.md specifies."""

import contextlib
import json
import os
import queue
import struct
import threading
from collections.abc import Mapping, Sequence
from typing import Any

from iv4xrl.errors import BridgeError
from iv4xrl.jvm import groups, java
from iv4xrl.jvm.command import server_command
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
        self._process = groups.start(self._command, buffered=True)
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
        groups.kill(self._process)
        assert self._process.stdin
        with contextlib.suppress(OSError):
            self._process.stdin.close()
        self._output.finish()
