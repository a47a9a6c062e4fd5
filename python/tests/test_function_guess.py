import functools
import itertools
import re

import numpy as np
import pytest

import iv4xrl

PROBES = np.array([[2.3, 3.7, 5.9, 7.1], [-1.3, 4.7, 0.9, 2.9]])


@pytest.fixture
def env(connect):
    env = connect("FunctionGuess", config={"max_steps": 1000})
    env.reset(seed=0)
    return env


def say(env, text):
    return env.step(text)[0]["feedback"]


def evaluate(env, inputs):
    return float(say(env, "[action] " + " ".join(map(str, inputs))).split(" = ")[1])


def hidden_inputs(env):
    return [int(word) for word in re.findall(r"\d+", say(env, "[search] test"))]


def every_formula(points):
    """The value at each point of each formula that the rules allow, a row for each formula."""

    @functools.cache
    def over(inputs):
        if len(inputs) == 1:
            return np.array([points[:, inputs[0]], points[:, inputs[0]] ** 2])
        rows = []
        for size in range(1, len(inputs)):
            for left in itertools.combinations(inputs, size):
                x, y = over(left)[:, None], over(tuple(i for i in inputs if i not in left))
                rows += [z.reshape(-1, len(points)) for z in (x + y, x - y, x * y, x / y)]
        return np.concatenate(rows)

    with np.errstate(all="ignore"):
        return over((0, 1, 2, 3))


def solve(env):
    values = [evaluate(env, probe) for probe in PROBES]
    formulas = every_formula(np.array([*PROBES, hidden_inputs(env)]))
    return formulas[np.isclose(formulas[:, :2], values, rtol=1e-11, atol=0).all(1), 2][0]


def test_an_agent_that_knows_the_rules_solves_every_task_to_within_a_millionth(env):
    answers = set()
    for seed in range(40):
        env.reset(seed=seed)
        answer = solve(env)
        answers.add(answer)
        assert env.step(f"[answer] {answer + 1.1e-6}")[1:3] == (0, False)
        assert env.step(f"[answer] {answer - 0.9e-6}")[1:3] == (1, True)
    assert len(answers) > 30


@pytest.mark.parametrize("form", ["{}", "{}.0", "+{}e0", "{}.0000001"])
def test_the_test_inputs_are_refused_however_they_are_written(env, form):
    text = " ".join(form.format(number) for number in hidden_inputs(env))
    assert say(env, f"[action] {text}").startswith("You may not evaluate f at the test inputs")


def test_a_zero_divisor_is_explained(env):
    replies = set()
    for seed in range(10):
        env.reset(seed=seed)
        replies.add(say(env, "[action] 0 0 0 0"))
    assert replies == {"f(0, 0, 0, 0) = 0", "f(0, 0, 0, 0) is undefined: it divides by zero."}


def test_numbers_may_have_commas_between_them_and_any_size(env):
    assert say(env, "[action] 1,  −2.50,.5 1e2").startswith("f(1, -2.5, 0.5, 100) = ")
    assert len(say(env, f"[action] 1e308 3e-308 1e-99999999999 0.{'3' * 90_000}")) < 200


@pytest.mark.parametrize(
    "text", ["", "1 2 3", "1 2 3 4 5", "a b c d", "1 2 3 NaN", "1 2 3 1e999", "1 2 3 4f"]
)
def test_text_that_is_not_the_numbers_asked_for_is_explained(env, text):
    assert say(env, f"[action] {text}").startswith("Give four numbers")
    assert say(env, f"[answer] {text}").startswith("Give one number")
    assert "'[search] test'" in say(env, f"[search] {text}")


def test_an_id_names_its_task_under_any_seed(env, connect):
    _, info = env.reset(seed=5)
    again = connect("FunctionGuess", config={"data_mode": "single", "data_source": info["data_id"]})
    again.reset(seed=6)
    assert solve(again) == solve(env)
    with pytest.raises(iv4xrl.BridgeError, match="the numbers from 0 to 999999999"):
        connect("FunctionGuess", config={"data_source": "tasks.json"})
