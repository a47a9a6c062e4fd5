"""The networks for grids, sets of entities and commands: their invariants, and that they learn."""

import itertools
import json
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from gymnasium import spaces

from iv4xrl.cli import main
from models import COMMANDS, CROWD, NEAREST, RTS, RTS_ORDERS, VECTOR, new_agent
from threads import one_thread  # noqa: F401

pytestmark = pytest.mark.slow

ORCHARD = str(Path(__file__).parents[2] / "examples" / "Orchard.java")


def rows_of(agent, *observations):
    import torch

    return torch.tensor(np.array([agent.observations.encode(each) for each in observations]))


def features(agent, *observations):
    return agent.model.policy.extract_features(rows_of(agent, *observations)).detach().numpy()


def test_cells_have_the_chances_that_sb3_contrib_gives_their_scores():
    import torch
    from sb3_contrib.common.maskable.distributions import MaskableMultiCategoricalDistribution

    from iv4xrl.training.distributions import Categoricals, Counts

    torch.manual_seed(0)
    counts = [6, 4, 4, 1, 7, 4]
    scores, masks = torch.randn(50, sum(counts)), torch.rand(50, sum(counts)) < 0.5
    masks[:, np.cumsum(counts) - 1] = True
    ours = Categoricals(Counts(counts), scores, masks)
    theirs = MaskableMultiCategoricalDistribution(counts).proba_distribution(scores)
    theirs.apply_masking(masks)
    actions = ours.sample()
    torch.testing.assert_close(ours.log_prob(actions), theirs.log_prob(actions))
    torch.testing.assert_close(ours.entropy(), theirs.entropy())
    assert torch.equal(ours.mode(), theirs.mode())
    drawn = Categoricals(Counts(counts), scores[:1].expand(20_000, -1), masks[:1]).sample()
    shares = np.bincount(drawn[:, 4], minlength=7) / len(drawn)
    np.testing.assert_allclose(shares, theirs.distributions[4].probs[0], atol=0.02)


def test_cells_with_nothing_to_do_take_their_first_values_and_count_for_nothing():
    import torch

    agent = new_agent(RTS, RTS_ORDERS, masked=True)
    RTS.seed(0)
    rows, policy = rows_of(agent, RTS.sample(), RTS.sample()), agent.model.policy
    masks = np.zeros((2, 256, 78), bool)
    masks[1, 37, [1, 2, 9]] = True
    actions, _, drawn = policy(rows, action_masks=masks.reshape(2, -1))
    cells = actions.reshape(2, 256, 7).numpy()
    assert cells[1, 37].tolist() in ([1, 3, 0, 0, 0, 0, 0], [2, 3, 0, 0, 0, 0, 0])
    assert np.count_nonzero(cells) == 2
    stored = torch.tensor(masks.reshape(2, -1)).float()
    _, logs, entropies = policy.evaluate_actions(rows, actions.float(), stored)
    torch.testing.assert_close(logs, drawn)
    assert logs[0] == entropies[0] == 0
    assert 0 < entropies[1] <= np.log(2)
    assert not agent.act(RTS.sample(), masks[0].ravel()).any()


def test_only_the_chosen_command_counts_so_that_the_chances_sum_to_one():
    import torch

    inner = spaces.OneOf([spaces.Discrete(2), spaces.MultiBinary(2)])
    agent = new_agent(VECTOR, spaces.OneOf([spaces.Dict(), spaces.Discrete(3), inner]))
    outputs = np.array(list(itertools.product(*map(range, agent.actions.space.nvec))))
    rows = rows_of(agent, np.ones(6)).expand(len(outputs), -1)
    _, logs, entropies = agent.model.policy.evaluate_actions(rows, torch.tensor(outputs))
    chances = {}
    for output, log in zip(outputs, logs.tolist(), strict=True):
        assert chances.setdefault(str(agent.actions.decode(output)), log) == pytest.approx(log)
    logs = np.array(list(chances.values()))
    assert (len(logs), np.exp(logs).sum()) == (10, pytest.approx(1))
    assert entropies[0].item() == pytest.approx(-(np.exp(logs) * logs).sum())


def test_numbers_among_choices_have_a_normal_density():
    import torch

    from iv4xrl.training.distributions import Normals

    torch.manual_seed(0)
    means, logs = torch.randn(5000, 3), torch.randn(3)
    ours, theirs = Normals(means, logs), torch.distributions.Normal(means, logs.exp())
    drawn = ours.sample()
    torch.testing.assert_close(ours.log_prob(drawn), theirs.log_prob(drawn).sum(1))
    torch.testing.assert_close(ours.entropy(), theirs.entropy().sum(1))
    torch.testing.assert_close((drawn - means).std(0), logs.exp(), rtol=0.05, atol=0)


def test_neither_the_order_of_a_sequence_nor_the_longest_in_its_batch_matters():
    agent = new_agent(CROWD, COMMANDS)
    CROWD.seed(0)
    others = [CROWD["others"].feature_space.sample() for _ in range(40)]
    seen = CROWD.sample()
    some, shuffled, fewer, none, many = (
        seen | {"others": tuple(each)}
        for each in (others[:5], others[4::-1], others[:4], [], others)
    )
    [alone] = features(agent, some)
    together = features(agent, shuffled, fewer, none, many)
    np.testing.assert_allclose(together[0], alone, atol=1e-5)
    assert np.isfinite(together).all()
    assert (np.abs(together[1:] - alone).max(1) > 0.01).all()


def test_neither_the_order_of_the_nearest_entities_nor_their_padding_matters():
    agent = new_agent(NEAREST, spaces.Discrete(3))
    rows = np.random.default_rng(0).normal(size=(6, 8))
    mask, order = np.array([1, 1, 1, 1, 0, 0]), [5, 2, 0, 4, 3, 1]
    first, moved, fewer = features(
        agent,
        {"features": rows * mask[:, None], "mask": mask},
        {"features": rows[order], "mask": mask[order]},
        {"features": rows, "mask": np.array([1, 1, 1, 0, 0, 0])},
    )
    np.testing.assert_allclose(moved, first, atol=1e-5)
    assert np.abs(fewer - first).max() > 0.01


def test_planes_give_the_same_features_with_their_channels_first_or_last():
    planes = np.random.default_rng(0).integers(5, size=(9, 7, 3))
    last, first = (
        features(new_agent(spaces.Box(0, 4, each.shape, np.uint8), spaces.Discrete(2)), each)
        for each in (planes, planes.transpose(2, 0, 1))
    )
    np.testing.assert_allclose(first, last, atol=1e-5)
    assert last.any()


def stored(name):
    """These samples are never saved again."""
    from iv4xrl.training.agent import Agent

    return Agent.load(Path(__file__).parent / "data" / f"model-{name}.zip")


def test_stored_models_with_entities_and_commands_act_as_they_did():
    seen = {"features": np.sin(np.arange(48)).reshape(6, 8), "mask": np.arange(6) < 5}
    orders = stored("masked-entities").act(seen, np.arange(30) % 7 > 0)
    assert orders.tolist() == [2, 1, 0, 0, 2, 0, 1, 0, 0, 0, 0, 1]
    commands = stored("commands").act(2 * np.eye(6))
    assert [option for option, _ in commands] == [2, 2, 0, 2, 1, 2]
    assert commands[4][1]["gear"] == 3
    assert commands[4][1]["push"] == pytest.approx([0.82281476, 0.26051533, 0.569664], abs=1e-4)


def test_a_stored_model_with_a_grid_a_sequence_and_memory_acts_as_it_did():
    player = stored("remembering-grid").player()
    tiles = np.arange(25).reshape(5, 5)
    cells, command = player({"tiles": tiles % 4, "things": ((0, 3), (1, [0.5, -1]))})
    assert ("".join(map(str, cells)), command) == ("1010001010101100111201021", (0, 1))
    cells, (option, [number]) = player({"tiles": tiles * 2 % 4, "things": ()})
    assert ("".join(map(str, cells)), option) == ("0000010101010101012001210", 1)
    assert number == pytest.approx(5.2879925, abs=1e-4)


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments):
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.output

    return invoke


def returns(run, *env):
    found = json.loads(run("evaluate", *env, "--policy=run", "--json").splitlines()[-1])
    return found["mean_return"], found["random"]["mean_return"]


def test_the_orchard_passes_its_check_and_is_learned(run):
    assert "No problem" in run("check", ORCHARD, "--seconds=1")
    run("train", ORCHARD, "--steps=50000", "--out=run")
    trained, random = returns(run, ORCHARD)
    assert random < 4
    assert trained > 7, "there are 24 ripe apples"


def test_commands_with_arguments_are_learned_from_a_list_of_things(run, compiled):
    from iv4xrl.training.agent import Agent

    env = "trainees.Diver", "-c", compiled("trainees")
    run("train", *env, "--steps=8000", "--out=run")
    run("train", *env, "--steps=12000", "--resume=run")
    # Without finding the pearl's depth among the rocks', the most is 0.75.
    assert returns(run, *env)[0] > 0.85
    means = Agent.load("run/model.zip").model.policy.state_dict()
    depths = [mean.item() for name, mean in means.items() if name.endswith(".mean")]
    assert sum(depths[:2]) == pytest.approx(150, abs=5), "empty places must not count"
