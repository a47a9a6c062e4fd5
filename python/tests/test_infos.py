"""A vector's info does not depend on how its instances are spread over servers."""

import numpy as np
import pytest

import iv4xrl
from equality import assert_same
from servers import HandStarted

TRUE, SEVEN, PAST_FLOATS, REAL, BY_NUMBER, ABSENT = 1, 2, 4, 6, 19, 20


@pytest.fixture(scope="module")
def address(compiled):
    with HandStarted("infos.Reporter", classpath=[compiled("infos")]) as running:
        yield running.address


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
@pytest.mark.parametrize("sessions", [2, 3, 5])
def test_several_servers_give_the_info_of_one(address, closing, sessions, mode):
    one, several = (
        closing(iv4xrl.connect_vec([address] * count, num_envs=5, autoreset_mode=mode))
        for count in (1, sessions)
    )
    assert_same(several.reset(seed=0), one.reset(seed=0))
    random = np.random.default_rng(sessions)
    for _ in range(400):
        # Few kinds in a step, so that a server's values are often alike and another's are not.
        kinds = random.integers(ABSENT + 1, size=random.integers(1, 4))
        actions = np.c_[random.choice(kinds, (5, 2)), random.random(5) < 0.2]
        assert_same(several.step(actions), one.step(actions))


@pytest.mark.parametrize(
    ("kinds", "values"),
    [
        ((TRUE, SEVEN), [True, 7]),
        ((SEVEN, REAL), [7.0, 2.5]),
        ((PAST_FLOATS, REAL), [2**53 + 1, 2.5]),
    ],
)
def test_a_column_of_mixed_values_changes_none(address, closing, kinds, values):
    envs = closing(iv4xrl.connect_vec([address] * 2, num_envs=2))
    envs.reset()
    assert_same(envs.step([[kind, ABSENT, 0] for kind in kinds])[4]["key0"].tolist(), values)


@pytest.mark.slow
def test_stable_baselines_gets_a_map_with_integer_keys(address, closing):
    envs = closing(iv4xrl.sb3.VecEnv(iv4xrl.connect_vec(address, num_envs=2)))
    envs.reset()
    assert envs.step(np.array([[BY_NUMBER, ABSENT, 0]] * 2))[3][1]["key0"] == {3: {"x": 1.5}}
