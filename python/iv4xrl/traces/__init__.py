"""Records runs to files, and checks that they happen again. protocol/trace.md has the format."""

from iv4xrl.traces.file import Event, Header, Trace, TraceError
from iv4xrl.traces.recording import Recording, record
from iv4xrl.traces.replaying import Verdict, replay

__all__ = ["Event", "Header", "Recording", "Trace", "TraceError", "Verdict", "record", "replay"]
