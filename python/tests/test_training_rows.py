"""Observations into the network's rows, and its outputs into actions."""

import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.vector.utils import batch_space, concatenate, create_empty_array, iterate
from hypothesis import given, settings
from hypothesis import strategies as st

from iv4xrl import BridgeError
from iv4xrl.training.actions import ActionRows
from iv4xrl.training.observations import ObservationRows

shapes = st.sampled_from([(), (1,), (3,), (2, 3)])
starts, counts = st.integers(-9, 9), st.integers(1, 5)
boxes = st.builds(
    lambda low, width, shape, dtype: spaces.Box(low, low + width, shape, dtype),
    starts,
    counts,
    shapes,
    st.sampled_from([np.float32, np.float64, np.int16]),
)
choices = st.one_of(
    st.builds(spaces.Discrete, counts, start=starts),
    shapes.filter(len).map(spaces.MultiBinary),
    st.builds(
        lambda shape, n, start: spaces.MultiDiscrete(
            np.full(shape, n), start=np.full(shape, start)
        ),
        shapes.filter(len),
        counts,
        starts,
    ),
)
quick = settings(max_examples=40, derandomize=True, deadline=None)


def nested(leaves):
    def branch(parts):
        return st.builds(lambda z, a: spaces.Dict([("z", z), ("a", a)]), parts, parts) | st.tuples(
            parts, parts
        ).map(spaces.Tuple)

    return st.recursive(leaves, branch, max_leaves=4)


arguments = nested(boxes | choices) | st.just(spaces.Dict())
commands = st.lists(arguments, min_size=1, max_size=3).map(spaces.OneOf)
with_options = nested(boxes | choices | commands | st.tuples(commands, boxes).map(spaces.OneOf))
sequences = st.builds(spaces.Sequence, with_options, stack=st.booleans())


def numbers(space, value):
    if isinstance(space, spaces.Dict | spaces.Tuple):
        keys = space.keys() if isinstance(space, spaces.Dict) else range(len(space))
        return np.concatenate([numbers(space[key], value[key]) for key in keys])
    return np.ravel(value)


@quick
@given(nested(boxes | choices))
def test_a_row_holds_every_number_of_an_observation_alone_or_in_a_batch(space):
    batched = batch_space(space, 3)
    batched.seed(0)
    batch, rows = batched.sample(), ObservationRows(space)
    for row, one in zip(rows.encode(batch, (3,)), iterate(batched, batch), strict=True):
        np.testing.assert_equal(row, numbers(space, one).astype(np.float32))
        np.testing.assert_equal(row, rows.encode(one))


@quick
@given(nested(sequences | commands))
def test_sequences_and_options_give_the_same_rows_alone_or_in_a_batch(space):
    space.seed(0)
    values, rows = [space.sample() for _ in range(3)], ObservationRows(space)
    batch = concatenate(space, values, create_empty_array(space, 3))
    assert (rows.batch_of(batch), rows.batch_of(values[0])) == ((3,), ())
    np.testing.assert_equal(rows.encode(batch, (3,)), [rows.encode(one) for one in values])


def test_a_sequence_is_padded_or_cut_and_other_options_are_zero():
    rows = ObservationRows(spaces.Sequence(spaces.OneOf([spaces.Discrete(9), spaces.Discrete(9)])))
    planes = rows.encode(((1, 7), (0, 5))).reshape(4, 128)
    assert planes[:, :2].tolist() == [[1, 1], [1, 0], [0, 5], [7, 0]]
    assert not planes[:, 2:].any()
    assert (rows.batch_of(()), rows.batch_of(((), ()))) == ((), (2,))
    with pytest.warns(UserWarning, match="only the first 128"):
        assert rows.encode(((0, 3),) * 128 + ((1, 1),)).sum() == 4 * 128


@quick
@given(nested(boxes) | nested(choices) | with_options)
def test_every_output_is_an_action_alone_or_in_a_batch(space):
    rows, batched = ActionRows(space), batch_space(space, 3)
    rows.space.seed(0)
    outputs = np.array([rows.space.sample() for _ in range(3)])
    for output, action in zip(outputs, iterate(batched, rows.decode(outputs, (3,))), strict=True):
        assert rows.decode(output) in space
        np.testing.assert_equal(rows.decode(output), action)


def test_the_ends_of_the_outputs_are_the_ends_of_the_action_space():
    rows = ActionRows(spaces.Box(np.float32([10, -4]), np.float32([30, 0])))
    assert rows.decode(np.array([[-1, -1], [1, 1]]), (2,)).tolist() == [[10, -4], [30, 0]]
    rows = ActionRows(spaces.Discrete(3, start=-7))
    assert rows.decode(np.arange(3), (3,)).tolist() == [-7, -6, -5]


@pytest.mark.parametrize(
    ("rows", "space", "message"),
    [
        (ObservationRows, spaces.Dict(note=spaces.Text(9)), r"observation\['note'\] is a Text"),
        (ObservationRows, spaces.Dict(), "holds nothing"),
        (ActionRows, spaces.Sequence(spaces.Discrete(2)), "action is a Sequence"),
        (ActionRows, spaces.Box(0, np.inf), "finite bounds"),
        (ActionRows, spaces.Discrete(2**31 - 1), "the limit is 100,000"),
        (
            ObservationRows,
            spaces.Sequence(spaces.Sequence(spaces.Discrete(2))),
            "is a Sequence inside a Sequence",
        ),
    ],
)
def test_a_space_that_ppo_cannot_take_is_refused_by_name(rows, space, message):
    with pytest.raises(BridgeError, match=message):
        rows(space)


@pytest.mark.parametrize("bad", [np.nan, -np.inf, 1e300])
def test_an_observation_that_would_poison_the_network_is_refused_by_name(bad):
    rows = ObservationRows(spaces.Dict(speed=spaces.Box(-np.inf, np.inf, (2,), np.float64)))
    with pytest.raises(BridgeError, match=r"observation\['speed'\] holds"):
        rows.encode({"speed": np.array([1, bad])})
