import numpy as np
import pytest
from gymnasium.error import InvalidAction

from equality import assert_same

DISCRETE = ["Discrete", 4, 0]
BOX = ["Box", "float32", [2], -1, 1]
BYTES = ["Box", "uint8", [2], 10, 200]
MULTI = ["MultiDiscrete", [2], [3, 3], [0, 0]]
BITS = ["MultiBinary", [2]]
NESTED = ["Dict", {"z": DISCRETE, "a": ["Tuple", [BOX, ["Text", 1, 3, "ab"]]]}]


def floats(*items):
    return np.array(items, np.float32)


class Tensor:
    """What NumPy sees of a CPU tensor that needs gradients."""

    def detach(self):
        return np.array([0.5, 0.25])


@pytest.fixture(params=["single", "vector"])
def mirror(request, connect, transport):
    """Opens a space, and returns a function that steps and the environment's step count."""

    def open_space(space):
        keywords = {"config": {"space": space}, "transport": transport}
        if request.param == "single":
            env = connect("Mirror", **keywords)
            env.reset()
            return lambda action: env.step(action)[0], lambda: env.state()["step_count"]
        if space is NESTED:
            pytest.skip("batches of nested actions are compared with SyncVectorEnv")
        envs = connect("Mirror", num_envs=2, **keywords)
        good = envs.reset()[0][0]

        def step(action):
            action = action.detach() if isinstance(action, Tensor) else action
            return envs.step([good, action])[0][1]

        return step, lambda: envs.state()[0]["step_count"]

    return open_space


@pytest.mark.parametrize(
    ("space", "forms"),
    [
        (DISCRETE, [(a, np.int64(2)) for a in (2, np.int64(2), np.uint8(2), np.array(2), 2.0)]),
        (
            BOX,
            [
                ([0.5, 0.25], floats(0.5, 0.25)),
                (np.array([0.1, 0.2]), floats(0.1, 0.2)),
                (floats(0.5, 9, 0.25)[::2], floats(0.5, 0.25)),
                (np.array([0.5, 0.25], ">f4"), floats(0.5, 0.25)),
                (Tensor(), floats(0.5, 0.25)),
                (floats(7, -7), floats(1, -1)),
                ([1e300, -1e300], floats(1, -1)),
            ],
        ),
        (BYTES, [([300, -1], np.uint8([200, 10])), ([199.0, 128], np.uint8([199, 128]))]),
        (MULTI, [((1, 2), np.array([1, 2])), (np.int8([1, 2]), np.array([1, 2]))]),
        (BITS, [([True, False], np.int8([1, 0])), (floats(0, 1), np.int8([0, 1]))]),
        (NESTED, [({"a": [[0, 1], "ab"], "z": 1}, {"z": np.int64(1), "a": (floats(0, 1), "ab")})]),
    ],
)
def test_the_usual_forms_of_an_action_are_accepted(mirror, space, forms):
    step, _ = mirror(space)
    for given, expected in forms:
        assert_same(step(given), expected)


@pytest.mark.parametrize(
    ("space", "good", "bad"),
    [
        (DISCRETE, 1, [np.nan, 1.5, 9, -1, 2**32 + 1, 2**70, "1", None, [1, 2]]),
        (BOX, [0, 0], [[np.nan, 0], [np.inf, 0], [0], [[0, 0]], 0.5, "ab", [1j, 0], [0, [0]]]),
        (BYTES, [20, 20], [[1.5, 20], [np.nan, 20]]),
        (MULTI, [0, 0], [[0, 3], [0, 2**32], [0.5, 0]]),
        (BITS, [0, 0], [[0, 2], [0, 257]]),
        (
            NESTED,
            {"z": 0, "a": ([0, 0], "a")},
            [
                {"z": 0},
                {"z": 0, "a": ([0, 0], "a"), "more": 1},
                *({"z": 0, "a": ([0, 0], text)} for text in ("", "abab", "c", 7, "\ud800")),
                {"z": 0, "a": ([0, 0],)},
                [0, 0],
            ],
        ),
    ],
)
def test_a_bad_action_steps_nothing_and_the_episode_goes_on(mirror, space, good, bad):
    step, step_count = mirror(space)
    for action in bad:
        with pytest.raises(InvalidAction):
            step(action)
    assert step_count() == 0
    step(good)
    assert step_count() == 1


def test_a_bad_action_is_named_by_key_value_and_instance(connect):
    envs = connect("Mirror", config={"space": NESTED}, num_envs=2)
    envs.reset()
    with pytest.raises(InvalidAction, match="instance 1: key 'z': 9 is not an integer from 0 to 3"):
        envs.step({"z": [0, 9], "a": (np.zeros((2, 2)), ("a", "b"))})
    with pytest.raises(InvalidAction, match=r"key 'a': key 0: its shape is \(2, 3\)"):
        envs.step({"z": [0, 0], "a": (np.zeros((2, 3)), ("a", "b"))})


@pytest.mark.slow
def test_real_tensors_are_accepted(connect):
    import torch

    discrete, box = (connect("Mirror", config={"space": space}) for space in (DISCRETE, BOX))
    discrete.reset()
    box.reset()
    assert discrete.step(torch.tensor(3))[0] == 3
    assert_same(box.step(torch.tensor([0.5, 0.25], requires_grad=True))[0], floats(0.5, 0.25))
