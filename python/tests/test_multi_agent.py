"""Several agents, against PettingZoo's own checks and its own Connect Four."""

import pickle
import subprocess
import sys
import warnings

import numpy as np
import pytest
from click.testing import CliRunner
from gymnasium.error import InvalidAction, ResetNeeded
from gymnasium.utils.env_checker import data_equivalence

import iv4xrl
from iv4xrl.cli import main
from iv4xrl.multi import connect_multi, launch_multi
from servers import HandStarted

# PettingZoo warns of its own modules as they are imported.
with warnings.catch_warnings():
    warnings.simplefilter("ignore", DeprecationWarning)
    import pettingzoo
    from pettingzoo import test as checks
    from pettingzoo.classic.connect_four import connect_four

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

# Fills the board with no line of four.
DRAW = [int(move) for move in "010101101010232323323232454545545454666666"]


@pytest.fixture(scope="module")
def address(compiled):
    names = ["ConnectFour", "Chase", "CartPole", "crowd.Meeting", "crowd.Knockout"]
    with HandStarted(*names, classpath=[compiled("crowd")]) as server:
        yield server.address


@pytest.fixture
def game(address, closing):
    return lambda name, **keywords: closing(connect_multi(address, name, **keywords))


def api_warnings(env):
    for seed, agent in enumerate(env.possible_agents):
        env.action_space(agent).seed(seed)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        checks.api_test(env, num_cycles=100)
    return {str(each.message) for each in caught}


def test_connect_four_passes_the_api_test_with_no_warning_that_the_original_lacks(game):
    original = connect_four.env()
    # Up to 1.27, the test spares PettingZoo's own games some warnings, by their names.
    original.unwrapped.metadata = original.metadata | {"name": "renamed"}
    assert api_warnings(game("ConnectFour")) <= api_warnings(original)


def test_agents_that_join_and_leave_in_turns_pass_the_api_test_with_no_warning(game):
    assert api_warnings(game("Knockout")) == set()


def test_chase_passes_the_parallel_api_test(game, transport):
    env = game("Chase", transport=transport)
    assert isinstance(env, pettingzoo.ParallelEnv)
    checks.parallel_api_test(env)


@pytest.mark.parametrize("name", ["ConnectFour", "Knockout", "Chase"])
def test_the_same_seed_gives_the_same_episode(game, name):
    check = checks.parallel_seed_test if name == "Chase" else checks.seed_test
    check(lambda: game(name))


def play_both(ours, theirs, choose):
    """Returns the last reward and flags that each agent saw."""
    ours.reset()
    theirs.reset()
    endings = {}
    for agent in theirs.agent_iter():
        assert (ours.agent_selection, ours.agents) == (agent, theirs.agents)
        assert ours.rewards == theirs.rewards
        observation, *signals = theirs.last()
        assert data_equivalence(ours.last()[0], observation, exact=True)
        assert list(ours.last()[1:]) == signals
        endings[agent] = tuple(signals[:3])
        ended = signals[1] or signals[2]
        for other in [] if ended else theirs.agents:
            assert data_equivalence(ours.observe(other), theirs.observe(other), exact=True)
        action = None if ended else choose(observation["action_mask"])
        ours.step(action)
        theirs.step(action)
    assert ours.agents == []
    return endings["player_0"], endings["player_1"]


def test_connect_four_matches_pettingzoo_move_for_move_through_every_ending(game, transport):
    ours, theirs = game("ConnectFour", transport=transport), connect_four.env()
    for agent in theirs.possible_agents:
        assert ours.observation_space(agent) == theirs.observation_space(agent)
        assert ours.action_space(agent) == theirs.action_space(agent)
    random, draw = np.random.default_rng(0), iter(DRAW)
    players = [lambda mask: random.choice(np.flatnonzero(mask))] * 30
    players += [lambda mask: random.integers(2)] * 20 + [lambda mask: next(draw)]
    endings = {play_both(ours, theirs, choose) for choose in players}
    won, lost, drawn = (1, True, False), (-1, True, False), (0, True, False)
    forfeit, spared = (-1, True, True), (0, True, True)
    assert endings == {
        (won, lost),
        (lost, won),
        (drawn, drawn),
        (forfeit, spared),
        (spared, forfeit),
    }


def test_a_launched_game_draws_itself_and_pickles_as_a_new_one(closing):
    env = closing(launch_multi("ConnectFour", render_mode="rgb_array"))
    assert isinstance(env, pettingzoo.AECEnv)
    env.reset()
    env.step(0)
    assert env.render()[-32, 32].tolist() == [255, 0, 0]
    twin = closing(pickle.loads(pickle.dumps(env)))
    assert twin.server_pid != env.server_pid
    with pytest.raises(ResetNeeded):
        twin.step(0)


def test_an_agent_knocked_out_by_another_learns_of_it_before_the_next_move(game):
    env = game("Knockout")
    env.reset()
    assert env.observe("player_3") is None
    env.step(2)
    assert (env.agent_selection, *env.last()[1:3]) == ("player_2", 1, True)
    env.step(None)
    assert (env.agent_selection, env.agents) == ("player_1", ["player_0", "player_1", "player_3"])


def test_the_step_limit_counts_moves_and_truncates_everyone(game):
    env = game("ConnectFour", max_episode_steps=2)
    env.reset()
    env.step(0)
    env.step(0)
    assert env.truncations == {"player_0": True, "player_1": True}
    assert not any(env.terminations.values())
    env.step(None)
    env.step(None)
    with pytest.raises(ResetNeeded):
        env.step(0)


def test_agents_keep_their_own_spaces_as_they_join_and_leave(game, transport):
    env = game("Meeting", transport=transport)
    observations, infos = env.reset(options={"topic": "café"})
    assert observations["speaker_0"] == "café"
    assert infos == {"speaker_0": {"active": 3}, "mover_0": {}, "voter_0": {}}
    vote = env.action_space("voter_0").sample(observations["voter_0"]["action_mask"])
    assert vote.tolist() == [1, 0]
    actions = {"mover_0": [1.5, 2], "voter_0": vote, "guest_0": "thanks"}

    observations, *_ = env.step(actions | {"speaker_0": "join"})
    assert (observations["guest_0"], observations["mover_0"].tolist()) == ("hello", [1.5, 2])
    assert all(env.observation_space(agent).contains(observations[agent]) for agent in env.agents)

    observations, rewards, terminations, truncations, _ = env.step(
        actions | {"speaker_0": "dismiss"}
    )
    assert observations["guest_0"] == "thanks"
    assert (rewards["mover_0"], terminations["mover_0"], truncations["mover_0"]) == (
        2.5,
        False,
        True,
    )
    assert env.agents == ["speaker_0", "voter_0", "guest_0"]

    del actions["mover_0"]
    assert all(list(each) == env.agents for each in env.step(actions | {"speaker_0": ""}))
    assert env.call("twice", 4) == 8


@pytest.mark.parametrize(
    ("actions", "words"),
    [
        ({"hunter_0": 0}, "no action for 'runner_0'"),
        ({"hunter_0": 0, "runner_0": 0, "fox": 0}, "'fox'.* not among"),
        ({"hunter_0": 8, "runner_0": 8}, "runner_0.*8 is not an integer from 0 to 4"),
        ([0, 0], "must be a dict"),
    ],
)
def test_bad_actions_are_named_and_the_episode_goes_on(game, actions, words):
    env = game("Chase")
    before, _ = env.reset(seed=0)
    with pytest.raises(InvalidAction, match=words):
        env.step(actions)
    assert data_equivalence(env.step({"hunter_0": 0, "runner_0": 0})[0], before)


@pytest.mark.parametrize("caught", [True, False])
def test_a_runner_wins_by_crossing_and_loses_by_meeting_the_hunter(game, caught):
    env = game("Chase", config={"size": 3, "runners": 1}, render_mode="ansi")
    for seed in range(100):
        env.reset(seed=seed)
        _, hunter_row, _, runner_row = env.state()
        if (hunter_row == runner_row) == caught:
            break
    env.step({"hunter_0": 0, "runner_0": 1})
    assert env.state_space.contains(env.state())
    assert env.state()[2] == 0.5
    assert env.render().count("r") == env.render().count("H") == 1
    _, rewards, *_ = env.step({"hunter_0": 0, "runner_0": 1})
    assert rewards == {"hunter_0": 1 if caught else -1, "runner_0": -1 if caught else 1}
    assert env.agents == []


def test_a_game_without_a_global_state_says_so(game):
    with pytest.raises(NotImplementedError, match="no global state"):
        game("ConnectFour").state()


def test_a_single_agent_environment_is_refused_with_the_function_to_use(game):
    with pytest.raises(iv4xrl.BridgeError, match=r"CartPole has one agent: use iv4xrl\.launch"):
        game("CartPole")


def test_a_plain_vector_environment_plays_all_agents_of_many_games(address, closing):
    envs = closing(iv4xrl.connect_vec(address, "ConnectFour", num_envs=2))
    envs.reset()
    for _ in range(7):
        joint, *_ = envs.step({"player_0": [0, 0], "player_1": [1, 0]})
    assert joint["rewards"].tolist() == [[1, -1], [-1, 0]]


def test_the_games_are_listed_without_gymnasium_ids_or_an_import_of_pettingzoo():
    assert "ConnectFour (multi-agent)" in CliRunner().invoke(main, ["list"]).output
    program = (
        "import sys, gymnasium, iv4xrl.multi;"
        "assert 'pettingzoo' not in sys.modules;"
        "assert not any('ConnectFour' in id for id in gymnasium.registry)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_snapshot_of_the_plain_environment_brings_back_who_is_active(address, closing):
    env = closing(iv4xrl.connect(address, "Knockout"))
    env.reset(seed=0)
    saved, moves = env.snapshot(), dict.fromkeys(env.action_space, 2)
    first = env.step(moves)[0]
    assert first["status"].tolist() == [1, 1, 3, 1]
    env.step(moves)
    env.restore(saved)
    assert data_equivalence(env.step(moves)[0], first, exact=True)
