"""The trace reader and the policy server as functions of any bytes, and good samples for each.

Each function raises only if the decoder misbehaves. test_damaged_input.py and fuzz_inputs.py
feed them.
"""

import contextlib
import hashlib
import struct
import warnings
import zlib
from pathlib import Path

import numpy as np

from iv4xrl.policies.answers import ACT, OPEN_POLICY, Answers
from iv4xrl.traces import Trace, TraceError
from iv4xrl.wire import messages, plain, spaces
from iv4xrl.wire.layout import Layout
from iv4xrl.wire.messages import HEADER
from iv4xrl.wire.writers import single_writer

SAMPLES = Path(__file__).parents[2] / "protocol" / "traces"
TRACES = {path.stem: path.read_bytes() for path in sorted(SAMPLES.glob("*.trace"))}
_OPENING, _FRAME = TRACES["single"][:12], struct.Struct("<II")


def bodies_of(trace):
    at, bodies = len(_OPENING), []
    while at < len(trace):
        start = at + _FRAME.size
        at = start + _FRAME.unpack_from(trace, at)[0]
        bodies.append(trace[start:at])
    return bodies


def trace_of(bodies):
    """With right checksums, behind which the rest of the reader lies."""
    return _OPENING + b"".join(_FRAME.pack(len(body), zlib.crc32(body)) + body for body in bodies)


def read_trace(path, data):
    """The events before the end, or before the reader's complaint."""
    path.write_bytes(data)
    events = []
    with contextlib.suppress(TraceError):
        events.extend(Trace(path))
    return events


MAX_MESSAGE_BYTES = 1 << 16
_BOX = ["Box", "float32", [2], *(np.float32(bound).tobytes() for bound in (-1, 1))]
_THREE = ["Discrete", 3, -1]
_DIALS = ["MultiDiscrete", [2], np.int32([3, 4]).tobytes(), np.int32([1, -1]).tobytes()]
SPACES = [
    _THREE,
    ["Dict", {"z": ["Tuple", [["MultiBinary", [3]], _BOX]], "é": _DIALS}],
    ["Tuple", [["Text", 0, 20, None], ["OneOf", [_THREE, ["Text", 1, 3, "ab"]]]]],
    ["Tuple", [["Sequence", _BOX, False], ["Sequence", _DIALS, True], ["Graph", _BOX, _THREE]]],
]


def request(kind, columns, tail):
    return HEADER.pack(7, messages.PROTOCOL_VERSION, kind, len(tail)) + columns + tail


def _conversation(description):
    """The kind, the columns and the tail of an opening, and of a call after it."""
    opening = [description, description]
    space = spaces.build(description)
    space.seed(0)
    layout = Layout.of_observations(space, 1)
    frame = memoryview(bytearray(layout.end))
    written = single_writer(layout, frame)(space.sample())
    info = {"spaces": hashlib.sha256(plain.pack(opening)).hexdigest()}
    tail = [None, plain.unpack(written)[1] if written else [], info, None]
    return (OPEN_POLICY, b"", opening), (ACT, bytes(frame[HEADER.size :]), tail)


CONVERSATIONS = [_conversation(each) for each in SPACES]
REQUESTS = [
    [request(kind, columns, plain.pack(tail)) for kind, columns, tail in each]
    for each in CONVERSATIONS
]


def echoing_server():
    answers = Answers(lambda observation, mask=None: observation, (None, None), MAX_MESSAGE_BYTES)
    for opening, _ in REQUESTS:
        answers.to(opening)
    return answers


def ask_server(answers, message):
    """The code of the reply, which is well formed, and explains itself if it is an error."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        reply = answers.to(message)
    number, _, code, tail_length = HEADER.unpack_from(reply)
    assert number == (HEADER.unpack_from(message)[0] if len(message) >= HEADER.size else 0)
    if code == messages.ERROR:
        error = plain.unpack(reply[HEADER.size :])
        assert tail_length == len(reply) - HEADER.size
        assert error["kind"] in ("unopened", "refused", "invalid_action")
        assert error["message"]
        assert "MemoryError" not in error["message"]
    return code
