"""Hypothesis strategies that spoil a good sample."""

from hypothesis import strategies as st

_NUMBERS = st.sampled_from([-1, 0, 1, 2, 255, 2**20, 10**8, 2**31, 2**63, 10**30, float("nan")])
_WORDS = st.sampled_from(
    ["", "array", "tuple", "step", "recv", "error", "Box", "O", "<f8", "uint8"]
)
_JUNK = st.recursive(
    _NUMBERS | _WORDS | st.none() | st.booleans() | st.binary(max_size=8),
    lambda parts: st.lists(parts, max_size=3) | st.dictionaries(_WORDS, parts, max_size=2),
    max_leaves=4,
)


@st.composite
def spliced(draw, data):
    """With a few stretches overwritten, inserted or removed, and perhaps cut short."""
    for _ in range(draw(st.integers(0, 3))):
        start = draw(st.sampled_from(range(len(data) + 1)))
        data = data[:start] + draw(st.binary(max_size=5)) + data[start + draw(st.integers(0, 5)) :]
    return data[: draw(st.none() | st.integers(0, len(data)))]


def grafted(value):
    """With one part of nested lists and dicts replaced by a value that does not belong there."""
    return st.builds(_replaced, st.just(value), st.sampled_from([*_paths(value)]), _NUMBERS | _JUNK)


def _paths(value):
    yield ()
    if isinstance(value, list | dict):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from ((key, *path) for path in _paths(value[key]))


def _replaced(value, path, junk):
    if not path:
        return junk
    copy = value.copy()
    copy[path[0]] = _replaced(value[path[0]], path[1:], junk)
    return copy
