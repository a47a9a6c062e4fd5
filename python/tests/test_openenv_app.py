"""The OpenEnv app: its sessions, routes and page."""

import psutil
import pytest

import iv4xrl
from openenv_sessions import ask, in_process
from servers import eventually, is_gone

pytestmark = pytest.mark.slow

WORDS = ["Infinity", "-Infinity", "NaN"]


@pytest.fixture(scope="module")
def extremes_jvm(compiled):
    with iv4xrl.Server("extremes.Extremes", classpath=[compiled("extremes")]) as server:
        yield server


@pytest.fixture
def extremes(extremes_jvm):
    with in_process(extremes_jvm.connect) as http:
        yield http


def test_infinity_nan_and_large_integers_survive_everywhere(extremes):
    with extremes.websocket_connect("/ws") as session:
        first = ask(session, "reset", options={"a": 1}, b=[2.5])["observation"]
        assert first["observation"] == first["info"]["values"] == WORDS
        assert first["info"]["most"] == 2**63 - 1
        assert first["info"]["options"] == {"a": 1, "b": [2.5]}
        assert ask(session, "step", action=0)["observation"]["observation"] == WORDS
        assert ask(session, "state")["values"] == WORDS
    assert extremes.post("/reset").json()["observation"]["observation"] == WORDS


@pytest.mark.parametrize("word", WORDS)
def test_a_transforms_reward_that_is_not_finite_travels_as_a_word(word):
    from iv4xrl.openenv.models import JavaObservation, make_json_safe

    outcome = make_json_safe(JavaObservation(observation=0, reward=float(word)))
    assert (outcome.reward, outcome.non_finite_reward) == (None, word)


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
    assert status(origin="http://[") == 403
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
