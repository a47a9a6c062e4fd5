"""`iv4xrl openenv` against the stock client and validator of OpenEnv, which each test imports."""

import contextlib
import functools
import json
import math
import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from click.testing import CliRunner

import iv4xrl
from iv4xrl.cli import main
from servers import eventually, is_gone

pytestmark = pytest.mark.slow

WORDS = ["Infinity", "-Infinity", "NaN"]

# Runs the command, and notes each host that Python looks up or connects to.
WATCHED = """
import sys
from iv4xrl.cli import main

def watch(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        print(arguments[0], file=log, flush=True)
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        print(arguments[1][0], file=log, flush=True)

log = open("hosts.txt", "w")
sys.addaudithook(watch)
main()
"""

TRANSFORMS = """
import numpy as np
from openenv.core.env_server import Transform

class Count(Transform):
    seen = 0

    def __call__(self, outcome):
        self.seen += 1
        outcome.metadata["seen"] = np.int64(self.seen)
        return outcome

def double(outcome):
    if outcome.reward is not None:
        outcome.reward *= 2
    return outcome
"""


@contextlib.contextmanager
def served(folder, *arguments):
    command = [sys.executable, "-c", WATCHED, "openenv", *arguments, "--port=0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            process.url = process.stdout.readline().split()[-1]
            process.folder = folder
            yield process
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def cartpole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("openenv")
    (folder / "shaping.py").write_text(TRANSFORMS)
    transforms = ["--transform=shaping:Count", "--transform=shaping:double"]
    with served(folder, "CartPole", "--max-episode-steps=5", *transforms) as process:
        yield process


def client(url):
    from openenv.core import GenericEnvClient

    return GenericEnvClient(base_url=url).sync()


def get(url):
    import httpx

    return httpx.get(url, follow_redirects=True, timeout=60, trust_env=False)


def in_process(connect, **keywords):
    from starlette.testclient import TestClient

    from iv4xrl.openenv import create_app

    return TestClient(create_app(connect, **{"web": False} | keywords), "http://127.0.0.1")


def ask(session, kind, **data):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    session.send_json({"type": kind} if kind == "state" else {"type": kind, "data": data})
    return json.loads(session.receive_text(), parse_constant=refuse)["data"]


@pytest.fixture(scope="module")
def extremes_jvm(compiled):
    with iv4xrl.Server("extremes.Extremes", classpath=[compiled("extremes")]) as server:
        yield server


@pytest.fixture
def extremes(extremes_jvm):
    with in_process(extremes_jvm.connect) as http:
        yield http


def test_sessions_at_once_each_match_gymnasium_and_share_one_jvm(cartpole):
    import gymnasium as gym

    def play(seed):
        reference = gym.make("CartPole-v1", max_episode_steps=5)
        first = env[seed].reset(seed=seed, episode_id=f"game {seed}")
        assert first.observation["observation"] == reference.reset(seed=seed)[0].tolist()
        for count in range(1, 6):
            result = env[seed].step({"action": count % 2})
            observation, reward, _, truncated, _ = reference.step(count % 2)
            assert result.observation["observation"] == pytest.approx(observation, abs=1e-6)
            assert (result.done, result.observation["truncated"]) == (truncated, truncated)
            assert (result.reward, result.metadata) == (2 * reward, {"seen": count + 1})
        state = env[seed].state()
        assert (state["episode_id"], state["step_count"]) == (f"game {seed}", 5)

    with contextlib.ExitStack() as stack, ThreadPoolExecutor(8) as pool:
        env = [stack.enter_context(client(cartpole.url)) for _ in range(8)]
        list(pool.map(play, range(8)))
        assert len(psutil.Process(cartpole.pid).children(recursive=True)) == 1


def test_a_bad_action_is_explained_and_the_session_goes_on(cartpole):
    with client(cartpole.url) as env:
        with pytest.raises(RuntimeError, match="before the first reset"):
            env.step({"action": 0})
        env.reset()
        with pytest.raises(RuntimeError, match="7 is not an integer from 0 to 1"):
            env.step({"action": 7})
        assert env.step({"action": 1}).reward == 2


def test_openenv_validates_the_running_server(cartpole):
    from openenv.cli.__main__ import app
    from typer.testing import CliRunner as TyperRunner

    result = TyperRunner().invoke(app, ["validate", "--url", cartpole.url, "--json"])
    assert result.exit_code == 0, result.output
    assert json.loads(result.output)["summary"]["failed_criteria"] == []


def test_neither_the_server_nor_its_page_turns_to_another_host(cartpole):
    assert cartpole.url.startswith("http://127.0.0.1:")
    assert "CartPole" in get(f"{cartpole.url}/web").text
    config = get(f"{cartpole.url}/web/config").json()
    assert (config["analytics_enabled"], config["stylesheets"]) == (False, [])
    assert not re.search(r"@import|url\(.?http", get(f"{cartpole.url}/web/theme.css").text)
    assert get(f"{cartpole.url}/docs").status_code == 404
    hosts = set((cartpole.folder / "hosts.txt").read_text().split())
    assert hosts <= {"127.0.0.1", "localhost"}


def test_a_running_server_is_served_by_its_address_and_an_interrupt_ends_cleanly(server, tmp_path):
    with served(tmp_path, f"{server.address}/GridWorld", "--config=size=9", "--no-web") as process:
        schema = get(f"{process.url}/schema").json()["observation"]["properties"]["observation"]
        assert schema["properties"]["agent"]["items"]["maximum"] == 8
        assert get(f"{process.url}/web").status_code == 404
        with client(process.url) as env:
            env.reset()
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = CliRunner().invoke(main, ["openenv", "CartPole", f"--port={port}"])
    assert result.exit_code == 1
    assert f"cannot listen on 127.0.0.1, port {port}" in result.output


def test_a_transform_that_is_not_there_is_named():
    result = CliRunner().invoke(main, ["openenv", "CartPole", "--port=0", "--transform=json:nil"])
    assert "cannot load 'json:nil'" in result.output


def test_infinity_nan_and_large_integers_survive_everywhere(extremes):
    with extremes.websocket_connect("/ws") as session:
        first = ask(session, "reset", options={"a": 1}, b=[2.5])["observation"]
        assert first["observation"] == first["info"]["values"] == WORDS
        assert first["info"]["most"] == 2**63 - 1
        assert first["info"]["options"] == {"a": 1, "b": [2.5]}
        for action, word in enumerate(WORDS):
            result = ask(session, "step", action=action)
            assert (result["reward"], result["observation"]["non_finite_reward"]) == (None, word)
        assert ask(session, "state")["values"] == WORDS
    assert extremes.post("/reset").json()["observation"]["observation"] == WORDS


def test_an_exception_or_a_dead_jvm_is_reported_and_a_reset_recovers(extremes):
    with extremes.websocket_connect("/ws") as session:
        ask(session, "reset")
        assert "ArrayIndexOutOfBoundsException" in ask(session, "step", action=3)["message"]
        ask(session, "reset")
        pid = ask(session, "state")["pid"]
        psutil.Process(pid).kill()
        eventually(lambda: is_gone(pid))
        assert ask(session, "step", action=0)["code"] == "EXECUTION_ERROR"
        assert ask(session, "reset")["observation"]["observation"] == WORDS
        assert ask(session, "state")["pid"] != pid


def test_a_step_that_hangs_holds_up_no_other_session(fixtures):
    count, hang = 0, 4
    with (
        iv4xrl.Server("fixtures.Puppet", classpath=[fixtures]) as jvm,
        in_process(jvm.connect) as http,
        http.websocket_connect("/ws") as stuck,
        http.websocket_connect("/ws") as other,
    ):
        ask(stuck, "reset")
        stuck.send_json({"type": "step", "data": {"action": hang}})
        ask(other, "reset")
        assert ask(other, "step", action=count)["observation"]["observation"]["z"] == [1]
        jvm.close()
        assert "no reply" not in stuck.receive_json()["data"]["message"]


def test_of_the_http_routes_only_reset_opens_an_instance(extremes_jvm):
    opened = []

    def connect(**keywords):
        opened.append(extremes_jvm.connect(**keywords))
        return opened[-1]

    with in_process(connect) as http:
        (probe,) = opened
        assert http.get("/metadata").json()["name"] == "Extremes"
        assert http.get("/state").json()["step_count"] == 0
        refused = http.post("/step", json={"action": {"action": 0}})
        assert (refused.status_code, "/ws" in refused.json()["detail"]) == (409, True)
        assert http.post("/reset", json={"options": 3}).status_code == 422
        assert opened == [probe]
        assert http.post("/reset", json={"seed": 1}).status_code == 200
        assert [env.server_pid for env in opened] == [probe.server_pid] * 2


def test_sessions_past_the_limit_are_refused(extremes_jvm):
    with (
        in_process(extremes_jvm.connect, max_sessions=1) as http,
        http.websocket_connect("/ws") as first,
    ):
        ask(first, "reset")
        with http.websocket_connect("/ws") as second:
            assert second.receive_json()["data"]["code"] == "CAPACITY_REACHED"


def test_pages_of_other_sites_are_refused(extremes):
    from starlette.websockets import WebSocketDisconnect

    def status(**headers):
        return extremes.post("/reset", headers=headers).status_code

    assert status(origin="http://127.0.0.1") == 200
    assert status(origin="http://127.0.0.1:81") == 403
    assert status(origin="http://site.test", host="site.test") == 403
    with (
        pytest.raises(WebSocketDisconnect),
        extremes.websocket_connect("/ws", headers={"origin": "http://site.test"}),
    ):
        pass


def test_the_page_shows_rendered_text_as_text_and_offers_only_allowed_actions(extremes_jvm):
    from iv4xrl.openenv import page

    with extremes_jvm.connect(render_mode="ansi") as env:
        _, info = env.reset()
        assert page.frame_html(env.render()) == "<pre>&lt;script&gt;alert(1)&lt;/script&gt;</pre>"
        assert [label for label, _ in page.buttons(env.action_space, {"info": info})] == list("012")


BOX = ["Box", "float32", [2], -1, 1]
UNBOUNDED = ["Box", "float64", [2], -math.inf, math.inf]
DISCRETE = ["Discrete", 3, -1]
NO_EDGES = {"edges": None, "edge_links": None}

# A space, values inside it besides its samples, and a value outside it.
SPACES = [
    (BOX, [], [0.5]),
    (UNBOUNDED, [["Infinity", "-Infinity"]], ["NaN", 0]),
    (["Box", "uint8", [2, 2, 3], 0, 255], [], [[0, 0], [0, 0]]),
    (["Box", "bool", [2], 0, 1], [], [True]),
    (["Box", "float16", [], 0, 1], [], "much"),
    (DISCRETE, [-1], 2),
    (["MultiDiscrete", [2], [2, 5], [1, 0]], [[2, 4]], [3, 4]),
    (["MultiBinary", [2, 2]], [], [[0, 1], [1, 2]]),
    (["Text", 0, 8, None], ["NaN", "é😀\n", ""], "123456789"),
    (["Text", 1, 4, "a-^]\\"], ["a-^]"], "ab"),
    (["Tuple", [DISCRETE, UNBOUNDED]], [[0, ["Infinity", 0]]], [0]),
    (["Dict", {"z": BOX, "a": DISCRETE}], [], {"z": [0, 0]}),
    (["Sequence", UNBOUNDED, False], [[], [["Infinity", 0]]], [[0]]),
    (["Sequence", DISCRETE, True], [[]], [5]),
    (["Sequence", ["Dict", {"p": UNBOUNDED}], True], [{"p": [["Infinity", 1]]}], {"p": [[0]]}),
    (["OneOf", [DISCRETE, UNBOUNDED]], [[1, ["-Infinity", 0]]], [0, [0, 0]]),
    (["Graph", UNBOUNDED, DISCRETE], [{"nodes": [["Infinity", 0]], **NO_EDGES}], {"nodes": []}),
    (["Graph", DISCRETE, None], [], {"nodes": [9], **NO_EDGES}),
]


@pytest.mark.parametrize(("space", "inside", "outside"), SPACES, ids=[str(s[0]) for s in SPACES])
def test_the_schema_and_java_agree_on_each_space_and_values_come_back_unchanged(
    server, space, inside, outside
):
    from jsonschema import Draft202012Validator

    connect = functools.partial(iv4xrl.connect, server.address, "Mirror", config={"space": space})
    with in_process(connect) as http, http.websocket_connect("/ws") as session:
        schemas = http.get("/schema").json()
        actions, outcomes = (
            Draft202012Validator(schemas[key]) for key in ("action", "observation")
        )
        Draft202012Validator.check_schema(schemas["action"])
        samples = [ask(session, "reset", seed=seed)["observation"] for seed in range(10)]
        for value in [*(sample["observation"] for sample in samples), *inside]:
            actions.validate({"action": value})
            outcome = ask(session, "step", action=value)["observation"]
            outcomes.validate(outcome)
            assert outcome["observation"] == value
        assert not actions.is_valid({"action": outside})
        assert ask(session, "step", action=outside)["code"] == "EXECUTION_ERROR"


def test_a_graph_may_give_its_edges_as_empty_lists(server):
    config = {"space": ["Graph", DISCRETE, DISCRETE]}
    connect = functools.partial(iv4xrl.connect, server.address, "Mirror", config=config)
    with in_process(connect) as http, http.websocket_connect("/ws") as session:
        ask(session, "reset")
        result = ask(session, "step", action={"nodes": [1], "edges": [], "edge_links": []})
        assert result["observation"]["observation"] == {"nodes": [1], **NO_EDGES}
