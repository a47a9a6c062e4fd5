"""The package's surface: its names, its keywords, and what importing it costs."""

import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

import iv4xrl
from iv4xrl.cli import main


@pytest.mark.parametrize(
    "function", ["launch", "launch_vec", "launch_multi", "connect", "connect_vec", "Server"]
)
def test_config_that_is_given_as_a_keyword_is_pointed_to_config(function):
    with pytest.raises(
        TypeError, match=r"no keyword 'leak_rate'.*config={'leak_rate': 3}.*timeout"
    ):
        getattr(iv4xrl, function)("X", leak_rate=3)


@pytest.mark.parametrize(
    ("function", "keyword", "advice"),
    [
        ("launch", "on_crash", "a keyword of launch_vec(), connect_vec();"),
        ("launch", "num_envs", "a keyword of launch_vec(), connect_vec();"),
        ("connect", "classpath", "a keyword of launch(), launch_vec();"),
        ("Server", "config", "Server.connect();"),
        ("launch", "class_path", "a slip for 'classpath'"),
    ],
)
def test_a_misplaced_or_misspelt_keyword_is_not_taken_for_config(function, keyword, advice):
    with pytest.raises(TypeError, match=rf"{function}\(\) has no keyword '{keyword}'") as refusal:
        getattr(iv4xrl, function)("X", **{keyword: 1})
    assert advice in str(refusal.value)
    assert "config=" not in str(refusal.value)


def test_every_public_name_is_there_and_no_other():
    for name in iv4xrl.__all__:
        assert getattr(iv4xrl, name).__name__ == name
    assert set(iv4xrl.__all__) <= set(dir(iv4xrl))
    assert not hasattr(iv4xrl, "lunch")


@pytest.mark.parametrize("argument", ["--help", "list"])
def test_help_and_list_import_nothing_that_only_a_session_needs(argument):
    command = [sys.executable, "-X", "importtime", "-m", "iv4xrl", argument]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.split()[-1] for line in log.splitlines()}
    assert "iv4xrl.registry" in imported
    assert not imported & {"asyncio", "msgpack", "tqdm", "zmq"}


def test_the_help_lists_each_command_in_its_own_words():
    context = click.Context(main)
    commands = [main.get_command(context, name) for name in main.list_commands(context)]
    ours, clicks = (
        CliRunner().invoke(group, ["--help"]).output.partition("Commands:")[2]
        for group in (main, click.Group(commands=commands))
    )
    assert ours == clicks
    assert "Train an agent" in ours


@pytest.mark.parametrize("name", ["check", "explore", "openenv", "play", "replay", "train"])
def test_the_help_of_a_command_says_what_env_can_be(name):
    assert "\n  ENV is a name from `iv4xrl list`" in CliRunner().invoke(main, [name, "-h"]).output


def test_a_step_limit_that_java_cannot_count_to_is_a_usage_error():
    result = CliRunner().invoke(main, ["play", "CartPole", f"--max-episode-steps={2**31}"])
    assert (result.exit_code, "--max-episode-steps" in result.output) == (2, True)
