"""Passes a JVM's output and logs on to Python's own or to a file, and remembers the end of it."""

import codecs
import contextlib
import logging
import re
import sys
import threading
import time
from collections.abc import Mapping
from typing import IO

from iv4xrl.jvm.logs import Log

_KEPT_CHARACTERS = 4000
_READY = re.compile(r"iv4xrl is serving .* at (tcp://\S+)\r?\n")
_MARK = "\x1eiv4xrl-log "
_RECORD = re.compile(_MARK + r"(\d+)\t([^\t\n]*)\t(.*)\n")
_REFUSAL = re.compile("\x1eiv4xrl-refusal (.*)\n")
_LONGEST_RECORD = 1 << 20
_SMALLEST_PIPE = 4096
_GATHER_SECONDS = 0.002


class Output:
    def __init__(self, pipes: Mapping[str, IO[bytes]], log: Log | None) -> None:
        """Without a `log`, each pipe goes to the stream in `sys` that its key names."""
        self.last = ""
        self.address: str | None = None
        self.refusal: str | None = None
        """Why the server would not start. It is kept for an error, and not passed on."""
        self.started = threading.Event()
        """Set when the server has told its address on stdout, or has ended without."""
        self._log = log
        self._lock = threading.Lock()
        self._pumps = [
            threading.Thread(target=self._pump, args=pair, name="iv4xrl-output", daemon=True)
            for pair in pipes.items()
        ]
        for pump in self._pumps:
            pump.start()

    def _pump(self, name: str, pipe: IO[bytes]) -> None:
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        held = ""
        with pipe:
            while chunk := pipe.read(1 << 16):
                text = held + decoder.decode(chunk)
                if name == "stdout" and self.address is None:
                    text, held = self._take_address(text)
                else:
                    text, held = _split_unfinished(text)
                self._pass_on(text, name)
                if len(chunk) < _SMALLEST_PIPE:
                    # Lines gather meanwhile. Waking for each would keep taking Python's lock.
                    time.sleep(_GATHER_SECONDS)
        self._pass_on(held, name)
        if name == "stdout":
            self.started.set()

    def _take_address(self, text: str) -> tuple[str, str]:
        """Returns the text to pass on, and an unfinished line, which may yet tell the address."""
        if ready := _READY.search(text):
            self.address = ready[1]
            self.started.set()
            return text[: ready.start()] + text[ready.end() :], ""
        end = max(text.rfind("\n") + 1, len(text) - _LONGEST_RECORD)
        return text[:end], text[end:]

    def _pass_on(self, text: str, name: str) -> None:
        plain = text
        if _MARK[0] in text:
            if refusal := _REFUSAL.search(text):
                self.refusal, text = refusal[1].replace("\x1f", "\n"), _REFUSAL.sub("", text)
            plain = _RECORD.sub(r"\3\n", text).replace("\x1f", "\n")
            text = _RECORD.sub(_log, text)
        with self._lock:
            self.last = (self.last + plain[-_KEPT_CHARACTERS:])[-_KEPT_CHARACTERS:]
        if not text:
            return
        if self._log:
            self._log.write(text)
            return
        # Looked up each time, as notebooks replace the streams. Java must not block if one fails.
        with contextlib.suppress(OSError, ValueError, AttributeError):
            stream = getattr(sys, name)
            encoding = getattr(stream, "encoding", None) or "utf-8"
            stream.write(text.encode(encoding, "backslashreplace").decode(encoding))
            stream.flush()

    def finish(self) -> None:
        """Waits for the last of an ended JVM's output, but not for a child that holds the pipe."""
        for pump in self._pumps:
            if pump is not threading.current_thread():
                pump.join(0.2)


def _split_unfinished(text: str) -> tuple[str, str]:
    """Holds back a log record whose end has not come yet."""
    start = text.find(_MARK[0], text.rfind("\n") + 1)
    if start < 0 or len(text) - start > _LONGEST_RECORD:
        return text, ""
    return text[:start], text[start:]


def _log(record: re.Match[str]) -> str:
    logger = logging.getLogger(f"iv4xrl.java.{record[2]}".rstrip("."))
    logger.log(int(record[1]), "%s", record[3].replace("\x1f", "\n").rstrip())
    return ""
