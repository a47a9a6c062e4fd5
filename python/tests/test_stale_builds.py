"""A launch runs today's code, wherever the build takes it from."""

import shutil
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import iv4xrl
from iv4xrl.jvm import cache, java
from iv4xrl.jvm.program import resolve
from test_launching import DEPENDENCIES, POM, builds, corridor, first_observation, save  # noqa: F401

START = "package plan; public class Start { public static final int CELL = %d; }"


def javac(source, out):
    subprocess.run([java.find("javac"), "-J-XX:TieredStopAtLevel=1", "-d", out, source], check=True)


def test_a_source_is_compiled_again_when_a_link_to_its_package_is_turned(tmp_path):
    source = save(tmp_path / "src/Corridor.java", corridor(start="plan.Start.CELL"))
    for cell in (2, 6):
        save(tmp_path / str(cell) / "Start.java", START % cell)
    for cell in (2, 6):
        (tmp_path / "src/plan").unlink(missing_ok=True)
        (tmp_path / "src/plan").symlink_to(tmp_path / str(cell))
        assert first_observation(source) == cell
    kept = resolve(source)
    save(tmp_path / "src/runs/notes.txt", "no source")
    assert resolve(source) == kept


@pytest.mark.slow
@pytest.mark.parametrize("way", ["link", "manifest", "new source"])
def test_a_source_is_compiled_again_when_a_constant_changes_behind(tmp_path, way):
    source = save(tmp_path / "src/Corridor.java", corridor(start="plan.Start.CELL"))
    (lib := tmp_path / "lib").mkdir()
    (lib / "plan").symlink_to(tmp_path / "classes/plan")
    (lib / "loop").symlink_to(lib)
    if way == "manifest":
        with zipfile.ZipFile(lib := tmp_path / "pointer.jar", "w") as jar:
            jar.writestr("META-INF/MANIFEST.MF", "Manifest-Version: 1.0\nClass-Path: classes/\n")
    for cell in (2, 6):
        if way == "new source" and cell == 6:
            save(tmp_path / "src/plan/Start.java", START % cell)
        else:
            javac(save(tmp_path / "Start.java", START % cell), tmp_path / "classes")
        assert first_observation(source, classpath=lib) == cell


PROCESSOR = """
import java.nio.file.*; import java.util.Set;
import javax.annotation.processing.*; import javax.lang.model.element.TypeElement;
@SupportedAnnotationTypes("*") public class Maker extends AbstractProcessor {
  boolean made;
  public boolean process(Set<? extends TypeElement> all, RoundEnvironment round) {
    if (made) return false;
    made = true;
    try (var out = processingEnv.getFiler().createSourceFile("plan.Start").openWriter()) {
      out.write(Files.readString(Path.of("start.txt")));
    } catch (java.io.IOException e) { throw new RuntimeException(e); }
    return false;
  }
}"""


@pytest.mark.slow
def test_what_an_annotation_processor_reads_is_read_again(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    javac(save(tmp_path / "Maker.java", PROCESSOR), tmp_path / "lib")
    save(tmp_path / "lib/META-INF/services/javax.annotation.processing.Processor", "Maker")
    source = save(tmp_path / "src/Corridor.java", corridor(start="plan.Start.CELL"))
    for cell in (2, 6):
        save(tmp_path / "start.txt", START % cell)
        assert first_observation(source, classpath="lib") == cell


def test_an_environment_is_found_through_a_link_in_a_folder_of_classes(tmp_path):
    classes = resolve(save(tmp_path / "Hall.java", corridor("Hall", "acme"))).classpath[0]
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/acme").symlink_to(Path(classes, "acme"))
    (tmp_path / "lib/loop").symlink_to(tmp_path / "lib")
    assert resolve(tmp_path / "lib").environment == "acme.Hall"


LAYOUT = """<sourceDirectory>../code</sourceDirectory><outputDirectory>../bin</outputDirectory>
<resources><resource><directory>data</directory><filtering>true</filtering></resource></resources><plugins>"""
READING = 'plan.Start.CELL + new java.util.Scanner(getClass().getResourceAsStream("/n")).nextInt()'


@pytest.mark.slow
def test_a_maven_project_runs_each_edit_wherever_its_files_lie(tmp_path):
    ours = "<dependencies>" + DEPENDENCIES.split("</dependency>", 1)[1]
    pom = POM.format(name="hall", more=ours).replace("<plugins>", LAYOUT)
    project = save(tmp_path / "project/pom.xml", pom).parent
    save(tmp_path / "code/Hall.java", corridor("Hall", start=READING))
    save(tmp_path / "elsewhere/Start.java", START % 1)
    (tmp_path / "code/plan").symlink_to(tmp_path / "elsewhere")
    save(project / "data/n", "0")
    assert first_observation(project) == 1
    save(tmp_path / "elsewhere/Start.java", START % 2)
    assert first_observation(project) == 2
    save(project / "pom.xml", pom.replace("<properties>", "<properties><output>3</output>"))
    save(project / "data/n", "${output}")
    assert first_observation(project) == 5
    save(project / "pom.xml", pom)
    save(tmp_path / "code/Hall.java", corridor("Hall", start="7"))
    assert first_observation(project) == 7


def test_launches_at_one_time_share_a_build_that_began_after_them_and_no_earlier_one():
    begun = []

    def build():
        begun.append(len(begun))
        subprocess.run(["sleep", "0.5"], check=True)
        return cache.Build([str(len(begun))], [])

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: cache.fresh("a", build), range(8)))
    shared = len(begun)
    assert shared <= 3
    assert cache.fresh("a", build).environments == [str(shared + 1)]


@pytest.mark.parametrize("variable", ["LANG", "LC_ALL", "LC_CTYPE", "LC_PAPER"])
def test_a_path_may_have_an_accent_under_a_locale_that_is_not_installed(
    fixtures, tmp_path, monkeypatch, variable
):
    monkeypatch.delenv("LC_ALL", raising=False)
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.setenv(variable, "xx_XX.UTF-8")
    with iv4xrl.launch(
        "fixtures.Puppet", classpath=shutil.copytree(fixtures, tmp_path / "é")
    ) as env:
        assert env.reset()[0]["z"] == 0
