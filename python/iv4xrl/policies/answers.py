"""The policy protocol's requests and replies, as protocol/policy.md specifies."""

import hashlib
import logging
import traceback
from collections.abc import Callable
from typing import Any

from gymnasium import Space
from gymnasium.error import InvalidAction

from iv4xrl.errors import BridgeError
from iv4xrl.wire import messages, plain, spaces
from iv4xrl.wire.layout import Layout
from iv4xrl.wire.messages import HEADER
from iv4xrl.wire.readers import single_reader
from iv4xrl.wire.writers import single_writer

OPEN_POLICY = 64
ACT = 65

_MOST_CODECS = 16
"""Clients with equal spaces share one, and a client whose own was dropped opens it again."""
_ALLOWANCE = 1 << 20
"""For the objects of a space, which count towards its weight but never cross the wire."""

_log = logging.getLogger(__name__)


class _ReplyError(Exception):
    """Its arguments are the kind and the message of an error reply."""


class _Codec:
    """The bridge's encoding with its roles swapped: it reads observations and writes actions."""

    def __init__(self, observation_space: Space[Any], action_space: Space[Any], limit: int) -> None:
        observations = Layout.of_observations(observation_space, 1)
        actions = Layout.of_actions(action_space, 1)
        if (size := max(observations.end, actions.end)) > limit:
            raise _too_large(size, limit)
        self.request = memoryview(bytearray(observations.end))
        self.reply = memoryview(bytearray(actions.end))
        self.read = single_reader(observations, self.request)
        self.write = single_writer(actions, self.reply)


class Answers:
    def __init__(
        self,
        policy: Callable[..., Any],
        expected: tuple[Space[Any] | None, Space[Any] | None],
        max_message_bytes: int,
    ) -> None:
        self._policy, self._expected, self._limit = policy, expected, max_message_bytes
        self._codecs: dict[str, _Codec] = {}

    def to(self, message: bytes) -> bytes:
        """The reply to any bytes at all."""
        number = 0
        try:
            number, version, kind, tail_length = HEADER.unpack_from(message)
            if version != messages.PROTOCOL_VERSION:
                raise BridgeError(
                    f"the server speaks protocol version {messages.PROTOCOL_VERSION} and the "
                    f"client version {version}; use the same release of iv4xrl on both sides"
                )
            if len(message) > self._limit:
                raise _too_large(len(message), self._limit)
            split = max(HEADER.size, len(message) - tail_length)
            return self._answer(number, kind, message[:split], message[split:])
        except _ReplyError as error:
            kind, text = error.args
        except BridgeError as error:
            kind, text = "refused", str(error)
        except Exception as error:
            kind, text = "refused", f"malformed request: {error!r:.200}"
        text = text.encode(errors="backslashreplace").decode()
        return _message(number, messages.ERROR, b"", plain.pack({"kind": kind, "message": text}))

    def _answer(self, number: int, kind: int, frame: bytes, tail: bytes) -> bytes:
        if kind == ACT:
            return _message(number, messages.TRANSITION, *self._act(frame, plain.unpack(tail)))
        if kind == OPEN_POLICY:
            return _message(number, messages.VALUE, b"", plain.pack(self._open(tail)))
        raise BridgeError("this server offers a policy to Java's RemotePolicy, not environments")

    def _open(self, tail: bytes) -> tuple[str, int]:
        name = hashlib.sha256(tail).hexdigest()
        if name not in self._codecs:
            observation_space, action_space = map(self._build, plain.unpack(tail))
            _require_equal("observation", self._expected[0], observation_space)
            _require_equal("action", self._expected[1], action_space)
            self._codecs[name] = _Codec(observation_space, action_space, self._limit)
            if len(self._codecs) > _MOST_CODECS:
                del self._codecs[next(iter(self._codecs))]
        return name, self._limit

    def _build(self, description: Any) -> Space[Any]:
        """A space's bounds take several times a value's memory, so its size is judged first."""
        if (size := spaces.weigh(description, 0)) > 2 * self._limit + _ALLOWANCE:
            raise _too_large(size, self._limit)
        return spaces.build(description)

    def _act(self, frame: bytes, tail: Any) -> tuple[memoryview, bytes]:
        codec = self._codecs.get(tail[2]["spaces"])
        if codec is None:
            raise _ReplyError("unopened", "the server no longer knows these spaces")
        codec.request[:] = frame
        observation, *_, info = codec.read(tail)
        keywords = {"mask": info["mask"]} if "mask" in info else {}
        try:
            action = self._policy(observation, **keywords)
        except Exception:
            _log.exception("the policy raised an exception, which goes to its caller in Java")
            raise _ReplyError("python", f"the policy raised {traceback.format_exc()}") from None
        try:
            return codec.reply[HEADER.size :], codec.write(action) or b""
        except InvalidAction as error:
            text = f"the policy's action is outside its space: {error}"
            raise _ReplyError("invalid_action", text) from None


def _too_large(size: int, limit: int) -> BridgeError:
    return BridgeError(
        f"a value of these spaces takes {size} bytes, over the limit of {limit} (max_message_bytes)"
    )


def _require_equal(role: str, expected: Space[Any] | None, found: Space[Any]) -> None:
    if expected is not None and expected != found:
        raise BridgeError(f"the policy's {role} space is {expected}, but Java's is {found}")


def _message(number: int, status: int, columns: bytes | memoryview, tail: bytes) -> bytes:
    header = HEADER.pack(number, messages.PROTOCOL_VERSION, status, len(tail))
    return b"".join((header, columns, tail))
