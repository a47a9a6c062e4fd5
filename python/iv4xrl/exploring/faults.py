"""Reads stack traces: what went wrong, where, and whether the system or its wrapper did it."""

import collections
import fnmatch
import functools
import re
from collections.abc import Sequence

from iv4xrl.errors import BridgeTimeoutError, JavaError, ServerDiedError
from iv4xrl.exploring.results import Fault
from iv4xrl.interrupts import TERMINATING

BUNDLED = "eu.iv4xr.rl.environment."
_INVARIANT = "eu.iv4xr.rl.environment.testing.BrokenInvariantError: "
_HANG = "iv4xrl: a call hangs\n"
_PLATFORM = ("java.", "javax.", "jdk.", "sun.", "com.sun.", "0x")
_FRAME = re.compile(r"^\tat (?:\S*/)?([^\s(/]+)\.([^\s(.]+)\([^):]*(:\d+)?", re.MULTILINE)
_RECURRING = 10
_TERMINATED = {status for each in TERMINATING for status in (-each, 128 + each)}


class Triage:
    """The innermost frame of the system or of its wrapper decides. Other frames are passed over."""

    def __init__(self, patterns: Sequence[str], wrapper_classes: Sequence[str]) -> None:
        self._patterns = patterns or ["*"]
        self._wrappers = wrapper_classes
        self.of_trace = functools.lru_cache(1024)(self._of_trace)

    def of_error(self, error: Exception) -> Fault:
        """A JVM that was told to stop, as a scheduler tells a whole job, counts as Ctrl-C."""
        if isinstance(error, JavaError):
            return self.of_trace(error.java_trace)
        if isinstance(error, BridgeTimeoutError):
            return self._hang(error.java_stack)
        assert isinstance(error, ServerDiedError)
        if error.exit_status in _TERMINATED:
            raise KeyboardInterrupt
        if _HANG in error.last_output:
            return self._hang(error.last_output.rpartition(_HANG)[2])
        full = "OutOfMemoryError" in error.last_output
        how = "out of memory" if full else f"exit status {error.exit_status}"
        return Fault("crash", f"JVM crash ({how})", "", True, str(error))

    def _hang(self, stack: str) -> Fault:
        # Without the line, which changes from one look at a loop to the next.
        method, _, in_system = next(iter(self._frames(stack)), ("", "", True))
        return Fault("hang", "hang", method, in_system, stack)

    def _of_trace(self, trace: str) -> Fault:
        trace = trace.replace("\r\n", "\n")
        if trace.startswith(_INVARIANT):
            name = trace.removeprefix(_INVARIANT).partition("\n\tat ")[0]
            return Fault("invariant", name.rstrip("\n"), "", True, trace)
        causes = trace.split("\nCaused by: ")[::-1]
        name = re.split(r"[:\s]", causes[0], maxsplit=1)[0]
        frames = [frame for cause in causes for frame in self._frames(cause)]
        if name == "java.lang.StackOverflowError":
            # The stack can run out at any call of the cycle.
            counts = collections.Counter(frames)
            frames = sorted(frame for frame in counts if counts[frame] >= _RECURRING) or frames
        method, line, in_system = frames[0] if frames else ("", "", False)
        return Fault("exception", name, method + line, in_system, trace)

    def _frames(self, stack: str) -> list[tuple[str, str, bool]]:
        """The method, the line, and whether it is the system's."""
        frames = []
        for owner, method, line in _FRAME.findall(stack):
            wrapper = self._is_wrapper(owner)
            if wrapper or self._is_system(owner):
                frames.append((f"{owner}.{method}", line, not wrapper))
        return frames

    def _is_wrapper(self, owner: str) -> bool:
        return any(owner == name or owner.startswith(name + "$") for name in self._wrappers)

    def _is_system(self, owner: str) -> bool:
        own = owner.startswith("eu.iv4xr.rl.")
        return not owner.startswith(_PLATFORM) and any(
            fnmatch.fnmatchcase(owner, pattern) or fnmatch.fnmatchcase(owner, pattern + "$*")
            for pattern in self._patterns
            if not own or pattern.startswith(BUNDLED)
        )
