"""The form of a space's values as msgpack values, for sizes that vary."""

import operator
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import InvalidAction
from gymnasium.vector.utils import batch_space, concatenate, create_empty_array, iterate

from iv4xrl.wire.actions import at_key, items_of, parts_of, to_array
from iv4xrl.wire.spaces import LEAVES

_MOST_EMPTY_ITEMS = 1 << 16
_INDICES = spaces.MultiDiscrete([1], dtype=np.int32)


class Packed:
    """Converts between the values of one space and what msgpack carries."""

    def __init__(self, space: Any) -> None:
        self.space = space

    def pack(self, value: Any) -> Any:
        raise NotImplementedError

    def unpack(self, data: Any) -> Any:
        raise NotImplementedError

    def pack_all(self, values: Any, stacked: bool) -> Any:
        if stacked:
            try:
                values = list(iterate(batch_space(self.space, 1), values))
            except (TypeError, ValueError, KeyError, IndexError) as error:
                raise InvalidAction(f"it is not a batch of {self.space}: {error}") from None
        return [self.pack(value) for value in items_of(values)]

    def unpack_all(self, data: Any, stacked: bool) -> Any:
        values = tuple(map(self.unpack, data))
        if not stacked:
            return values
        batch = create_empty_array(self.space, len(values))
        return concatenate(self.space, values, batch) if values else batch


def packed(space: spaces.Space[Any]) -> Packed:
    for kind, form in _FORMS:
        if isinstance(space, kind):
            return form(space)
    raise ValueError(f"unknown space {space}")


class _Leaf(Packed):
    def __init__(self, space: Any) -> None:
        super().__init__(space)
        self._shape: tuple[int, ...] = space.shape
        self._dtype = space.dtype
        self._scalar = isinstance(space, spaces.Discrete)

    def pack(self, value: Any) -> bytes:
        return to_array(value, self.space, self._shape).tobytes()

    def unpack(self, data: bytes) -> Any:
        array = np.frombuffer(data, self._dtype).reshape(self._shape)
        return array[()] if self._scalar else array.copy()

    def pack_all(self, values: Any, stacked: bool) -> list[Any]:
        if not isinstance(values, np.ndarray) or not values.ndim:
            values = items_of(values)
            return [len(values), b"".join(map(self.pack, values))]
        return [len(values), to_array(values, self.space, (len(values), *self._shape)).tobytes()]

    def unpack_all(self, data: Any, stacked: bool) -> Any:
        count, raw = data
        if not 0 <= count <= max(len(raw), _MOST_EMPTY_ITEMS):
            raise ValueError(f"{len(raw)} bytes cannot hold {count} items")
        batch = np.frombuffer(raw, self._dtype).reshape(count, *self._shape).copy()
        if stacked:
            return batch
        if self._shape or self._scalar:
            return tuple(batch)
        return tuple(batch[index, ...] for index in range(count))


class _Text(Packed):
    def pack(self, value: Any) -> str:
        if not isinstance(value, str):
            raise InvalidAction(f"it must be text, not {value!r:.80}")
        return value

    def unpack(self, data: Any) -> str:
        if type(data) is not str:
            raise ValueError(f"{data!r:.80} is not text")
        return data


class _Product(Packed):
    def __init__(self, space: spaces.Dict | spaces.Tuple) -> None:
        super().__init__(space)
        self._parts = {key: packed(part) for key, part in children(space).items()}

    def pack(self, value: Any) -> list[Any]:
        data = []
        for (key, part), item in zip(self._parts.items(), parts_of(value, self.space), strict=True):
            try:
                data.append(part.pack(item))
            except InvalidAction as error:
                raise at_key(key, error) from None
        return data

    def unpack(self, data: Any) -> Any:
        pairs = zip(self._parts.items(), data, strict=True)
        values = {key: part.unpack(item) for (key, part), item in pairs}
        return values if isinstance(self.space, spaces.Dict) else tuple(values.values())


class _Sequence(Packed):
    def __init__(self, space: spaces.Sequence) -> None:
        super().__init__(space)
        self._element = packed(space.feature_space)

    def pack(self, value: Any) -> Any:
        return self._element.pack_all(value, self.space.stack)

    def unpack(self, data: Any) -> Any:
        return self._element.unpack_all(data, self.space.stack)


class _OneOf(Packed):
    def __init__(self, space: Any) -> None:
        super().__init__(space)
        self._options = [packed(option) for option in space.spaces]

    def pack(self, value: Any) -> list[Any]:
        index, item = items_of(value, 2)
        if not isinstance(index, int | np.integer) or not 0 <= index < len(self._options):
            raise InvalidAction(f"there is no option {index!r} among {len(self._options)}")
        return [operator.index(index), self._options[index].pack(item)]

    def unpack(self, data: Any) -> tuple[np.int64, Any]:
        index, item = data
        return np.int64(index), self._options[index].unpack(item)


class _Graph(Packed):
    def __init__(self, space: spaces.Graph) -> None:
        super().__init__(space)
        self._nodes = packed(space.node_space)
        self._edges = None if space.edge_space is None else packed(space.edge_space)

    def pack(self, value: Any) -> list[Any]:
        nodes, edges, links = items_of(value, 3)
        data = [self._nodes.pack_all(nodes, stacked=True), None, None]
        if edges is None and links is None:
            return data
        if self._edges is None or edges is None or links is None:
            raise InvalidAction("the graph has edges or links that its space does not allow")
        data[1] = self._edges.pack_all(edges, stacked=True)
        count = len(links) if np.ndim(links) else 0
        data[2] = to_array(links, _INDICES, (count, 2)).tobytes()
        return data

    def unpack(self, data: Any) -> spaces.GraphInstance:
        nodes, edges, links = data
        if edges is not None and self._edges is not None:
            edges = self._edges.unpack_all(edges, stacked=True)
            links = np.frombuffer(links, "<i4").reshape(-1, 2).copy()
        return spaces.GraphInstance(self._nodes.unpack_all(nodes, stacked=True), edges, links)


def children(space: spaces.Dict | spaces.Tuple) -> dict[Any, spaces.Space[Any]]:
    """The parts of a dict by key, or of a tuple by position."""
    return dict(space.spaces if isinstance(space, spaces.Dict) else enumerate(space.spaces))


_FORMS: list[tuple[Any, type[Packed]]] = [
    (LEAVES, _Leaf),
    (spaces.Text, _Text),
    ((spaces.Dict, spaces.Tuple), _Product),
    (spaces.Sequence, _Sequence),
    (spaces.OneOf, _OneOf),
    (spaces.Graph, _Graph),
]
