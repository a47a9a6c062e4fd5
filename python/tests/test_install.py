"""Each way of installing works outside the checkout. These build what git has committed."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from iv4xrl.jvm import java

ROOT = Path(__file__).parents[2]
pytestmark = [pytest.mark.slow, pytest.mark.skipif(not (ROOT / ".git").exists(), reason="no git")]
MAIN_JOB = """
import gymnasium as gym, iv4xrl
assert "site-packages" in iv4xrl.__file__
with gym.make("iv4xrl/GridWorld-v0") as env:
    print(env.reset(seed=42)[0]["agent"], env.step(3)[0]["agent"], env.transport)
"""


def run(*command, cwd, **variables):
    inherited = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    done = subprocess.run(
        command, cwd=cwd, env=inherited | variables, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """With dist/ holding an sdist, and the wheel that was built from it."""
    folder = tmp_path_factory.mktemp("clone")
    run("git", "clone", "--quiet", ROOT, ".", cwd=folder)
    run(sys.executable, "-m", "build", cwd=folder)
    return folder


@pytest.mark.parametrize("source", ["wheel", "sdist", "git"])
def test_it_installs_and_runs_the_main_job(clone, tmp_path, source):
    patterns = {"wheel": "*-py3-none-any.whl", "sdist": "*.tar.gz"}
    (what,) = (
        (clone / "dist").glob(patterns[source]) if source in patterns else [f"git+file://{clone}"]
    )
    run(sys.executable, "-m", "venv", "venv", cwd=tmp_path)
    scripts = tmp_path / "venv" / "bin"
    run(scripts / "pip", "install", "--quiet", "--no-compile", what, cwd=tmp_path)
    # Nothing but a `java` to be found: no compiler and no Maven.
    runtime = tmp_path / "runtime"
    runtime.mkdir()
    (runtime / "java").symlink_to(shutil.which(java.find()))
    done = run(scripts / "python", "-c", MAIN_JOB, cwd=tmp_path, PATH=str(runtime), JAVA_HOME="")
    assert (done.stdout, done.stderr) == ("[0 3] [0 2] shm\n", "")
    assert "iv4xrl/CartPole-v1" in run(scripts / "iv4xrl", "list", cwd=tmp_path).stdout


def test_the_wheels_jars_hold_only_our_packages(clone):
    with zipfile.ZipFile(next((clone / "dist").glob("*.whl"))) as wheel:
        jars = [
            zipfile.ZipFile(wheel.open(name)) for name in wheel.namelist() if name.endswith(".jar")
        ]
        classes = [name for jar in jars for name in jar.namelist() if name.endswith(".class")]
    assert classes
    assert [name for name in classes if not name.startswith("eu/iv4xr/rl/")] == []
