"""Writes actions into a request. Each writer is built once, from a closure for each part."""

import weakref
from collections.abc import Callable
from itertools import chain
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import InvalidAction

from iv4xrl.wire import plain
from iv4xrl.wire.actions import at_key, items_of, parts_of, to_array
from iv4xrl.wire.layout import Branch, Column, Layout, Node, Slot

Write = Callable[[Any], bytes | None]
"""Writes a value's columns, and returns the request's tail if it needs one."""


def _compile(node: Node, column: Callable[[Column], Write], slot: Callable[[Slot], Write]) -> Write:
    if isinstance(node, Branch):
        writers = {key: _compile(part, column, slot) for key, part in node.parts.items()}
        return _branch(node.space, writers)
    return column(node) if isinstance(node, Column) else slot(node)


def _branch(space: spaces.Dict | spaces.Tuple, writers: dict[Any, Write]) -> Write:
    usual: Any = dict if isinstance(space, spaces.Dict) else tuple
    keys, items, size = writers.keys(), list(writers.items()), len(writers)

    def write(value: Any) -> None:
        if type(value) is not usual or len(value) != size:
            value = dict(zip(keys, parts_of(value, space), strict=True))
        try:
            for key, write_part in items:
                write_part(value[key])
        except InvalidAction as error:
            raise at_key(key, error) from None
        except KeyError:
            parts_of(value, space)  # Names the wrong keys.
            raise

    return write


def _tail(rows: bytes | None, values: list[Any]) -> bytes:
    try:
        return plain.pack([rows, values])
    except UnicodeEncodeError as error:
        raise InvalidAction(f"its text is not valid Unicode: {error}") from None


def single_writer(layout: Layout, frame: memoryview) -> Write:
    """For one environment, whose action has no batch dimension."""
    values: list[Any] = [None] * layout.slots

    def column(node: Column) -> Write:
        space, row = node.space, node.view(frame)[0, ...]
        shape, dtype = row.shape, row.dtype

        def write_array(value: Any) -> None:
            if type(value) is not np.ndarray or value.dtype is not dtype or value.shape != shape:
                value = to_array(value, space, shape)
            row[...] = value

        if not isinstance(space, spaces.Discrete):
            return write_array
        cell = frame[node.offset : node.offset + 8].cast("q")

        def write_integer(value: Any) -> None:
            try:
                cell[0] = value
            except (TypeError, ValueError):
                write_array(value)

        return write_integer

    def slot(node: Slot) -> Write:
        def write_packed(value: Any) -> None:
            values[node.index] = node.form.pack(value)

        return write_packed

    write_parts = _compile(layout.root, column, slot)

    def write_with_tail(value: Any) -> bytes:
        write_parts(value)
        return _tail(None, values)

    return write_with_tail if layout.slots else write_parts


class BatchWriter:
    """For a vector environment, whose actions come as one batch."""

    def __init__(self, layout: Layout, frame: memoryview) -> None:
        self._frame = frame
        self._values: list[list[Any]] = [[] for _ in range(layout.slots)]
        self._count = layout.rows
        self._source: np.ndarray | slice | None = None
        self.rows: Any = None
        """The rows of the latest write, or None for all."""
        self._write_parts = _compile(layout.root, self._column, self._slot)

    def write(
        self,
        actions: Any,
        count: int,
        source: np.ndarray | slice | None = None,
        rows: np.ndarray | None = None,
    ) -> bytes | None:
        """Writes the `source` part of `count` actions to `rows`. None means all, for both."""
        self._count, self._source, self.rows = count, source, rows
        self._write_parts(actions)
        if rows is None and not self._values:
            return None
        by_instance = (
            [*chain.from_iterable(zip(*self._values, strict=True))] if self._values else []
        )
        return _tail(None if rows is None else rows.astype("<i4").tobytes(), by_instance)

    def _column(self, node: Column) -> Write:
        space, view, shape = node.space, node.view(self._frame), node.shape[1:]
        # A cycle through the closure would keep a closed lane mapped until a collection.
        writer = weakref.proxy(self)

        def write(value: Any) -> None:
            array = to_array(value, space, (writer._count, *shape))
            source, rows = writer._source, writer.rows
            view[... if rows is None else rows] = array if source is None else array[source]

        return write

    def _slot(self, node: Slot) -> Write:
        writer = weakref.proxy(self)

        def write(value: Any) -> None:
            items = items_of(value, writer._count)
            if writer._source is not None:
                items = [items[index] for index in np.arange(writer._count)[writer._source]]
            writer._values[node.index] = [node.form.pack(item) for item in items]

        return write
