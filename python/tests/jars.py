"""Tools from Maven Central that tests use as outside judges."""

import os
import shutil
import subprocess
import xml.etree.ElementTree as ET
from pathlib import Path

from iv4xrl.jvm import java
from iv4xrl.jvm.jar import JAR

_FOLDER = Path(__file__).parents[2] / "target" / "test-tools"


def fetch(artifact):
    folder = _FOLDER / artifact.replace(":", "_")
    if not any(folder.glob("*.jar")):
        goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy"
        settings = [f"-Dartifact={artifact}", f"-DoutputDirectory={folder}"]
        subprocess.run([shutil.which("mvn"), "-B", "-q", "-N", goal, *settings], check=True)
    return next(folder.glob("*.jar"))


def java_command(*arguments):
    return subprocess.run([java.find(), *map(str, arguments)], capture_output=True, timeout=120)


def run_junit(sources, classpath, scratch):
    """Compiles and runs tests. For each test class, its failure's text, or None if it passed."""
    console = fetch("org.junit.platform:junit-platform-console-standalone:1.14.1")
    paths = os.pathsep.join(map(str, [JAR, console, *classpath, scratch]))
    options = ["-encoding", "UTF-8", "-cp", paths, "-d", scratch]
    subprocess.run([java.find("javac"), *options, *sources], check=True)
    launcher = ["org.junit.platform.console.ConsoleLauncher", "execute"]
    java_command("-cp", paths, *launcher, "--scan-classpath", scratch, "--reports-dir", scratch)
    outcomes = {}
    for case in ET.parse(scratch / "TEST-junit-jupiter.xml").iter("testcase"):
        failures = [*case.iter("failure"), *case.iter("error")]
        outcomes[case.get("classname")] = failures[0].text if failures else None
    return outcomes
