"""What `iv4xrl serve` makes of its arguments."""

import shutil
import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner

import iv4xrl
from iv4xrl.cli import main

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
