"""Compiles source files, builds a Maven project, and finds the environments in classes."""

import os
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from iv4xrl.errors import BridgeError
from iv4xrl.jvm import java
from iv4xrl.jvm.cache import BUILD_SECONDS, Build, cached, class_files
from iv4xrl.jvm.command import server_command, server_environment
from iv4xrl.jvm.jar import JAR

_LIST_DEPENDENCIES = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath"
_DEPENDENCY_LIST = Path("target", "iv4xrl.classpath")


def compile_sources(files: Sequence[Path], classpath: Sequence[str]) -> Build:
    """The files lie in one folder."""
    folder, given = files[0].parent, list(map(str, files))

    def build(out: Path) -> Build:
        failure = f"cannot compile {files[0] if len(files) == 1 else f'the sources in {folder}'}"
        environments = _run_tool("SourceCompiler", given, classpath, out, failure)
        return Build(environments, [str(out / "classes")], _lines(out / "sources.txt"))

    # A new sibling can change what a simple name means.
    siblings = sorted(map(str, folder.glob("*.java")))
    name = os.pathsep.join([*given, *classpath])
    return cached(name, [*siblings, *class_files(classpath)], build)


def search(places: Sequence[str], classpath: Sequence[str]) -> Build:
    def build(out: Path) -> Build:
        return Build(_environments(places, classpath, out), places)

    name = os.pathsep.join([*places, "", *classpath])
    return cached(name, class_files([*places, *classpath]), build)


def build_project(project: Path) -> Build:
    """The class path has copies of the modules' classes, which `mvn clean` cannot take away."""
    files = _project_files(project)

    def build(out: Path) -> Build:
        lists = [pom.parent / _DEPENDENCY_LIST for pom in files if pom.name == "pom.xml"]
        for listing in lists:
            listing.unlink(missing_ok=True)
        _run_maven(project)
        lists = [listing for listing in lists if listing.exists()]
        own = [str(listing.with_name("classes")) for listing in lists]
        copies = [
            shutil.copytree(classes, str(out / str(number)))
            for number, classes in enumerate(filter(os.path.isdir, own))
        ]
        listed = os.pathsep.join(listing.read_text("utf-8") for listing in lists)
        others = dict.fromkeys(listed.split(os.pathsep))
        jars = [entry for entry in others if entry not in ("", str(JAR), *own)]
        return Build(_environments(copies, jars, out), [*copies, *jars], jars)

    parents = [folder / "pom.xml" for folder in project.parents]
    return cached(str(project), [str(file) for file in files + parents], build)


def _project_files(project: Path) -> list[Path]:
    """Its poms, Maven's settings for it, its Java wherever that lies, and all under `src`."""
    found = []
    for top, folders, files in os.walk(project):
        skipped = "target" if "pom.xml" in files else None
        folders[:] = sorted(
            name for name in folders if name == ".mvn" or (name[0] != "." and name != skipped)
        )
        whole = {"src", ".mvn"} & set(Path(top).relative_to(project).parts)
        wanted = (name for name in files if whole or name == "pom.xml" or name.endswith(".java"))
        found += [Path(top, name) for name in sorted(wanted)]
    return found


def _run_maven(project: Path) -> None:
    maven = shutil.which("mvn") or shutil.which("mvnw", path=project)
    if maven is None:
        raise BridgeError(
            f"{project} is a Maven project, but there is no `mvn` on PATH. "
            "Install Maven, or launch the project's jars"
        )
    settings = {
        "style.color": "never",
        "iv4xrl.jar": JAR,
        "mdep.outputFile": _DEPENDENCY_LIST,
        "outputEncoding": "UTF-8",
    }
    options = ["--batch-mode", "--quiet", *(f"-D{key}={value}" for key, value in settings.items())]
    _run([maven, *options, "compile", _LIST_DEPENDENCIES], f"Maven cannot build {project}", project)


def _environments(places: Sequence[str], classpath: Sequence[str], out: Path) -> list[str]:
    return _run_tool("EnvironmentFinder", places, classpath, out, "cannot find the environment")


def _run_tool(
    tool: str, given: Sequence[str], classpath: Sequence[str], out: Path, failure: str
) -> list[str]:
    """Returns the environments that the tool found."""
    (out / "given.txt").write_text("".join(f"{path}\n" for path in given), "utf-8")
    # It ends before the optimising compiler would pay for itself.
    options = ["-XX:TieredStopAtLevel=1"]
    command = server_command(classpath, options, [str(out)], f"eu.iv4xr.rl.tools.{tool}")
    try:
        _run(command, failure)
    except BridgeError:
        java.require_recent(command[0])
        raise
    return _lines(out / "environments.txt")


def _run(command: Sequence[str], failure: str, folder: Path | None = None) -> None:
    try:
        run = subprocess.run(
            command,
            cwd=folder,
            env=server_environment(),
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
