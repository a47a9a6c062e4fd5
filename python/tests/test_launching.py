"""What `launch` takes besides a class name: a source file, jars, and a Maven project."""

import os
import re
import shutil
import subprocess
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import iv4xrl
from iv4xrl.jvm import cache, java
from iv4xrl.jvm.program import resolve

CORRIDOR = Path(__file__).parents[2] / "examples" / "Corridor.java"


@pytest.fixture(autouse=True)
def builds(tmp_path, monkeypatch):
    monkeypatch.setenv("IV4XRL_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "builds"


def corridor(name="Corridor", package="", start="0"):
    text = CORRIDOR.read_text().replace("Corridor", name).replace("n = 0;", f"n = {start};")
    return f"package {package};\n{text}" if package else text


def save(path, text, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


def first_observation(environment, **keywords):
    with iv4xrl.launch(environment, **keywords) as env:
        return env.reset()[0]


def jar_of(source, jar):
    classes = Path(resolve(source).classpath[0])
    jar.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(jar, "w") as archive:
        for file in classes.rglob("*.class"):
            archive.write(file, file.relative_to(classes))


def test_the_corridor_runs_from_its_source_of_twenty_lines():
    with iv4xrl.launch(CORRIDOR) as env:
        env.reset()
        steps = [env.step(1)[:3] for _ in range(9)]
    assert steps == [(cell, -1.0, cell == 9) for cell in range(1, 10)]
    assert len(re.sub(r"import .*", "", CORRIDOR.read_text()).strip().splitlines()) <= 20


def test_sources_as_windows_saves_them_compile_and_a_changed_one_is_compiled_again(tmp_path):
    root = tmp_path / "mes données [1]"
    text = corridor("Allée", "com.acme", "com.acme.plan.Start.CELL").replace("\n", "\r\n")
    source = save(root / "com/acme/Allée.java", text, "utf-8-sig")
    save(root / "module-info.java", "module acme {}")
    save(root / "com/acme/Unused.java", "not Java")
    start = 'package com.acme.plan; public class Start { public static int CELL = "%s".length(); }'
    save(root / "com/acme/plan/Start.java", start % "été", "utf-8-sig")
    assert first_observation(source) == 3
    old = resolve(source)
    save(root / "com/acme/plan/Start.java", start % "hiver", "utf-8-sig")
    assert first_observation(source) == 5
    assert Path(old.classpath[0], "com/acme/plan/Start.class").exists()


def test_launches_at_the_same_time_share_one_compilation(builds):
    with ThreadPoolExecutor(4) as pool:
        programs = set(pool.map(resolve, [CORRIDOR] * 4))
    assert len(programs) == 1
    assert sum(entry.is_dir() for entry in builds.iterdir()) == 1


def test_errors_are_shown_as_javac_shows_them(tmp_path):
    source = save(tmp_path / "Corridor.java", corridor(start='"zéro"'))
    options = ["-J-Dfile.encoding=UTF-8", "-encoding", "UTF-8", "-cp", iv4xrl.jvm.jar.JAR]
    javac = subprocess.run([java.find("javac"), *options, source], capture_output=True)
    with pytest.raises(iv4xrl.BridgeError, match="incompatible types") as failure:
        resolve(source)
    assert javac.stderr.decode().strip() in str(failure.value)


def test_a_source_in_another_encoding_is_refused_by_name(tmp_path):
    source = save(tmp_path / "Corridor.java", "// é\n" + corridor(), "latin-1")
    with pytest.raises(iv4xrl.BridgeError, match=r"Corridor\.java.*not UTF-8"):
        resolve(source)


def test_a_runtime_without_a_compiler_is_named(monkeypatch):
    monkeypatch.setenv("JDK_JAVA_OPTIONS", "--limit-modules=java.se")
    with pytest.raises(iv4xrl.BridgeError, match=r"runtime with no compiler\. Install a JDK"):
        resolve(CORRIDOR)


def test_a_folder_of_sources_is_compiled_and_searched(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(tmp_path / "loose" / "Hall.java", corridor("Hall", start="Start.CELL"))
    save(tmp_path / "loose" / "Start.java", "class Start { static int CELL = 5; }")
    save(tmp_path / "loose" / "._Hall.java", "not Java")
    assert first_observation("loose") == 5
    with pytest.raises(iv4xrl.BridgeError, match=r"sources further down, such as \./loose/"):
        resolve(".")
    monkeypatch.chdir("loose")
    save(Path("Annex.java"), corridor("Annex"))
    with pytest.raises(iv4xrl.BridgeError, match=r"file of one: \./Annex.java, \./Hall.java$"):
        resolve(".")


def test_a_folder_s_bare_name_is_its_sources_beside_a_class_path_too(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "resources").mkdir()
    save(tmp_path / "Hall" / "Porch.java", corridor("Porch"))
    assert resolve("Hall", "resources").environment == "Porch"
    hall = save(tmp_path / "other" / "Hall.java", corridor("Hall"))
    assert resolve("Hall", [hall]).environment == "Hall"


def test_a_class_path_too_long_for_a_command_line_goes_in_a_file_without_the_options(
    tmp_path, builds
):
    folder = tmp_path / ('é "#1" \\n' + "x" * 200)
    jar_of(save(tmp_path / "Hall.java", corridor("Hall", start="4")), folder / "z.jar")
    for number in range(700):
        zipfile.ZipFile(folder / f"{number}.jar", "w").close()
    jars = sorted(folder.iterdir())
    assert sum(len(str(jar)) for jar in jars) > 128 * 1024
    assert first_observation("Hall", classpath=jars, jvm_options=["-Dpassword=hunter2"]) == 4
    (file,) = builds.glob("*.txt")
    assert b"hunter2" not in file.read_bytes()
    with pytest.raises(iv4xrl.BridgeError, match=r"Gone is not on .* and 696 more\)"):
        iv4xrl.launch("Gone", classpath=jars)


def test_jars_are_searched_for_their_environment(tmp_path):
    two = corridor("Hall", "acme", "4") + "class Annex extends Hall {}"
    source = save(tmp_path / "Hall.java", two)
    jar_of(source, tmp_path / "lib" / "hall.jar")
    with pytest.raises(iv4xrl.BridgeError, match=r"acme.Annex, acme.Hall. Name one.*classpath="):
        resolve(tmp_path / "lib" / "*")
    assert first_observation("acme.Annex", classpath=source) == 4


@pytest.mark.parametrize(
    ("name", "message"),
    [("Gone.java", "no file 'Gone.java'"), ("gone/*.jar", "matches nothing"), ("", "empty")],
)
def test_a_missing_file_is_named(name, message):
    with pytest.raises(iv4xrl.BridgeError, match=message):
        resolve(name)


def test_an_unwritable_cache_names_its_setting(tmp_path, monkeypatch):
    monkeypatch.setenv("IV4XRL_CACHE", str(save(tmp_path / "file", "")))
    with pytest.raises(iv4xrl.BridgeError, match="Set IV4XRL_CACHE"):
        resolve(CORRIDOR)


def folder_for(name, known=(), found=(), during=lambda: None):
    def build(out):
        during()
        return cache.Build([], [str(out)], list(map(str, found)))

    return Path(cache.cached(name, list(map(str, known)), build).classpath[0])


def test_a_new_server_jar_ends_a_cached_build(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "JAR", save(tmp_path / "server.jar", "old"))
    first = folder_for("a")
    assert folder_for("a") == first
    save(tmp_path / "server.jar", "newer")
    assert folder_for("a") != first


def test_a_file_saved_during_a_build_is_built_again(tmp_path):
    source = save(tmp_path / "A.java", "old")

    def edit():
        time.sleep(0.05)
        save(source, "new")

    assert folder_for("a", found=[source], during=edit) != folder_for("a", found=[source])


def test_deleted_builds_are_made_again_and_long_unused_ones_are_removed():
    shutil.rmtree(folder_for("a"))
    old, recent = folder_for("a"), folder_for("b")
    os.utime(old, (0, 0))
    folder_for("c")
    assert (old.exists(), recent.exists()) == (False, True)


@pytest.mark.slow
def test_a_changed_jar_on_the_class_path_compiles_the_source_again(tmp_path):
    source = save(tmp_path / "Corridor.java", corridor(start="Start.CELL"))
    for cell in (2, 6):
        # javac copies a constant into the classes that use it.
        text = corridor("Start").replace("private", f"static final int CELL = {cell}; private")
        jar_of(save(tmp_path / "other" / "Start.java", text), tmp_path / "lib" / "start.jar")
        assert first_observation(source, classpath=tmp_path / "lib" / "*") == cell
    assert first_observation(tmp_path / "lib" / "*.jar") == 0


POM = """<project><modelVersion>4.0.0</modelVersion>
<groupId>acme</groupId><artifactId>{name}</artifactId><version>1</version>
<properties><maven.compiler.release>17</maven.compiler.release></properties>
<build><plugins>
<plugin><artifactId>maven-compiler-plugin</artifactId><version>3.14.1</version></plugin>
<plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.1</version></plugin>
</plugins></build>{more}</project>"""
MODULES = "<packaging>pom</packaging><modules><module>plan</module><module>env</module></modules>"
DEPENDENCIES = """<dependencies>
<dependency><groupId>acme</groupId><artifactId>plan</artifactId><version>1</version></dependency>
<dependency><groupId>eu.iv4xr.rl</groupId><artifactId>iv4xrl</artifactId><version>1</version>
<scope>system</scope><systemPath>${iv4xrl.jar}</systemPath></dependency></dependencies>"""


@pytest.mark.slow
def test_a_maven_project_of_two_modules_is_built_searched_and_built_again(tmp_path):
    project = tmp_path / "mon allée"
    for name, more in {"": MODULES, "plan": "", "env": DEPENDENCIES}.items():
        save(project / name / "pom.xml", POM.format(name=name or "all", more=more))
    start = "package acme; public class Start { public static int CELL = 7; }"
    save(project / "plan/src/main/java/acme/Start.java", start)
    sources = project / "env/src/main/java/acme"
    save(sources / "Hall.java", corridor("Hall", "acme", "Start.CELL"))
    program = resolve(project)
    shutil.rmtree(project / "env" / "target")
    assert resolve(project / "pom.xml") == program
    assert first_observation(project) == 7

    save(sources / "Annex.java", corridor("Annex", "acme", "1"))
    with pytest.raises(iv4xrl.BridgeError, match=r"2 environments: acme.Annex, acme.Hall"):
        resolve(project)
    assert first_observation("acme.Annex", classpath=project) == 1

    save(sources / "Annex.java", corridor("Annex", "acme", "nowhere"))
    with pytest.raises(iv4xrl.BridgeError, match=r"Annex.java.*cannot find symbol"):
        resolve(project)
