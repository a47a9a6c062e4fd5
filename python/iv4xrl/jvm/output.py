"""Passes a JVM's output on to Python's own streams, and remembers the end of it."""

import codecs
import contextlib
import re
import sys
import threading
from typing import IO

_KEPT_CHARACTERS = 4000
_READY = re.compile(r"iv4xrl is serving .* at (tcp://\S+)\r?\n")


class Output:
    def __init__(self, stdout: IO[bytes], stderr: IO[bytes]) -> None:
        self.last = ""
        self.address: str | None = None
        self.started = threading.Event()
        """Set when the server has told its address, or has ended without."""
        self._lock = threading.Lock()
        self._pumps = [
            threading.Thread(target=self._pump, args=pair, name="iv4xrl-output", daemon=True)
            for pair in ((stdout, "stdout"), (stderr, "stderr"))
        ]
        for pump in self._pumps:
            pump.start()

    def _pump(self, pipe: IO[bytes], name: str) -> None:
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        with pipe:
            while name == "stdout" and self.address is None and (line := pipe.readline()):
                text = decoder.decode(line)
                if ready := _READY.search(text):
                    self.address, text = ready[1], text[: ready.start()]
                self._pass_on(text, name)
            if name == "stdout":
                self.started.set()
            while chunk := pipe.read(1 << 16):
                self._pass_on(decoder.decode(chunk), name)

    def _pass_on(self, text: str, name: str) -> None:
        with self._lock:
            self.last = (self.last + text)[-_KEPT_CHARACTERS:]
        # Looked up each time, as notebooks replace the streams. Java must not block if one fails.
        with contextlib.suppress(OSError, ValueError, AttributeError):
            stream = getattr(sys, name)
            stream.write(text)
            stream.flush()

    def finish(self) -> None:
        """Waits for the last of an ended JVM's output, but not for a child that holds the pipe."""
        for pump in self._pumps:
            if pump is not threading.current_thread():
                pump.join(0.2)
