"""The same shapes over ZeroMQ, as between hosts. JPype cannot do that; it is here for scale."""

from collections.abc import Iterator
from functools import partial

from benchmarks.groups.single import USUAL
from benchmarks.measure import OURS, Case
from benchmarks.shapes import SHAPES, ours, usual


def cases() -> Iterator[Case]:
    for label, shape in SHAPES.items():
        remote = partial(ours, shape.name, transport="zmq")
        yield Case(label, {OURS: remote, USUAL: partial(usual, label)})
