"""What `iv4xrl serve` makes of its arguments."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

import iv4xrl
from iv4xrl.cli import main
from iv4xrl.jvm import jar
from servers import HandStarted

CORRIDOR = Path(__file__).parents[2] / "examples" / "Corridor.java"


def test_any_kind_of_env_takes_a_name_and_a_path_keeps_its_equals_sign(tmp_path, monkeypatch):
    monkeypatch.setenv("IV4XRL_CACHE", str(tmp_path / "cache"))
    (tmp_path / "a=b").mkdir()
    shutil.copy(CORRIDOR, tmp_path / "a=b")
    served = ["Hall=a=b/Corridor.java", "a=b", "Pole=iv4xrl/CartPole-v1"]
    command = [sys.executable, "-m", "iv4xrl", "serve", *served, "--address=tcp://127.0.0.1:*"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=tmp_path) as server:
        try:
            banner = server.stdout.readline()
            assert "serving Hall, Corridor, Pole at" in banner
            with iv4xrl.connect(banner.split()[-1], "Hall") as env:
                assert env.observation_space.n == 10
        finally:
            server.terminate()


def test_config_is_left_to_the_clients():
    result = CliRunner().invoke(main, ["serve", "GridWorld", "--config", "size=3"])
    assert (result.exit_code, "each client gives its own" in result.output) == (2, True)


def test_a_gym_that_spends_the_owners_key_is_served_only_when_named(closing, server):
    default = closing(HandStarted())
    for name in ("TwentyQuestions", "eu.iv4xr.rl.environment.twentyquestions.TwentyQuestions"):
        with pytest.raises(iv4xrl.BridgeError, match=r"does not serve.*FunctionGuess.*Chase"):
            iv4xrl.connect(default.address, name)
        closing(iv4xrl.connect(server.address, name))
    listed = CliRunner().invoke(main, ["list"]).output
    assert "TwentyQuestions  (served only when named)" in listed


def test_every_bundled_environment_that_can_ask_a_model_is_marked():
    chat, prefix = b"eu/iv4xr/rl/environment/chat/", "eu/iv4xr/rl/environment/"
    with zipfile.ZipFile(jar.JAR) as classes:
        ours = (name for name in classes.namelist() if name.startswith(prefix))
        asking = {name.rpartition("/")[0] for name in ours if chat in classes.read(name)}
    bundled = [*(each.java_class for each in jar.bundled()), *jar.bundled_multi().values()]
    spending = {name for name in bundled if name.rpartition(".")[0].replace(".", "/") in asking}
    assert spending
    assert spending <= jar.named_only()
