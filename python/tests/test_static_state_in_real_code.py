"""Other languages and real libraries give in one JVM what they give in a JVM each."""

import os
import shutil
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

import iv4xrl
from equality import assert_same
from iv4xrl.jvm import java
from iv4xrl.jvm.jar import JAR
from jars import fetch

pytestmark = pytest.mark.slow

SOURCES = Path(__file__).parent / "java" / "languages"
BENCHMARKS = Path(__file__).parents[2] / "benchmarks"
KOTLIN = [
    "org.jetbrains.kotlin:kotlin-stdlib:2.1.21",
    "org.jetbrains.kotlin:kotlin-compiler-embeddable:2.1.21",
    "org.jetbrains.kotlin:kotlin-script-runtime:2.1.21",
    "org.jetbrains.kotlin:kotlin-reflect:1.6.10",
    "org.jetbrains.kotlinx:kotlinx-coroutines-core-jvm:1.8.0",
    "org.jetbrains.intellij.deps:trove4j:1.0.20200330",
    "org.jetbrains:annotations:13.0",
]
SCALA = [
    "org.scala-lang:scala-library:2.13.16",
    "org.scala-lang:scala3-library_3:3.3.6",
    "org.scala-lang:scala3-compiler_3:3.3.6",
    "org.scala-lang:scala3-interfaces:3.3.6",
    "org.scala-lang:tasty-core_3:3.3.6",
    "org.scala-lang.modules:scala-asm:9.8.0-scala-1",
    "org.scala-sbt:compiler-interface:1.10.4",
]


def play(name, classpath, steps, **keywords):
    """What three instances give for the same random actions."""
    with closing(iv4xrl.launch_vec(name, 3, classpath=classpath, timeout=600, **keywords)) as envs:
        envs.action_space.seed(0)
        return [envs.reset(seed=0), *(envs.step(envs.action_space.sample()) for _ in range(steps))]


def assert_as_in_a_jvm_each(name, classpath, steps):
    assert_same(play(name, classpath, steps), play(name, classpath, steps, isolation="process"))


def compile_with(compiler, tools, libraries, folder, *arguments):
    """The class path of the result. The first `libraries` of the tools are needed at run time."""
    jars = [str(fetch(tool)) for tool in tools]
    uses = os.pathsep.join([str(JAR), *jars[:libraries]])
    command = [java.find(), "-XX:TieredStopAtLevel=1", "-cp", os.pathsep.join(jars), compiler]
    subprocess.run([*command, "-classpath", uses, "-d", folder, *arguments], check=True)
    return [str(folder), *jars[:libraries]]


def test_kotlin(tmp_path):
    compiler = "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler"
    options = ["-no-stdlib", "-no-reflect", "-jvm-target", "17", SOURCES / "Game.kt"]
    classpath = compile_with(compiler, KOTLIN, 1, tmp_path, *options)
    assert_as_in_a_jvm_each("languages.Game", classpath, 20)
    with closing(iv4xrl.launch_vec("languages.Tiny", 2, classpath=classpath)) as envs:
        assert envs.copied_classes == {}


def test_scala(tmp_path):
    classpath = compile_with("dotty.tools.dotc.Main", SCALA, 2, tmp_path, SOURCES / "Game.scala")
    assert_as_in_a_jvm_each("languages.Game", classpath, 20)


@pytest.mark.parametrize(
    "name",
    [
        "systems.Buggy",
        "systems.CallCentre",
        "systems.Pusher",
        "systems.Warehouse",
        "systems.Datacentre",
        "spring.Bank",
    ],
)
def test_the_systems_of_the_benchmarks(name):
    project = name.split(".")[0]
    pom = BENCHMARKS / project / "pom.xml"
    subprocess.run([shutil.which("mvn"), "-B", "-q", "--file", pom, "package"], check=True)
    target = pom.parent / "target"
    classpath = [str(target / f"{project}.jar"), str(target / "dependency" / "*")]
    assert_as_in_a_jvm_each(f"bench.{name}", classpath, 300)
