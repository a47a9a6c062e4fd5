"""Exact equality of nested values: type, dtype, shape, bits and the order of keys."""

import numpy as np


def assert_same(left, right, *, key_order=True, path="value"):
    assert type(left) is type(right), f"{path}: {type(left)} against {type(right)}"
    if isinstance(left, dict):
        assert list(left) == list(right) if key_order else left.keys() == right.keys(), path
        for key in left:
            assert_same(left[key], right[key], key_order=key_order, path=f"{path}[{key!r}]")
    elif isinstance(left, tuple | list) or (isinstance(left, np.ndarray) and left.dtype == object):
        assert len(left) == len(right), path
        for index, pair in enumerate(zip(left, right, strict=True)):
            assert_same(*pair, key_order=key_order, path=f"{path}[{index}]")
    elif isinstance(left, np.ndarray):
        assert (left.dtype, left.shape) == (right.dtype, right.shape), path
        assert left.tobytes() == right.tobytes(), f"{path}: {left} against {right}"
    else:
        assert left == right, path
