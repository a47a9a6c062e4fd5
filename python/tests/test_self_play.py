"""The games that self-play gives a trainer, and matches, with scripted policies and no PyTorch."""

import warnings

import numpy as np
import pytest
from click.testing import CliRunner

import iv4xrl
from iv4xrl.cli import main
from iv4xrl.errors import BridgeError
from iv4xrl.multi import batches, connect_multi
from iv4xrl.training import matches, selfplay
from iv4xrl.training.selfplay import SelfPlay
from servers import HandStarted
from test_play import press

with warnings.catch_warnings():
    warnings.simplefilter("ignore", DeprecationWarning)
    from pettingzoo.classic.connect_four import connect_four

DUELS = ["Unlike", "Together", "Smooth", "Mixed"]


@pytest.fixture(scope="module")
def address(compiled):
    names = ["ConnectFour", "Chase", "CartPole", "crowd.Meeting", "crowd.Ledger"]
    names += [f"crowd.Duel.{name}" for name in DUELS]
    with HandStarted(*names, classpath=[compiled("crowd")]) as server:
        yield server.address


@pytest.fixture
def games(address, closing):
    def open_games(name, num_envs=8, **keywords):
        return closing(iv4xrl.connect_vec(address, name, num_envs=num_envs, **keywords))

    return open_games


def random_steps(envs, count, seed=0):
    """Each is the observations, the actions, and all that `step` returned."""
    choose = envs.roles.chance(np.random.default_rng(seed))
    seen, info = envs.reset(seed=seed)
    for _ in range(count):
        actions = choose(seen, info.get("action_mask"))
        result = envs.step(actions)
        yield seen, actions, result
        seen, info = result[0], result[4]


def match_of(games, policy, others, seeds):
    opponent = matches.Opponent("a script", lambda _: others)
    return matches.play(games, opponent, policy and (lambda: policy), seeds)


def leftmost(observations, masks):
    return (masks.argmax(1),)


@pytest.mark.parametrize("limit", [None, 5])
def test_the_learner_gets_all_that_its_agent_earns_between_its_moves(games, limit):
    envs = SelfPlay(games("Ledger", max_episode_steps=limit))
    learners, endings = set(), np.zeros(2, int)
    for seen, (actions,), (after, rewards, terminated, truncated, info) in random_steps(envs, 150):
        learners |= set(seen["agent"])
        endings += terminated.sum(), truncated.sum()
        assert not (terminated & truncated).any()
        for row in np.flatnonzero(~terminated):
            last = info["final_obs"][row] if truncated[row] else batches.take(after, row)
            number, earned, _ = seen["observation"][0][row]
            assert last["agent"] == seen["agent"][row] == number
            assert last["observation"][0].tolist() == [number, earned + rewards[row], actions[row]]
        assert (rewards[terminated] >= 1).all()
    assert learners == {0, 1, 2}
    assert endings.min() > 50


def test_a_step_that_threw_earns_nothing_although_it_repeats_the_last_rewards(games):
    envs = SelfPlay(games("Ledger", config={"faulty": True}, on_error="truncate"))
    failures = 0
    for seen, _, (_, rewards, _, truncated, info) in random_steps(envs, 100):
        for row in np.flatnonzero(truncated):
            earned = info["final_obs"][row]["observation"][0][1] - seen["observation"][0][row, 1]
            assert rewards[row] == earned
        failures += np.sum(info.get("_java_error", 0))
    assert failures > 20


def test_the_same_holds_for_pettingzoo(address, closing):
    config = {"faulty": True}
    env = closing(connect_multi(address, "Ledger", config=config, on_error="truncate"))
    for seed in range(20):
        env.reset(seed=seed)
        earned = dict.fromkeys(env.possible_agents, 0)
        for agent in env.agent_iter():
            observation, reward, terminated, truncated, _ = env.last()
            earned[agent] += reward
            assert earned[agent] == observation[1]
            env.step(None if terminated or truncated else 1)


def test_connect_four_from_either_side_is_pettingzoos_game_against_the_same_opponent(games):
    envs = SelfPlay(games("ConnectFour", 4), blundering=0)
    envs.others = leftmost
    originals, results = [None] * 4, set()

    def opponent_moves(game):
        game.step(int(game.last()[0]["action_mask"].argmax()))

    for seen, (actions,), (_, rewards, terminated, truncated, _) in random_steps(envs, 80):
        for row, game in enumerate(originals):
            agent = f"player_{seen['agent'][row]}"
            if game is None:
                game = connect_four.raw_env()
                game.reset()
                if agent == "player_1":
                    opponent_moves(game)
            assert game.agent_selection == agent
            assert (game.observe(agent)["observation"] == seen["observation"][0][row]).all()
            game.step(int(actions[row]))
            if not game.terminations[agent]:
                opponent_moves(game)
            assert (rewards[row], terminated[row]) == (
                game.rewards[agent],
                game.terminations[agent],
            )
            assert not truncated[row]
            originals[row] = None if terminated[row] else game
            results.add((agent, rewards[row]))
    assert len(results) == 6


def test_the_others_blunder_in_half_of_the_games_and_so_in_a_quarter_of_first_moves(games):
    envs = SelfPlay(games("ConnectFour", 200))
    envs.others = leftmost
    # The learner becomes the second player only once that has been seen to move.
    next(random_steps(envs, 1))
    seen = [envs.reset(seed=seed)[0] for seed in range(20)]
    boards = np.concatenate([each["observation"][0][each["agent"] == 1] for each in seen])
    columns = boards[:, -1, :, 1].mean(0)
    assert columns == pytest.approx([0.75 + 0.25 / 7] + [0.25 / 7] * 6, abs=0.035)


def test_agents_with_unlike_spaces_each_fill_their_own_slot_and_mask(games):
    envs = SelfPlay(games("Chase", 32, max_episode_steps=12))
    learners = set()
    for *_, (seen, _, _, _, info) in random_steps(envs, 60):
        assert seen in envs.observation_space
        learners |= set(seen["agent"])
        hunts, masks = seen["agent"] == 0, info["action_mask"]
        hunter, runner = seen["observation"]
        assert not hunter[~hunts].any()
        assert not runner[hunts].any()
        assert (masks[hunts, 9:].sum(1) == 1).all()
        assert (masks[~hunts, :9].sum(1) == 1).all()
        # Moving left is allowed but at the left edge.
        assert (masks[hunts, 3] == (hunter[hunts, 0] > 0)).all()
        assert (masks[~hunts, 9 + 3] == (runner[~hunts, 2] > 0)).all()
    assert learners == {0, 1, 2, 3}


@pytest.mark.parametrize("name", ["Chase", "Ledger", *DUELS[:3]])
def test_a_seed_repeats_self_play_on_any_number_of_threads(games, name):
    def rewards(threads, seed):
        envs = SelfPlay(games(name, num_threads=threads))
        return [result[1].tolist() for *_, result in random_steps(envs, 30, seed)]

    assert rewards(1, 1) == rewards(4, 1) != rewards(1, 2)


def test_chance_takes_each_allowed_action_equally_often(games):
    roles = SelfPlay(games("Unlike")).roles
    masks = np.tile([1, 0, 1, 0, 1, 1, 1, 1], (3000, 1)).astype(bool)
    left, right = roles.chance(np.random.default_rng(0))({"agent": np.zeros(3000)}, masks)
    assert np.bincount(left[:, 0]) == pytest.approx([1500, 0, 1500], rel=0.1)
    assert (left[:, 1] == 1).all()
    assert np.bincount(right - 11) == pytest.approx([1000] * 3, rel=0.1)


def test_a_learner_that_never_gets_a_turn_again_is_an_error(games, monkeypatch):
    monkeypatch.setattr(selfplay, "_LONGEST_WAIT", 50)
    envs = SelfPlay(games("Ledger", config={"selfish": True}, max_episode_steps=60))
    assert any(result[3].any() for *_, result in random_steps(envs, 70))
    envs = SelfPlay(games("Ledger", config={"selfish": True}))
    with pytest.raises(BridgeError, match=r"second has had no turn in 50 steps .* --max-episode"):
        [list(random_steps(envs, 3, seed)) for seed in range(4)]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("Meeting", "the observation of speaker_0 in .*Meeting varies in size"),
        ("Mixed", "left has action masks, and right/../1 has continuous actions"),
    ],
)
def test_a_game_that_one_policy_cannot_play_is_refused_with_the_cause(games, name, cause):
    with pytest.raises(BridgeError, match=cause):
        SelfPlay(games(name))


@pytest.mark.parametrize("num_envs", [1, 3, 16])
def test_a_match_takes_each_side_in_turn_however_many_games_run_at_once(games, num_envs):
    def last_column(observations, masks):
        return (np.full(len(masks), 6),)

    def first_column(observations, masks):
        return (np.full(len(masks), 0),)

    match = match_of(games("ConnectFour", num_envs), first_column, last_column, range(4, 9))
    assert match.agents == ["player_0", "player_1"] * 2 + ["player_0"]
    assert match.returns == match.outcomes == [1, -1, 1, -1, 1]
    assert match.lengths == [7] * 5
    assert str(match).startswith(
        "60.0% won, 0.0% drawn and 40.0% lost against a script, mean return 0.2 ± 0.49"
    )


def test_random_play_wins_connect_four_as_often_as_is_known(games):
    match = match_of(games("ConnectFour", 250), None, None, range(3000))
    first = [each for each, agent in zip(match.outcomes, match.agents, strict=True) if "0" in agent]
    assert first.count(1) / len(first) == pytest.approx(0.556, abs=0.05)
    assert match.rates()["draw_rate"] < 0.01


def test_a_win_is_a_return_above_another_agents_and_below_nobodys(games):
    def knowing(observations, masks):
        left, right = observations["observation"]
        return np.stack([left, left != 0], 1).astype(np.int64), right + 1

    assert match_of(games("Unlike"), knowing, knowing, range(20)).outcomes == [0] * 20
    assert set(match_of(games("Unlike"), knowing, None, range(40)).outcomes) == {0, 1}
    assert set(match_of(games("Unlike"), None, knowing, range(40)).outcomes) == {0, -1}


def test_a_game_that_the_policys_agent_never_joins_does_not_count(games):
    match = match_of(games("Ledger"), None, None, range(80))
    assert match.agents.count("first") == 20 >= match.agents.count("late") > 0
    assert "never" not in match.agents
    assert len(match.returns) == len(match.lengths) == len(match.outcomes) == len(match.agents)
    with pytest.raises(BridgeError, match="joined 1 of 2 games"):
        match_of(games("Ledger"), None, None, range(3, 5))


@pytest.fixture
def play(address):
    def invoke(line, typed=None, status=0):
        arguments = ["play", *f"{address}/{line}".split()]
        result = CliRunner().invoke(main, arguments, typed, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return invoke


def test_random_players_obey_their_masks_and_each_has_its_own_return(play):
    output = play("ConnectFour --text --seed 0 --episodes 30")
    assert output == play("ConnectFour --text --seed 0 --episodes 30")
    wins = [output.count(f"return {a} for player_0, {-a} for player_1") for a in (1, -1, 0)]
    assert sum(wins) == 30
    assert min(wins[:2]) > 0
    assert "for speaker_0" in play("Meeting --max-episode-steps 2")


def test_two_people_share_the_keyboard_and_a_full_column_is_refused(play):
    typed = "\n".join("00000001212121")
    output = play("ConnectFour --text --policy keyboard --episodes 1", typed)
    assert "Refused: 0 is not allowed now" in output
    assert "player_1> " in output
    assert "return 1 for player_0, -1 for player_1 in 13 steps (terminated)" in output


def test_two_people_share_a_window(play, monkeypatch):
    monkeypatch.setattr("iv4xrl.playing.window._LINGER_SECONDS", 0)
    press("0 1 0 1 0 1 2 1")
    output = play("ConnectFour --policy keyboard --episodes 1")
    assert "return -1 for player_0, 1 for player_1 in 8 steps" in output


def test_a_person_sees_neither_the_others_observation_nor_its_move_in_the_same_step(play):
    output = play("Together --agent right/../1 --episodes 1 --seed 0", "a\n")
    assert "You are right/../1." in output
    assert "left:" not in output
    assert output.index("right/../1: 1") < output.index("right/../1> ") < output.index("left> ")


def test_an_agent_that_is_not_there_is_refused(play):
    assert "has player_0, player_1" in play("ConnectFour --text --agent red", status=2)
    assert "--policy keyboard" in play("CartPole --text --agent red", status=2)
    assert "leave out --agent" in play("ConnectFour --agent player_0 --watch", status=2)
