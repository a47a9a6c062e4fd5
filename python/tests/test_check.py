"""`iv4xrl check`, on environments that are each broken in one way."""

import re

import pytest
from click.testing import CliRunner

from iv4xrl.cli import main
from servers import HandStarted

FINDINGS = {
    "outside": r"outside its space: key 'level': .*70",
    "nan": r"The reward of step \d+ .* is NaN|step after .* of episode \d+ .* gave the reward NaN",
    "throws": r"ArithmeticException: / by zero\s+at faulty.Faulty.step",
    "unseeded": "The same seed and actions do not give the same episode",
    "leaks": "State leaks across resets",
    "shares": "Instances affect each other",
}


def check(*arguments):
    result = CliRunner().invoke(main, ["check", *arguments], catch_exceptions=False)
    return result.exit_code, result.output


@pytest.fixture
def check_class(compiled):
    return lambda name, *more: check(f"faulty.{name}", "-c", compiled("faulty"), *more)


@pytest.fixture(scope="module")
def address(compiled):
    with HandStarted("faulty.Faulty", classpath=[compiled("faulty")]) as server:
        yield server.address


def test_a_sound_environment_passes_with_its_speed_on_both_sides():
    status, output = check("iv4xrl/GridWorld-v0", "--config", "size=4")
    assert status == 0
    assert re.fullmatch(r"No problem found .*\nSpeed: .* Java.\nSpeed: .* Python.\n", output)


@pytest.mark.slow
@pytest.mark.parametrize("fault", FINDINGS)
def test_a_class_with_one_fault_gets_that_finding_alone(check_class, fault):
    status, output = check_class("Faulty", "--config", f"fault={fault}")
    assert (status, output[:9]) == (1, "1 problem")
    assert re.search(FINDINGS[fault], output)


@pytest.mark.parametrize("fault", FINDINGS)
def test_an_address_with_one_fault_gets_that_finding_alone(address, fault):
    status, output = check(address, "--config", f"fault={fault}")
    assert status == 1
    assert "\n1 problem found" in output
    assert re.search(FINDINGS[fault], output)


def test_a_sound_address_passes_and_says_what_was_out_of_reach(address):
    status, output = check(address)
    assert status == 0
    assert re.search(r"To find static fields.*\nNo problem found .*\nSpeed: ", output)


def test_episodes_that_never_end_pass_with_a_warning_that_a_limit_removes(server):
    warning = r"\nWarning: An episode had not ended after [\d,]+ steps, and there is no step limit"
    endless = ["--config", 'space=["Discrete",2,0]', "--seconds", "5"]
    status, output = check(f"{server.address}/Mirror", *endless)
    assert (status, len(re.findall(warning, output))) == (0, 1)
    limited = check(f"{server.address}/Mirror", *endless, "--max-episode-steps", "9000")
    assert "Warning" not in limited[1]


@pytest.mark.slow
def test_a_class_that_never_ends_is_warned_of_once():
    status, output = check("Echo")
    assert (status, output.count("Warning: An episode had not ended")) == (0, 1)


def test_a_static_field_that_instances_share_is_named(check_class):
    status, output = check_class("Singleton")
    assert status == 1
    assert re.search(r"through static fields.*\n +faulty.Singleton: .*position", output)


@pytest.mark.slow
def test_a_harmless_static_field_passes_with_no_warning(check_class):
    status, output = check_class("Tally")
    assert (status, "Warning" in output) == (0, False)


@pytest.mark.slow
def test_static_fields_can_be_left_to_the_server(check_class):
    assert check_class("Singleton", "--allow-static")[0] == 0


@pytest.mark.slow
def test_the_step_limit_keeps_play_from_a_later_fault(check_class):
    assert check_class("Faulty", "--config", "fault=outside", "--max-episode-steps", "6")[0] == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["Faulty", "--config", "fault=hangs", "--timeout", "5"], "No answer .* from step 1"),
        (["Faulty", "--config", "fault=exits"], "ended with status 0 .* System.exit"),
        (["Faulty", "--config", "fault=bad_info"], "From Python: 1 problem(?s:.*)Object"),
        (["Faulty", "--config", "flaw=1"], "^bad config: .*flaw"),
        (["Missing"], "faulty.Missing is not on the class path"),
    ],
)
def test_what_stops_the_check_is_explained(check_class, arguments, message):
    status, output = check_class(*arguments)
    assert status == 1
    assert re.search(message, output)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [(["{}", "-J-Xmx1g"], "--jvm-option"), (["CartPole", "--key", "client.key"], "--key")],
)
def test_an_option_that_cannot_apply_is_refused(server, arguments, named):
    result = CliRunner().invoke(main, ["check", *(a.format(server.address) for a in arguments)])
    assert (result.exit_code, named in result.output) == (2, True)
