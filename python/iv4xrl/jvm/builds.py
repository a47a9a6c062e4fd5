"""Compiles source files, builds a Maven project, and finds the environments in classes."""

import hashlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

from iv4xrl.errors import BridgeError
from iv4xrl.jvm import java
from iv4xrl.jvm.cache import BUILD_SECONDS, Build, cached, class_files, files_under, fresh
from iv4xrl.jvm.command import server_command, server_environment
from iv4xrl.jvm.jar import JAR
from iv4xrl.jvm.progress import stage

_LIST_DEPENDENCIES = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath"
_DESCRIBE_MODULES = "org.apache.maven.plugins:maven-help-plugin:3.5.1:effective-pom"
_QUICK_JIT = "-XX:TieredStopAtLevel=1"
"""A tool ends before the optimising compiler would pay for itself."""


@stage("Compiling")
def compile_sources(files: Sequence[Path], classpath: Sequence[str]) -> Build:
    """The files lie in one folder. The compiler itself says what else it has looked at."""
    folder, given = files[0].parent, list(map(str, files))

    def build(out: Path) -> Build:
        failure = f"cannot compile {files[0] if len(files) == 1 else f'the sources in {folder}'}"
        environments = _run_tool("SourceCompiler", given, classpath, out, failure)
        inputs = _lines(out / "inputs.txt") if (out / "inputs.txt").exists() else None
        return Build(environments, [str(out / "classes")], inputs)

    name = os.pathsep.join([*given, *classpath])
    return cached(name, [*given, *class_files(classpath)], build)


@stage("Looking for the environment")
def search(places: Sequence[str], classpath: Sequence[str]) -> Build:
    def build(out: Path) -> Build:
        return Build(_environments(places, classpath, out), places)

    name = os.pathsep.join([*places, "", *classpath])
    return cached(name, class_files([*places, *classpath]), build)


@stage("Building with Maven")
def build_project(project: Path) -> Build:
    """Maven always runs, since only it and its plugins know what a build reads."""
    return fresh(f"the Maven project {project}", lambda: _copy(project, *_run_maven(project)))


def _copy(project: Path, own: Sequence[str], jars: Sequence[str]) -> Build:
    """The class path has copies of the modules' classes, which `mvn clean` cannot take away."""

    def build(out: Path) -> Build:
        copies = [str(out / str(number)) for number in range(len(own))]
        for classes, copy in zip(own, copies, strict=True):
            shutil.copytree(classes, copy)
        return Build(_environments(copies, jars, out), [*copies, *jars])

    # By content, as Maven may write the same files again.
    digest = hashlib.sha256()
    for file in (file for classes in own for file in files_under(classes)):
        digest.update(os.fsencode(file) + hashlib.sha256(Path(file).read_bytes()).digest())
    return cached(str(project), jars, build, digest.hexdigest())


def _run_maven(project: Path) -> tuple[list[str], list[str]]:
    """Returns the modules' folders of classes, and the jars that they depend on."""
    maven = shutil.which("mvn") or shutil.which("mvnw", path=project)
    if maven is None:
        raise BridgeError(
            f"{project} is a Maven project, but there is no `mvn` on PATH. "
            "Install Maven, or launch the project's jars"
        )
    with tempfile.TemporaryDirectory() as scratch:
        settings = {
            "style.color": "never",
            "iv4xrl.jar": JAR,
            # Maven fills in the names for each module.
            "mdep.outputFile": Path(scratch, "${project.groupId}", "${project.artifactId}.txt"),
            "outputEncoding": "UTF-8",
        }
        options = [
            "--batch-mode",
            "--quiet",
            *(f"-D{key}={each}" for key, each in settings.items()),
        ]
        tuning = {"MAVEN_OPTS": f"{_QUICK_JIT} {os.environ.get('MAVEN_OPTS', '')}"}

        def run(*goals: str) -> None:
            _run([maven, *options, *goals], f"Maven cannot build {project}", project, tuning)

        models = Path(scratch, "models.xml")
        describe, build = [f"-Doutput={models}", _DESCRIBE_MODULES], ["compile", _LIST_DEPENDENCIES]
        try:
            run(*describe, *build)
        except BridgeError:
            if not (models.exists() and _has_output_property(models)):
                raise
        if _has_output_property(models):
            run(*build)
        root = ElementTree.parse(models).getroot()
        modules = root.findall("{*}project") or [root]
        own = [module.findtext("{*}build/{*}outputDirectory", "") for module in modules]
        lists = sorted(Path(scratch).glob("*/*.txt"))
        listed = os.pathsep.join(listing.read_text("utf-8") for listing in lists)
    others = dict.fromkeys(listed.split(os.pathsep))
    jars = [entry for entry in others if entry not in ("", str(JAR), *own)]
    return list(filter(os.path.isdir, dict.fromkeys(own))), jars


def _has_output_property(models: Path) -> bool:
    """Then our option for the help plugin has overridden it, and the build must be made again."""
    return ElementTree.parse(models).find(".//{*}properties/{*}output") is not None


def _environments(places: Sequence[str], classpath: Sequence[str], out: Path) -> list[str]:
    return _run_tool("EnvironmentFinder", places, classpath, out, "cannot find the environment")


def _run_tool(
    tool: str, given: Sequence[str], classpath: Sequence[str], out: Path, failure: str
) -> list[str]:
    """Returns the environments that the tool found."""
    (out / "given.txt").write_text("".join(f"{path}\n" for path in given), "utf-8")
    command = server_command(classpath, [_QUICK_JIT], [str(out)], f"eu.iv4xr.rl.tools.{tool}")
    try:
        _run(command, failure)
    except BridgeError:
        java.require_recent(command[0])
        raise
    return _lines(out / "environments.txt")


def _run(
    command: Sequence[str],
    failure: str,
    folder: Path | None = None,
    variables: dict[str, str] | None = None,
) -> None:
    try:
        run = subprocess.run(
            command,
            cwd=folder,
            env=server_environment() | (variables or {}),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            timeout=BUILD_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise BridgeError(f"{failure}: {error}") from None
    if run.returncode:
        raise BridgeError(f"{failure}:\n{run.stdout.rstrip()}")


def _lines(file: Path) -> list[str]:
    return file.read_text("utf-8").splitlines()
