"""The rules that every text gym shares, its task files, and Echo."""

import codecs
import json

import pytest
from gymnasium.error import InvalidAction
from gymnasium.utils.env_checker import data_equivalence

import iv4xrl
from servers import HandStarted

TASKS = [
    {"id": "a", "riddle": "Où est le café ? ☕🙂"},
    {"id": "b", "riddle": "Two\nlines"},
    {"id": 3, "riddle": "Three"},
]
CLEAN = json.dumps(TASKS, indent=2, ensure_ascii=False)


@pytest.fixture(scope="module")
def riddle_server(compiled, tmp_path_factory):
    file = tmp_path_factory.mktemp("tasks") / "riddles.json"
    options = {"classpath": [compiled("textgyms")], "jvm_options": [f"-Driddles={file}"]}
    with HandStarted("textgyms.Riddles", **options) as running:
        yield running, file


@pytest.fixture
def riddles(riddle_server, closing):
    running, file = riddle_server

    def start(content=None, render_mode=None, **config):
        file.write_bytes(CLEAN.encode() if content is None else content)
        env = closing(iv4xrl.connect(running.address, config=config, render_mode=render_mode))
        env.reset(seed=0)
        return env

    return start


def ids(env, count):
    return [env.reset(seed=None if each else 1)[1]["data_id"] for each in range(count)]


@pytest.mark.parametrize(
    ("action", "feedback"),
    [
        ("[action] Is it big?", "asked <Is it big?>"),
        (" \n[ ACTION ]\tZoë ☕ [finish] \n", "asked <Zoë ☕ [finish]>"),
        ("[action]", "asked <>"),
        ("[hINT] please", "hint a <please>"),
    ],
)
def test_a_prefix_picks_its_handler_whatever_its_case_and_spacing(riddles, action, feedback):
    env = riddles(data_mode="single", data_source="a")
    observation, *outcome, _ = env.step(action)
    assert observation["feedback"] == feedback
    assert outcome == [0, False, False]
    assert observation in env.observation_space


@pytest.mark.parametrize("action", ["", "hello", "[ask] x", "[action x", "so [answer] 1", "[]"])
def test_an_unknown_prefix_spends_the_step_and_lists_the_prefixes(riddles, action):
    observation, *outcome, _ = riddles().step(action)
    assert "[action], [hint], [answer] or [finish]" in observation["feedback"]
    assert observation["step_count"] == 1
    assert outcome == [0, False, False]


def test_finish_ends_the_episode_with_nothing(riddles):
    assert riddles().step("[Finish]")[1:4] == (0, True, False)


@pytest.mark.parametrize(
    ("config", "rewards"),
    [
        ({}, [0.5, 0, 0.25]),
        ({"reward_scale": 3}, [1, 0, 0.75]),
        ({"step_penalty": 0.125}, [0.375, 0, 0]),
        (
            {"reward_scale": 3, "step_penalty": 0.125, "normalize_rewards": False},
            [1.375, -0.25, 0.375],
        ),
    ],
)
def test_an_answer_earns_what_it_adds_to_the_best_score(riddles, config, rewards):
    env = riddles(**config)
    steps = [env.step(f"[answer] {score}") for score in (0.5, 0.25, 0.75)]
    assert [step[1] for step in steps] == rewards
    assert [step[0]["current_score"] for step in steps] == [0.5, 0.5, 0.75]
    assert steps[-1][4]["total_reward"] == sum(rewards)
    observation, info = env.reset()
    assert observation["step_count"] == observation["current_score"] == info["total_reward"] == 0


@pytest.mark.parametrize(("config", "threshold"), [({}, 0.8), ({"success_threshold": 0.3}, 0.3)])
def test_a_score_at_the_threshold_ends_the_episode(riddles, config, threshold):
    env = riddles(**config)
    assert not env.step(f"[answer] {threshold - 0.01}")[2]
    assert env.step(f"[answer] {threshold}")[2]


@pytest.mark.parametrize(("config", "steps"), [({}, 20), ({"max_steps": 2}, 2)])
def test_max_steps_truncates(riddles, config, steps):
    env = riddles(**config)
    assert [env.step("[action]")[3] for _ in range(steps)] == [False] * (steps - 1) + [True]


def test_a_score_outside_0_to_1_is_the_gyms_error(riddles):
    with pytest.raises(iv4xrl.JavaError, match="the score is NaN"):
        riddles().step("[answer] NaN")


def test_random_mode_follows_the_seed_and_reaches_every_task(riddles):
    env = riddles()
    assert ids(env, 30) == ids(env, 30)
    assert set(ids(env, 30)) == {"a", "b", "3"}
    assert set(ids(riddles(data_source=["b", 3]), 30)) == {"b", "3"}


def test_single_mode_repeats_and_list_mode_cycles(riddles):
    assert ids(riddles(data_mode="single", data_source=3), 3) == ["3"] * 3
    assert ids(riddles(data_mode="list", data_source=[3, "a"]), 5) == ["3", "a", "3", "a", "3"]
    assert ids(riddles(data_mode="list"), 4) == ["a", "b", "3", "a"]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"data_source": "riddles.json"}, "no task has the id 'riddles.json'; the ids are a, b, 3"),
        ({"data_source": [1.5]}, "id is 1.5; it must be text or an integer"),
        ({"data_source": []}, "data_source names no task"),
        ({"data_mode": "single"}, "needs one task's id"),
        ({"data_mode": "shuffled"}, "RANDOM, SINGLE, LIST"),
        ({"max_steps": 0}, "max_steps is 0"),
        ({"reward_scale": float("nan")}, "reward_scale is NaN"),
        ({"step_penalty": float("inf")}, "step_penalty is Infinity"),
        ({"success_threshold": 80}, "success_threshold is 80"),
    ],
)
def test_bad_config_is_refused_by_name(riddles, config, message):
    with pytest.raises(iv4xrl.BridgeError, match=message):
        riddles(**config)


def test_a_snapshot_holds_the_conversation_and_the_place_in_the_list(riddles):
    env = riddles(data_mode="list")
    env.step("[answer] 0.5")
    saved = env.snapshot()
    first = env.step("[answer] 0.75"), env.reset()
    env.restore(saved)
    assert data_equivalence((env.step("[answer] 0.75"), env.reset()), first, exact=True)


def test_a_gym_with_state_of_its_own_restores_it_or_has_no_snapshot(compiled, closing):
    names = ["textgyms.Counting", "textgyms.Counting.Saved"]
    server = closing(HandStarted(*names, classpath=[compiled("textgyms")]))
    careless, careful = (closing(iv4xrl.connect(server.address, n)) for n in ("Counting", "Saved"))
    careless.reset()
    with pytest.raises(iv4xrl.JavaError, match=r"Counting .* Override snapshot\(\)"):
        careless.snapshot()
    assert careless.step("[action]")[0]["feedback"] == "1"
    careful.reset()
    saved = careful.snapshot()
    careful.step("[action]")
    careful.restore(saved)
    assert careful.step("[action]")[0]["feedback"] == "1"


def test_ansi_shows_the_task_and_then_each_exchange(riddles):
    env = riddles(render_mode="ansi", data_source=3)
    assert env.render().startswith("Three\nSolve it.\n")
    env.step("[action] why")
    assert env.render() == "> [action] why\nasked <why>\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        codecs.BOM_UTF8 + CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.encode("utf-16"),
        json.dumps(TASKS).encode(),
    ],
    ids=["clean", "bom-crlf", "utf-16", "escaped"],
)
def test_a_task_file_reads_the_same_however_it_was_saved(riddles, content):
    env = riddles(content, data_mode="list")
    riddles_seen = [env.reset(seed=None if each else 0)[0]["description"] for each in range(3)]
    assert riddles_seen == [task["riddle"] for task in TASKS]


def test_an_id_that_a_table_exported_with_a_point_is_that_integer(riddles):
    assert riddles(b'[{"id": 7.0, "riddle": "x"}]', data_source=7).reset()[1]["data_id"] == "7"


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
@pytest.mark.parametrize(
    ("third_line", "message"),
    [
        (b'{"id": 2 "riddle": "x"}]', "not JSON.*comma"),
        (b'{"id": 2, "riddle": "x"},]', "not JSON"),
        (b'{"id": 2, "riddle": "x', "not JSON.*end-of-input"),
        ('{"id": 2, "riddle": "café au lait"}]'.encode("cp1252"), "not JSON in UTF-8"),
        (b'{"id": 2, "riddle": "x", "riddle": "y"}]', "not JSON.*Duplicate.*riddle"),
        (b'{"id": "1",\n"riddle": "x"}]', "an earlier task has the id '1'"),
        (b'{"riddle": "x"}]', "the task has no 'id'"),
        (b'{"id": 2.5, "riddle": "x"}]', "a task's id is 2.5"),
        (b'{"id": 2}]', "missing key 'riddle'"),
        (b'{"id": 2, "ridle": "x"}]', "unknown key 'ridle'"),
        (b'{"id": 2, "riddle": null}]', "key 'riddle': null is not of type String"),
        (b'"x"]', "the file must be one list"),
        (b'{"id": 2, "riddle": "x"}][]', "the file must be one list"),
    ],
)
def test_a_broken_task_file_is_named_with_its_line(riddles, newline, third_line, message):
    content = newline.join([b"[", b'{"id": 1, "riddle": "x"},', third_line])
    with pytest.raises(iv4xrl.JavaError, match=rf"riddles\.json, line 3: {message}"):
        riddles(content)


@pytest.mark.parametrize("content", [b"", b"[]", b'{"id": 1, "riddle": "x"}'])
def test_a_file_without_a_list_of_tasks_says_what_it_should_hold(riddles, content):
    with pytest.raises(iv4xrl.JavaError, match="line 1: the file must be one list of tasks"):
        riddles(content)


@pytest.mark.parametrize("message", ["", "hi", "é🙂\0\n", "[finish]", "x" * 100_000], ids=len)
def test_echo_returns_the_message_and_its_length(connect, transport, message):
    env = connect("Echo", transport=transport, render_mode="ansi")
    assert env.reset()[0] == {"echoed_message": "", "message_length": 0}
    observation, *outcome, _ = env.step(message)
    assert observation == {"echoed_message": message, "message_length": len(message)}
    assert outcome == [min(0.1 * len(message), 1), False, False]
    assert env.render() == message + "\n"


def test_echo_refuses_a_message_past_its_limit(connect):
    env = connect("Echo")
    env.reset()
    with pytest.raises(InvalidAction):
        env.step("x" * 250_001)
