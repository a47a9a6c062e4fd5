"""The examples that wrap dyn4j and a queueing simulation: sound, drawn, and learned."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import iv4xrl
from iv4xrl.cli import main
from threads import one_thread  # noqa: F401

pytestmark = pytest.mark.slow

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize("example", ["drone", "helpdesk/HelpDeskEnv.java"])
def test_it_passes_the_check_and_its_picture_follows_the_episode(example):
    result = CliRunner().invoke(main, ["check", str(EXAMPLES / example)])
    assert result.exit_code == 0, result.output
    with iv4xrl.launch(EXAMPLES / example, render_mode="rgb_array") as env:
        env.reset(seed=0)
        env.action_space.seed(0)
        first = env.render()
        for _ in range(5):
            env.step(env.action_space.sample())
        assert not np.array_equal(first, env.render())


def test_ppo_flies_the_drone_far_better_than_chance():
    scores = runpy.run_path(str(EXAMPLES / "drone/train.py"))["main"]()
    assert scores["PPO"] > 3 * scores["random"]


def test_the_learned_dispatcher_beats_the_simple_rules():
    costs = runpy.run_path(str(EXAMPLES / "helpdesk/train.py"))["main"]()
    for rule in ("first come, first served", "longest queue first"):
        assert costs["MaskablePPO"].mean() < 0.9 * costs[rule].mean()
