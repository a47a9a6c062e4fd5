"""`iv4xrl new`: the projects that it writes build, pass their checks, train and serve."""

import csv
import json
import re
import shutil
import socket
import subprocess
import sys
import time
import zipfile
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

import iv4xrl
from iv4xrl.cli import main


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def new(folder, *options):
    result = run("new", folder, *options)
    assert result.exit_code == 0, result.output
    return folder


@pytest.mark.parametrize(
    ("name", "java_class", "artifact"),
    [
        ("shop", "ShopEnv", "shop"),
        ("ShopEnv", "ShopEnv", "shopenv"),
        ("café crème", "CafeCremeEnv", "cafe-creme"),
        ("2048", "Env2048", "2048"),
        ("a&b ${c} 'my-env'", "ABCMyEnv", "a-b-c-my-env"),
    ],
)
def test_only_a_name_s_letters_and_digits_reach_the_project(tmp_path, name, java_class, artifact):
    project = new(tmp_path / name)
    assert ElementTree.parse(project / "pom.xml").findtext("{*}artifactId") == artifact
    source = project / f"src/main/java/com/example/{java_class}.java"
    assert f"public class {java_class} extends" in source.read_text()
    assert f'"com.example.{java_class}"' in (project / "Dockerfile").read_text()
    assert (project / ".gitignore").exists()


def test_each_class_of_ours_has_its_source_beside_the_jar(tmp_path):
    lib = new(tmp_path / "shop") / "lib"
    with zipfile.ZipFile(lib / "iv4xrl.jar") as jar:
        ours = re.findall(r"^(eu/(?!.*/shaded/)[\w/]+)\.class$", "\n".join(jar.namelist()), re.M)
    assert "eu/iv4xr/rl/environment/text/TextGym" in ours
    with zipfile.ZipFile(lib / "iv4xrl-sources.jar") as sources:
        assert {f"{name}.java" for name in ours} <= set(sources.namelist())


def test_a_name_without_letters_and_a_folder_in_use_are_refused(tmp_path):
    assert "gives no class name" in run("new", tmp_path / "+++").output
    (tmp_path / "pom.xml").write_text("mine")
    assert "is not empty" in run("new", tmp_path).output
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("pom.xml", "mine")]


def test_a_text_gym_s_author_is_sent_to_the_keyboard_rather_than_to_random_text(tmp_path):
    advice = "iv4xrl play . --policy keyboard"
    assert advice in run("new", tmp_path, "--text").output
    assert advice in (tmp_path / "README.md").read_text()


def test_the_text_gym_holds_a_conversation(tmp_path):
    project = new(tmp_path / "riddles", "--text") / "src/main"
    source = project / "java/com/example/RiddlesEnv.java"
    with iv4xrl.launch(source, classpath=project / "resources", config={"data_source": 1}) as env:
        env.reset()
        assert env.step("[action] hint")[0]["feedback"] == "It makes music."
        assert env.step("[answer] Piano")[1:3] == (1, True)


@pytest.mark.slow
def test_a_new_project_passes_its_tests_and_checks_and_is_learned(tmp_path):
    project = new(tmp_path / "mon allée")
    subprocess.run([shutil.which("mvn"), "--batch-mode", "-q", "test"], cwd=project, check=True)
    assert "Tests run: 2" in next(project.glob("target/surefire-reports/*.txt")).read_text()
    assert run("check", project).exit_code == 0
    assert run("train", project, "--steps", 20_000, "--out", tmp_path / "run").exit_code == 0
    with open(tmp_path / "run" / "episodes.csv") as table:
        returns = [float(row["return"]) for row in csv.DictReader(table)]
    assert sum(returns[:100]) < 60 < 90 < sum(returns[-100:])


@pytest.mark.slow
def test_the_dockerfile_s_commands_build_serve_and_pass_its_health_check(tmp_path):
    project = new(tmp_path / "riddles", "--text")
    validate = [sys.executable, "-m", "openenv.cli", "validate", "--level", "static"]
    subprocess.run([*validate, "--skip-build", project], check=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    steps = (project / "Dockerfile").read_text().replace("\\\n", "")
    steps = steps.replace("0.0.0.0", "127.0.0.1").replace("8000", port)
    subprocess.run(re.search("RUN (mvn.*)", steps)[1], shell=True, cwd=project, check=True)
    shutil.copytree(project / "target/dependency", tmp_path / "jars")
    health, serve = map(json.loads, re.findall(r"CMD (\[.*)", steps))
    health[0] = sys.executable
    assert subprocess.run(health, capture_output=True).returncode != 0
    with subprocess.Popen([sys.executable, "-m", *serve], cwd=tmp_path) as server:
        try:
            while subprocess.run(health, capture_output=True).returncode:
                assert server.poll() is None
                time.sleep(0.5)
        finally:
            server.terminate()
