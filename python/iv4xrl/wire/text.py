"""Text spaces that work with Gymnasium's flattening and with `AsyncVectorEnv`."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import read_from_shared_memory

_LONGEST_SAMPLE = 256
_PRINTABLE = "".join(map(chr, range(32, 127)))
_PADDING = len(_PRINTABLE)
"""As Gymnasium flattens text: printable characters count from 0, and this fills what is left."""
_FIRST_OTHER = _PADDING + 1
"""Any other character is flattened to this plus its code point."""


class Text(spaces.Text):
    """Gymnasium's, but for how `AsyncVectorEnv` reads it."""


class UnicodeText(Text):
    """Text of any characters. Samples are printable ASCII: Gymnasium lists a whole charset."""

    def __init__(self, max_length: int, min_length: int) -> None:
        super().__init__(max_length, min_length=min_length, charset=_PRINTABLE)

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        if mask is None and probability is None:
            # Up to the maximum, a length is often many thousands, and takes milliseconds.
            longest = min(self.max_length, self.min_length + _LONGEST_SAMPLE)
            mask = (int(self.np_random.integers(self.min_length, longest + 1)), None)
        return super().sample(mask, probability)

    def contains(self, x: Any) -> bool:
        return isinstance(x, str) and self.min_length <= len(x) <= self.max_length

    def character_index(self, char: str) -> np.int32:
        index = _PRINTABLE.find(char)
        return np.int32(index if index >= 0 else _FIRST_OTHER + ord(char))

    def __repr__(self) -> str:
        return f"Text({self.min_length}, {self.max_length}, any Unicode)"


@spaces.flatten_space.register(UnicodeText)
def _flatten_space(space: UnicodeText) -> spaces.Box:
    return spaces.Box(0, _FIRST_OTHER + sys.maxunicode, (space.max_length,), np.int32)


@spaces.unflatten.register(UnicodeText)
def _unflatten(space: UnicodeText, x: Any) -> str:  # type: ignore[misc, unused-ignore]
    # Beside real numbers in a flattened Dict, the codes are floats.
    codes = np.asarray(x, np.int32)
    return "".join(
        _PRINTABLE[code] if code < _PADDING else chr(code - _FIRST_OTHER)
        for code in codes[codes != _PADDING].tolist()
    )


class _SharedTexts(Sequence[str]):
    """The workers' latest texts, which a copy turns into a tuple.

    `AsyncVectorEnv` reads its shared memory once, before any reset, and returns copies of that
    ever after. Gymnasium's own tuple of strings therefore never changes.
    """

    def __init__(self, space: Text, rows: np.ndarray) -> None:
        self._space, self._rows = space, rows

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return tuple(self)[index]
        return spaces.unflatten(self._space, self._rows[index])

    def __deepcopy__(self, memo: object) -> tuple[str, ...]:
        return tuple(self)


@read_from_shared_memory.register(Text)
def _read_shared(space: Text, shared_memory: Any, n: int = 1) -> Any:
    codes = np.frombuffer(shared_memory.get_obj(), np.int32)
    return _SharedTexts(space, codes.reshape(n, space.max_length))
