"""Values of random nested spaces go to a real JVM and come back exact."""

import math

import gymnasium as gym
import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.vector.utils import concatenate, create_empty_array
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

import iv4xrl
from equality import assert_same

INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
DTYPES = ["bool", *INTEGERS, "float16", "float32", "float64"]
shapes = st.lists(st.integers(1, 3), max_size=3) | st.just([40])
vectors = st.lists(st.integers(1, 3), min_size=1, max_size=2)


def multi_discrete(shape):
    each = [
        st.lists(s, min_size=math.prod(shape), max_size=math.prod(shape))
        for s in (st.integers(1, 9), st.integers(-5, 5))
    ]
    return st.tuples(st.just("MultiDiscrete"), st.just(shape), *each)


boxes = st.tuples(
    st.just("Box"), st.sampled_from(DTYPES), shapes, st.just(-math.inf), st.just(math.inf)
)
discretes = st.tuples(st.just("Discrete"), st.integers(1, 1000), st.integers(-9, 9))
leaves = st.one_of(
    boxes,
    discretes,
    vectors.flatmap(multi_discrete),
    st.tuples(st.just("MultiBinary"), vectors),
    st.tuples(st.just("Text"), st.integers(0, 2), st.just(8), st.sampled_from([None, "abé😀"])),
)
# In 1.2, Gymnasium's graphs take boxes and discrete spaces only.
ANY_GRAPH = tuple(map(int, gym.__version__.split(".")[:2])) >= (1, 4)


def composites(parts):
    several = st.lists(parts, min_size=1, max_size=3)
    features = parts if ANY_GRAPH else boxes | discretes
    return st.one_of(
        st.tuples(st.just("Tuple"), several),
        st.tuples(
            st.just("Dict"), st.dictionaries(st.text(max_size=3), parts, min_size=1, max_size=3)
        ),
        st.tuples(st.just("Sequence"), parts, st.booleans()),
        st.tuples(st.just("OneOf"), several),
        st.tuples(st.just("Graph"), features, st.none() | features),
    )


descriptions = st.recursive(leaves, composites, max_leaves=6)


def batch(space, items):
    empty = create_empty_array(space, len(items))
    return concatenate(space, items, empty) if items else empty


def values(space):
    """Any value of the space, extremes included, as Gymnasium would hold it."""
    if isinstance(space, spaces.Box):
        elements = arrays.from_dtype(space.dtype, allow_nan=False)
        return arrays.arrays(space.dtype, space.shape, elements=elements)
    if isinstance(space, spaces.Text):
        alphabet = space.characters if "😀" in space.characters else st.characters(codec="utf-8")
        return st.text(alphabet, min_size=space.min_length, max_size=space.max_length)
    if isinstance(space, spaces.Tuple):
        return st.tuples(*map(values, space.spaces))
    if isinstance(space, spaces.Dict):
        return st.tuples(*map(values, space.values())).map(
            lambda v: dict(zip(space, v, strict=True))
        )
    if isinstance(space, spaces.Sequence):
        items = st.lists(values(space.feature_space), max_size=3)
        return items.map(lambda v: batch(space.feature_space, v) if space.stack else tuple(v))
    if isinstance(space, spaces.OneOf):
        options = enumerate(space.spaces)
        return st.one_of([st.tuples(st.just(np.int64(i)), values(each)) for i, each in options])
    if isinstance(space, spaces.Graph):
        return graphs(space)
    return st.integers(0, 1000).map(lambda seed: (space.seed(seed), space.sample())[1])


@st.composite
def graphs(draw, space):
    nodes = draw(st.lists(values(space.node_space), min_size=1, max_size=3))
    edges = draw(st.lists(values(space.edge_space), max_size=3)) if space.edge_space else []
    if not edges:
        return spaces.GraphInstance(batch(space.node_space, nodes), None, None)
    links = draw(arrays.arrays(np.int32, (len(edges), 2), elements=st.integers(0, len(nodes) - 1)))
    return spaces.GraphInstance(
        batch(space.node_space, nodes), batch(space.edge_space, edges), links
    )


@settings(
    max_examples=200,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(description=descriptions, data=st.data())
@pytest.mark.parametrize("route", ["shm", "zmq"])
def test_a_value_comes_back_exact(server, route, description, data):
    keywords = {"config": {"space": description}, "transport": route}
    with iv4xrl.connect(server.address, "Mirror", **keywords) as env:
        assert env.reset(seed=0)[0] in env.observation_space
        sent = [data.draw(values(env.action_space)) for _ in range(3)]
        returned = [env.step(value)[0] for value in sent]
        assert_same(returned, sent)
        assert env.state()["contained"]
    envs = iv4xrl.connect_vec(server.address, "Mirror", num_envs=3, **keywords)
    try:
        envs.reset()
        actions = batch(env.action_space, sent)
        assert_same(envs.step(actions)[0], actions)
    finally:
        envs.close()


def test_every_half_precision_number_survives(connect):
    halves = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
    halves = halves[~np.isnan(halves)]
    env = connect(
        "Mirror", config={"space": ["Box", "float16", [len(halves)], -math.inf, math.inf]}
    )
    env.reset()
    assert_same(env.step(halves)[0], halves)


def test_infinite_bounds_and_integer_extremes_arrive_exact(connect):
    for dtype, low, high in [
        ("float32", -np.inf, np.inf),
        ("int64", -(2**63), 2**63 - 1),
        ("uint64", 0, 2**64 - 1),
    ]:
        space = connect(
            "Mirror", config={"space": ["Box", dtype, [2], -math.inf, math.inf]}
        ).action_space
        assert (space.low.tolist(), space.high.tolist()) == ([low] * 2, [high] * 2)


@pytest.mark.parametrize("length", [131_000, 3_000_000])
def test_text_longer_than_the_lanes_mapping_crosses(connect, transport, length):
    env = connect("Mirror", config={"space": ["Text", 0, length, None]}, transport=transport)
    env.reset()
    for text in ("é" * length, "short", "x" * length):
        assert env.step(text)[0] == text
