"""Starts the bridges that a user could pick instead."""

import contextlib
import os
import subprocess
from collections.abc import Iterator, Sequence
from typing import Any

from benchmarks.measure import CLASSPATH
from iv4xrl.jvm import java
from iv4xrl.jvm.jar import JAR
from iv4xrl.jvm.program import expand


def classpath(jars: Sequence[str] = ()) -> list[str]:
    return [str(JAR), *expand(list(dict.fromkeys([*CLASSPATH, *jars])))]


def jpype_class(name: str, jars: Sequence[str] = ()) -> Any:
    """A Java class inside this process. The first call decides which further jars there are."""
    import jpype

    if not jpype.isJVMStarted():
        jpype.startJVM(classpath=classpath(jars))
    return jpype.JClass(name)


@contextlib.contextmanager
def java_program(main_class: str, *arguments: str) -> Iterator[str]:
    """Runs a program, and yields the first line that it prints."""
    command = [java.find(), "-cp", os.pathsep.join(classpath()), main_class, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout is not None
            yield process.stdout.readline().strip()
        finally:
            process.kill()


@contextlib.contextmanager
def py4j_jvm() -> Iterator[Any]:
    from py4j.java_gateway import GatewayParameters, JavaGateway

    with java_program("bench.Py4jServer") as port:
        gateway = JavaGateway(gateway_parameters=GatewayParameters(port=int(port)))
        yield gateway.jvm
        gateway.close()
