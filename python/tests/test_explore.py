import base64
import json
import os
import re
import shutil
from html.parser import HTMLParser
from pathlib import Path

import pytest
from click.testing import CliRunner

import iv4xrl
from iv4xrl.cli import main
from iv4xrl.exploring import explore
from iv4xrl.traces import Trace, replay
from jars import run_junit

EXAMPLES = Path(__file__).parents[2] / "examples"
ATM = EXAMPLES / "atm"
PATIENT = {"seconds": 120, "shrink_seconds": 120, "hang_seconds": 60}
"""With `max_findings`, a slow machine only takes longer, and finds no hang."""
HOSTILE = '</pre><script>alert(1)</script> " \\u000a */ \x1b[2J é😀\nnext'


@pytest.fixture
def hunt(compiled, tmp_path):
    def run(fault, **keywords):
        usual = PATIENT | {"max_findings": 1, "num_envs": 16, "config": {"fault": fault}}
        keywords = usual | {"classpath": compiled("faulty")} | keywords
        return explore("faulty.MachineEnv", tmp_path / "out", **keywords)

    return run


def command(*arguments):
    patient = [f"--{name.replace('_', '-')}={value}" for name, value in PATIENT.items()]
    return CliRunner().invoke(main, ["explore", *patient, *map(str, arguments)])


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


def test_the_command_shrinks_a_finding_and_keeps_the_systems_text_as_text(compiled, tmp_path):
    options = ["-c", compiled("faulty"), "--config", "fault=invariant", "--max-findings", 1]
    result = command("faulty.MachineEnv", *options, "--num-envs", 16, "--out", tmp_path)
    assert result.exit_code == 1
    assert "1. broken invariant: </pre>" in result.output
    assert "\x1b[2J" not in result.output
    summary = json.loads((tmp_path / "findings.json").read_text())
    assert summary["wrapper_faults"] == [], "a masked action was taken"
    (finding,) = summary["findings"]
    assert (finding["steps"], finding["flaky"]) == (4, False)
    steps = [e.arguments[0] for e in Trace(tmp_path / finding["trace"]) if e.kind == "step"]
    assert steps == [1, 2, 3, 0]
    page = Page(tmp_path / "index.html")
    assert "script" not in page.tags
    assert "svg" in page.tags
    assert page.text.count(HOSTILE) >= 6
    assert len(page.links) == 3
    assert all((tmp_path / link).is_file() for link in page.links)


def test_ctrl_c_ends_the_search_and_a_fault_of_the_wrapper_is_no_finding(hunt):
    keys = iter([0, 1, 2, 3, 0])

    def policy(observation, mask):
        key = next(keys, None)
        if key is None:
            raise KeyboardInterrupt
        return key

    result = hunt("wrapper", policy=policy, coverage=[], num_envs=1, jvm_options="-Xss2m -Xmx256m")
    assert result.findings == []
    (fault,) = result.wrapper_faults
    assert fault.fault.place.startswith("faulty.MachineEnv.step:")
    assert fault.episode.actions == [1, 2, 3, 0]


def test_a_fault_that_does_not_come_every_time_is_flaky(hunt):
    (finding,) = hunt("flaky", policy="random", coverage=[]).findings
    assert finding.flaky
    assert 0 < finding.reproduced < finding.replays


def test_what_a_policy_raises_comes_out_of_the_search(hunt):
    with pytest.raises(ZeroDivisionError):
        hunt("none", policy=lambda observation, mask: 1 // 0, coverage=[], num_envs=1)


def test_a_missing_class_is_a_fault_of_the_set_up_and_a_log_gets_no_bar(compiled, tmp_path):
    classes = shutil.copytree(compiled("faulty"), tmp_path / "classes")
    (classes / "faulty" / "Machine$Gear.class").unlink()
    result = command("faulty.MachineEnv", "-c", classes, "--out", tmp_path / "out")
    assert result.exit_code == 2
    assert "cannot run: java.lang.NoClassDefFoundError: faulty/Machine$Gear" in result.output
    assert "exploring" not in result.output
    assert not (tmp_path / "out" / "tests").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["tcp://127.0.0.1:1"], "name the class, not an address"),
        (["CartPole", "--no-coverage"], "guided play needs coverage"),
        (["CartPole", "--policy", "gided"], "there is no file gided"),
        (["CartPole", "--coverage", "no.such.*"], "match no class on the class path"),
        (["CartPole", "--config", "wheels=3"], "bad config: unknown key"),
        (["CartPole", "--out", Path(__file__).parent], "is in use"),
    ],
)
def test_a_command_that_cannot_work_says_why(arguments, message):
    result = command(*arguments)
    assert result.exit_code == 2
    assert message in result.output


def test_a_missing_source_folder_is_refused_before_the_search(tmp_path):
    with pytest.raises(ValueError, match="source folder 'scr' does not exist"):
        explore("CartPole", tmp_path / "out", seconds=1, sources=["scr"])
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
def test_a_sound_system_exits_with_zero(tmp_path):
    result = command("GridWorld", "--seconds", 0.5, "--out", tmp_path)
    assert result.exit_code == 0
    assert re.search(r"No findings .* covered [1-9]\d* of \d+ branches", result.output)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "title", "length"),
    [
        ("exit", "JVM crash (exit status 7)", 4),
        ("hang", "hang in faulty.Machine.spin", 4),
        ("overflow", "java.lang.StackOverflowError in faulty.Machine.ping", 4),
        ("exception", "java.lang.NumberFormatException in faulty.Machine.fire", 4),
        ("reset", f"broken invariant: {HOSTILE}", 0),
    ],
    ids=lambda value: str(value)[:9],
)
def test_each_kind_of_fault_is_shrunk_and_its_trace_and_test_reproduce_it(
    hunt, compiled, closing, tmp_path, fault, title, length
):
    (finding,) = hunt(fault, hang_seconds=2 if fault == "hang" else 60).findings
    assert finding.fault.title.startswith(title)
    assert (len(finding.episode.actions), finding.flaky, finding.frame) == (length, False, HOSTILE)
    out, classes = tmp_path / "out", compiled("faulty")
    if fault != "hang":
        env = closing(
            iv4xrl.launch("faulty.MachineEnv", classpath=classes, config={"fault": fault})
        )
        verdict = replay(Trace(out / finding.trace), env)
        assert (verdict.difference, len(verdict.failures)) == (None, 1)
    if fault != "exit":
        (failure,) = run_junit([out / finding.test], [classes], tmp_path).values()
        words = {"hang": "TimeoutException", "reset": "BrokenInvariantError"}
        assert words.get(fault, finding.fault.name) in failure


@pytest.mark.slow
def test_a_generated_test_carries_config_and_actions_of_every_space(compiled, tmp_path):
    config = {"limit": 3, "names": [HOSTILE], "weights": {"a": float("inf"), "b": 0.1}}
    keywords = {"classpath": compiled("faulty"), "config": config, "num_envs": 4}
    out = tmp_path / "out"
    (finding,) = explore("faulty.Picky", out, max_findings=1, **PATIENT, **keywords).findings
    assert len(finding.episode.actions) == 3
    assert "part2(replay);" in (out / finding.test).read_text()
    assert [action["byte"].tolist() for action in finding.episode.actions] == [[128]] * 3
    assert [event.kind for event in Trace(out / finding.trace)] == ["reset", "step", "step", "step"]
    (failure,) = run_junit([out / finding.test], [compiled("faulty")], tmp_path).values()
    assert "BrokenInvariantError: fewAreLarge" in failure
    (picture,) = [link for link in Page(out / "index.html").links if link.startswith("data:")]
    assert base64.b64decode(picture.split(",")[1]).startswith(b"\x89PNG")


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(10 if os.environ.get("SOAK") else 1))
def test_all_five_planted_faults_give_tests_that_pass_only_once_mended(tmp_path, seed):
    out, environment = tmp_path / "out", ATM / "CashMachineEnv.java"
    result = explore(environment, out, max_findings=5, seed=seed, **PATIENT)
    assert sorted(len(finding.episode.actions) for finding in result.findings) == [2, 4, 6, 8, 12]
    tests = [out / finding.test for finding in result.findings]
    faulty = (ATM / "CashMachine.java").read_text()
    plant = re.compile(r"// Fault \d\. Mended: (.*)\n.*")
    for name, source in (("faulty", faulty), ("mended", plant.sub(r"\1", faulty))):
        (tmp_path / name).mkdir()
        system = tmp_path / name / "CashMachine.java"
        system.write_text(source)
        outcomes = run_junit([system, environment, *tests], [], tmp_path / name)
        assert len(outcomes) == 5
        for finding in result.findings:
            failure = outcomes[f"atm.{Path(finding.test).stem}"]
            assert finding.fault.name in failure if name == "faulty" else failure is None


@pytest.mark.slow
def test_a_fault_in_a_library_from_maven_central_is_found_and_shrunk(tmp_path):
    breaker = EXAMPLES / "breaker"
    keywords = {"classpath": breaker, "coverage": ["io.github.resilience4j.*"], "max_findings": 1}
    result = explore(breaker / "BreakerEnv.java", tmp_path, **PATIENT, **keywords)
    (finding,) = result.findings
    assert finding.fault.name == "java.lang.ArithmeticException"
    assert finding.fault.place.startswith("io.github.resilience4j.core.metrics.")
    assert len(finding.episode.actions) <= 6
    counts = [branches.covered for _, branches in result.coverage]
    assert counts == sorted(counts)
    assert counts[-1] > 20


@pytest.mark.slow
def test_a_trained_policy_plays_within_its_masks(compiled, tmp_path):
    target = ["faulty.MachineEnv", "-c", compiled("faulty")]
    trained = CliRunner().invoke(
        main, ["train", *target, "--steps", "1", "--out", str(tmp_path / "m")]
    )
    assert trained.exit_code == 0, trained.output
    options = ["--config", "fault=exception", "--policy", tmp_path / "m", "--max-findings", 1]
    result = command(*target, *options, "--num-envs", 8, "--out", tmp_path / "out")
    assert result.exit_code == 1
    assert "NumberFormatException" in result.output
    assert "wrapper" not in result.output
