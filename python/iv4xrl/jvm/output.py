"""Passes a JVM's output and logs on to Python's own, and remembers the end of it."""

import codecs
import contextlib
import logging
import re
import sys
import threading
from typing import IO

_KEPT_CHARACTERS = 4000
_READY = re.compile(r"iv4xrl is serving .* at (tcp://\S+)\r?\n")
_MARK = "\x1eiv4xrl-log "
_RECORD = re.compile(_MARK + r"(\d+)\t([^\t\n]*)\t(.*)\n")
_REFUSAL = re.compile("\x1eiv4xrl-refusal (.*)\n")
_LONGEST_RECORD = 1 << 20


class Output:
    def __init__(self, stdout: IO[bytes], stderr: IO[bytes]) -> None:
        self.last = ""
        self.address: str | None = None
        self.refusal: str | None = None
        """Why the server would not start. It is kept for an error, and not passed on."""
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
            held = ""
            while chunk := pipe.read(1 << 16):
                text, held = _split_unfinished(held + decoder.decode(chunk))
                self._pass_on(text, name)
            self._pass_on(held, name)

    def _pass_on(self, text: str, name: str) -> None:
        if refusal := _REFUSAL.search(text):
            self.refusal, text = refusal[1].replace("\x1f", "\n"), _REFUSAL.sub("", text)
        with self._lock:
            plain = _RECORD.sub(r"\3\n", text).replace("\x1f", "\n")
            self.last = (self.last + plain)[-_KEPT_CHARACTERS:]
        text = _RECORD.sub(_log, text)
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
