"""Instances in one JVM behave as they would in a JVM each, and chance follows their seeds."""

import json
import os
import re
import subprocess
from contextlib import closing as closed
from pathlib import Path

import numpy as np
import pytest

import iv4xrl
from iv4xrl.jvm import java
from iv4xrl.jvm.jar import JAR

SOURCES = Path(__file__).parent / "java" / "statics"
PATTERNS = sorted(
    name
    for file in SOURCES.glob("*.java")
    for name in re.findall(r"public static Object (\w+)\(", file.read_text())
)
ACTIONS = np.array([[2, 7, 4, 1, 7, 8], [3, 6, 6, 5, 2, 9], [8, 1, 7, 3, 4, 4]])
"""A row for each instance."""
WIDE_COMMON_POOL = "-Djava.util.concurrent.ForkJoinPool.common.parallelism=3"


def play(classes, copies=1, **keywords):
    """For each pattern, the results of each instance at each step."""
    actions = np.tile(ACTIONS, (copies, 1))
    envs = iv4xrl.launch_vec("statics.Patterns", len(actions), classpath=[classes], **keywords)
    with closed(envs):
        envs.reset(seed=[row % len(ACTIONS) for row in range(len(actions))])
        infos = [envs.step(column)[4] for column in actions.T]
    return {name: np.array([info[name] for info in infos]).T.tolist() for name in PATTERNS}


@pytest.fixture(scope="module")
def results(compiled):
    classes = compiled("statics")
    return {
        "a JVM each": play(classes, isolation="process"),
        "one JVM": play(classes, copies=3, num_threads=2, jvm_options=[WIDE_COMMON_POOL]),
        "shared": play(classes, share="statics.*", num_threads=1),
    }


def test_every_pattern_of_static_state_gives_the_results_of_a_jvm_each(results):
    expected = results["a JVM each"]
    assert len(expected) > 30
    assert {name for name in PATTERNS if "failed" in str(expected[name])} == set()
    assert {name for name in PATTERNS if results["shared"][name] == expected[name]} == set()
    wrong = {name: got for name, got in results["one JVM"].items() if got != expected[name] * 3}
    assert list(wrong) == []


@pytest.fixture
def gambler(compiled, closing):
    def start(*num_envs, **keywords):
        function = iv4xrl.launch_vec if num_envs else iv4xrl.launch
        classpath = [compiled("statics")]
        return closing(function("statics.Gambler", *num_envs, classpath=classpath, **keywords))

    return start


def episode(env, seed, action=0, steps=3):
    return np.array([env.reset(seed=seed)[0], *(env.step(action)[0] for _ in range(steps))])


def test_unseeded_chance_follows_the_seed_alone_and_in_a_vector(gambler):
    single, envs = gambler(), gambler(3)
    first, second, unseeded = episode(single, 5), episode(single, 6), episode(single, None)
    assert np.array_equal(episode(single, 5), first)
    assert len(np.unique([first, second, unseeded])) == 3 * first.size
    together = episode(envs, [5, 6, 5], [0, 0, 0]).swapaxes(0, 1)
    assert np.array_equal(together, [first, second, first])

    draws = episode(single, 7, steps=2000)
    assert np.abs(draws.mean(axis=0) - 0.5).max() < 0.03
    assert np.abs(np.corrcoef(draws.T) - np.eye(draws.shape[1])).max() < 0.1


def test_a_replay_in_java_draws_what_the_server_drew(gambler, compiled):
    classpath = os.pathsep.join([str(JAR), compiled("statics")])
    command = [java.find("java"), "-cp", classpath, "statics.Gambler", "5"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert json.loads(printed) == gambler().reset(seed=5)[0].tolist()


def test_instances_without_seeds_draw_differently(gambler):
    observations = gambler(2).reset()[0]
    assert (observations[0] != observations[1]).all()


@pytest.mark.parametrize("copies", [False, True], ids=["by replay", "by copy"])
def test_a_snapshot_restores_unseeded_chance(gambler, copies):
    env = gambler(config={"copiesItsState": copies})
    episode(env, 1)
    episode(env, None)
    saved = env.snapshot()
    expected = env.step(0)[0]
    episode(env, 2)
    env.restore(saved)
    assert np.array_equal(env.step(0)[0], expected)
