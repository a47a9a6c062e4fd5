"""The header of every message, and the codes that it carries."""

import struct
from typing import Final

PROTOCOL_VERSION: Final = 2

HEADER: Final = struct.Struct("<4I")
"""Number, version, code and tail length."""

MAX_FRAME_BYTES: Final = 16 << 10
"""The largest ZeroMQ frame that a server takes."""

NUMBER_MASK: Final = (1 << 30) - 1

# Plain integers: looking up an enum member would be a twentieth of a step.
LIST: Final = 1
OPEN: Final = 2
OFFER_LANE: Final = 3
ATTACH_LANE: Final = 4
CLOSE: Final = 5
STACK: Final = 6
RESET: Final = 7
STEP: Final = 8
CHECK: Final = 9
SEND: Final = 10
RECV: Final = 11
AUTORESET: Final = 12
RENDER: Final = 13
STATE: Final = 14
MASKS: Final = 15
CALL: Final = 16
SNAPSHOT: Final = 17
RESTORE: Final = 18
READY: Final = 19
END: Final = 20
PART: Final = 21

WITH_ACTIONS: Final = frozenset({STEP, CHECK, SEND})

TRANSITION: Final = 0
VALUE: Final = 1
ERROR: Final = 2
