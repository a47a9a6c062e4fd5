"""Reads transitions out of a reply, as fresh arrays: the next reply overwrites the frame."""

import struct
import weakref
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from gymnasium import spaces

from iv4xrl.errors import BridgeError
from iv4xrl.wire import infos
from iv4xrl.wire.layout import Branch, Column, Layout, Node, Slot
from iv4xrl.wire.masks import KEY, MaskColumns
from iv4xrl.wire.messages import HEADER
from iv4xrl.wire.packed import packed

_MALFORMED = (TypeError, ValueError, LookupError, AttributeError, ArithmeticError)

Transition = tuple[Any, float, bool, bool, dict[str, Any]]
Read = Callable[[], Any]
Part = tuple[Any, np.ndarray, np.ndarray, np.ndarray, infos.Infos]
"""One server's observations, rewards, terminated, truncated and infos."""


def _compile(node: Node, column: Callable[[Column], Read], slot: Callable[[Slot], Read]) -> Read:
    if not isinstance(node, Branch):
        return column(node) if isinstance(node, Column) else slot(node)
    readers = [(key, _compile(part, column, slot)) for key, part in node.parts.items()]

    def read_dict() -> dict[Any, Any]:
        # Before Python 3.12 a comprehension is a call of its own.
        value = {}
        for key, read in readers:
            value[key] = read()
        return value

    if isinstance(node.space, spaces.Dict):
        return read_dict
    return lambda: tuple(read_dict().values())


def _malformed(error: Exception) -> BridgeError:
    return BridgeError(f"the server sent a malformed transition: {error!r}")


def single_reader(
    layout: Layout, frame: memoryview, masks: MaskColumns | None = None
) -> Callable[[Any], Transition]:
    """For one environment: from the reply's tail to what `step` returns."""
    values: list[Any] = []

    def slot(node: Slot) -> Read:
        return lambda: node.form.unpack(values[node.index])

    def column(node: Column) -> Read:
        view = node.view(frame)
        if isinstance(node.space, spaces.Discrete):
            return partial(view.__getitem__, 0)
        return view[0, ...].copy

    observation = _compile(layout.root, column, slot)
    signals = struct.Struct("<d??").unpack_from
    start = HEADER.size

    def read(tail: Any) -> Transition:
        nonlocal values
        reward, terminated, truncated = signals(frame, start)
        try:
            if tail is None:
                values, info = [], {}
            else:
                _, values, info, _ = tail
                if type(info) is not dict:
                    raise TypeError("info is not a map")
            return observation(), reward, terminated, truncated, info
        except _MALFORMED as error:
            raise _malformed(error) from error

    if masks is None:
        return read
    masked, copy_mask = masks.masked, masks.flags[0].copy

    def read_with_mask(tail: Any) -> Transition:
        transition = read(tail)
        if masked[0]:
            transition[4][KEY] = copy_mask()
        masks.current = True
        return transition

    return read_with_mask


class BatchReader:
    """For a vector environment."""

    def __init__(
        self,
        layout: Layout,
        frame: memoryview,
        masks: MaskColumns | None = None,
        *,
        copy: bool = True,
    ) -> None:
        self._masks = masks
        size = layout.rows
        self._rewards = np.ndarray(size, "<f8", frame, HEADER.size)
        self._terminated = np.ndarray(size, bool, frame, HEADER.size + 8 * size)
        self._truncated = np.ndarray(size, bool, frame, HEADER.size + 9 * size)
        self._final = packed(layout.space)
        self._values: list[Any] = []
        self.rows = np.arange(0)
        """The instances that the latest reply named."""

        # A cycle through the closures would keep a closed lane mapped until a collection.
        reader = weakref.proxy(self)

        def slot(node: Slot) -> Read:
            return lambda: tuple(map(node.form.unpack, reader._values[node.index :: layout.slots]))

        def some_rows(node: Column) -> Read:
            view = node.view(frame)
            return lambda: view.take(reader.rows, 0)

        def all_rows(node: Column) -> Read:
            return node.view(frame).copy if copy else node.view(frame.toreadonly()).view

        self._read_all = _compile(layout.root, all_rows, slot)
        self._read_rows = _compile(layout.root, some_rows, slot)

    def read(self, tail: Any) -> Part:
        try:
            return self._read(tail)
        except _MALFORMED as error:
            raise _malformed(error) from error

    def _read(self, tail: Any) -> Part:
        info = infos.NONE
        if tail is not None:
            named, self._values, columns, endings = tail
            if named is not None:
                self.rows = rows = np.frombuffer(named, "<i4").astype(np.int64)
                if len(rows) > len(self._rewards):
                    raise ValueError(f"it names {len(rows)} of {len(self._rewards)} instances")
                info = infos.read(len(rows), columns, endings, self._final)
                signals = self._rewards[rows], self._terminated[rows], self._truncated[rows]
                return self._read_rows(), *signals, self._with_masks(info, rows)
            info = infos.read(len(self._rewards), columns, endings, self._final)
        return (
            self._read_all(),
            self._rewards.copy(),
            self._terminated.copy(),
            self._truncated.copy(),
            info if self._masks is None else self._with_masks(info, None),
        )

    def _with_masks(self, info: infos.Infos, rows: np.ndarray | None) -> infos.Infos:
        column = self._masks.of_rows(rows) if self._masks else None
        return info if column is None else infos.Infos({**info.columns, KEY: column}, info.endings)
