import re
import xml.etree.ElementTree as ET
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

import iv4xrl
from iv4xrl.coverage import write_report
from jars import fetch, java_command

SYSTEM = "faulty.Machine"


@pytest.fixture
def machine(compiled, closing):
    def start(**keywords):
        function = iv4xrl.launch_vec if "num_envs" in keywords else iv4xrl.launch
        return closing(function("faulty.MachineEnv", classpath=compiled("faulty"), **keywords))

    return start


def news(env, actions):
    env.reset(seed=0)
    return [env.step(action)[4]["new_coverage"] for action in actions]


def test_a_broken_invariant_raises_under_its_name_and_coverage_is_off_by_default(machine, tmp_path):
    env = machine(config={"fault": "invariant"})
    assert "new_coverage" not in env.reset()[1]
    for action in (1, 2, 3):
        env.step(action)
    with pytest.raises(iv4xrl.JavaError) as raised:
        env.step(0)
    assert raised.value.java_class.endswith(".BrokenInvariantError")
    assert raised.value.java_message.startswith("</pre><script>")
    with pytest.raises(iv4xrl.BridgeError, match="coverage is off"):
        write_report(env, tmp_path)


@pytest.mark.parametrize("threaded", [False, True])
def test_a_step_reports_only_what_is_new_in_its_episode(machine, threaded):
    env = machine(coverage=[SYSTEM], coverage_reward=True, config={"threaded": threaded})
    first = news(env, [0, 0, 1, 2])
    assert [count > 0 for count in first] == [True, False, True, True]
    assert news(env, [0, 0, 1, 2]) == first, "class initialisers must not count"
    _, reward, *_, info = env.step(3)
    assert reward == info["new_coverage"] > 0
    source = (Path(__file__).parent / "java/faulty/Machine.java").read_text("utf-8").splitlines()
    lines = [source[int(place.split(":")[1]) - 1].strip() for place in env.call("newLines")]
    assert "stage = 3;" in lines
    assert "stage = 2;" not in lines


@pytest.mark.parametrize("share", [(), ["faulty.*"]], ids=["copied", "shared"])
def test_each_instance_has_its_own_coverage_and_the_report_has_all(machine, tmp_path, share):
    envs = machine(num_envs=3, coverage=[SYSTEM], share=share)
    assert (SYSTEM in envs.copied_classes) == (not share)
    counts = np.array(news(envs, [[0, 1, 0], [0, 2, 1], [0, 3, 2]]))
    assert (counts > 0).T.tolist() == [[True, False, False], [True] * 3, [True] * 3]
    assert counts[0, 0] == counts[0, 2]
    branches = write_report(envs, tmp_path, Path(__file__).parent / "java")
    assert 0 < branches.covered < branches.total
    assert branches.covered == counters(tmp_path / "jacoco.xml")["BRANCH"][0]
    page = (tmp_path / "faulty" / "Machine.java.html").read_text("utf-8")
    assert re.search(r'class="fc"[^>]*> +stage = 3;', page)
    assert re.search(r'class="nc"[^>]*> +fire\(\);', page)


def counters(path):
    found = ET.parse(path).getroot().findall("counter")
    return {c.get("type"): (int(c.get("covered")), int(c.get("missed"))) for c in found}


def test_gym_make_takes_coverage_and_a_snapshot_restores_it(closing):
    env = closing(gym.make("iv4xrl/GridWorld-v0", coverage="eu.iv4xr.rl.environment.grid.*"))
    env.reset(seed=0)
    saved = env.unwrapped.snapshot()
    info = env.step(0)[4]
    env.unwrapped.restore(saved)
    assert env.step(0)[4] == info
    assert info["new_coverage"] > 0
    assert "distance" in info


def test_a_pattern_that_can_measure_nothing_is_refused(machine):
    with pytest.raises(iv4xrl.BridgeError, match=r"\(fualty\.\*\) match no class"):
        machine(coverage=["fualty.*"])
    with pytest.raises(ValueError, match="not a class name with wildcards"):
        machine(coverage=["faulty/Machine.java"])
    with pytest.raises(ValueError, match="coverage_reward needs coverage"):
        machine(coverage_reward=True)


@pytest.mark.slow
def test_the_report_equals_that_of_jacocos_own_agent_and_tool(machine, compiled, tmp_path):
    agent, tool = (
        fetch("org.jacoco:org.jacoco.agent:0.8.16:jar:runtime"),
        fetch("org.jacoco:org.jacoco.cli:0.8.16:jar:nodeps"),
    )
    ours = machine(coverage=["faulty.*"])
    theirs = machine(jvm_options=[f"-javaagent:{agent}=destfile={tmp_path / 'theirs.exec'}"])
    for env in (ours, theirs):
        env.reset(seed=0)
        for action in (0, 1, 2, 3, 0, 1, 3):
            env.step(action)
    write_report(ours, tmp_path / "ours")
    theirs.close()
    arguments = ["--classfiles", compiled("faulty"), "--xml", tmp_path / "theirs.xml"]
    assert (
        java_command("-jar", tool, "report", tmp_path / "theirs.exec", *arguments).returncode == 0
    )
    assert counters(tmp_path / "ours" / "jacoco.xml") == counters(tmp_path / "theirs.xml")
