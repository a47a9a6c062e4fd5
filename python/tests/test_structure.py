"""Imports point one way, on both sides."""

import graphlib
import re
from pathlib import Path

ROOT = Path(__file__).parents[2]

PYTHON_CORE = [
    "errors",
    "files",
    "specs",
    "wire",
    "jvm",
    "transports",
    "session",
    "proxies",
    "api",
    "registry",
]
"""Each may import only those before it. All other modules are adapters, and build on these."""


def uses(files, owner, pattern):
    """For each owner of some files, the other owners that they import."""
    graph = {}
    for file in files:
        found = set(re.findall(pattern, file.read_text(), re.M))
        graph.setdefault(owner(file), set()).update(found - {owner(file)})
    return graph


def test_pythons_core_imports_only_what_lies_below_it():
    package = ROOT / "python" / "iv4xrl"
    graph = uses(
        package.rglob("*.py"),
        lambda file: file.relative_to(package).parts[0].removesuffix(".py"),
        r"^\s*(?:from|import) iv4xrl(?:\.| import )(\w+)",
    )
    for index, name in enumerate(PYTHON_CORE):
        assert graph[name] <= set(PYTHON_CORE[:index]), name
    assert "proxies" in graph["api"]
    graphlib.TopologicalSorter(graph).prepare()


def java_uses(module, pattern):
    folder = ROOT / "java" / module / "src" / "main" / "java"
    base = folder / "eu" / "iv4xr" / "rl"
    return uses(
        folder.rglob("*.java"), lambda file: ".".join(file.parent.relative_to(base).parts), pattern
    )


OURS = r"^import (?:static )?eu\.iv4xr\.rl\.([a-z.]+)\.[A-Z]"


def test_javas_runtime_uses_the_connector_and_both_use_the_environment_api():
    graph = java_uses("core", OURS)
    assert graph["environment.reflect"] == set()
    assert graph["environment.generic"] == {"environment.reflect"}
    assert "connector" in graph["runtime"]
    for package, used in graph.items():
        layers = {each.split(".")[0] for each in used}
        if package.startswith("environment"):
            assert layers <= {"environment"}, package
        elif package.startswith("connector"):
            below = {"environment.reflect", "environment.generic", "connector.encoding"}
            assert used <= {"connector", *below}, package
    graphlib.TopologicalSorter(graph).prepare()


def test_bundled_environments_know_nothing_of_the_server():
    graph = java_uses("environments", OURS)
    assert {each.split(".")[0] for used in graph.values() for each in used} == {"environment"}


def test_only_the_connector_and_the_policy_client_know_of_sockets_and_msgpack():
    graph = java_uses("core", r"^import (org\.zeromq|zmq|org\.msgpack)")
    assert {package.split(".")[0] for package, used in graph.items() if used} == {
        "connector",
        "policy",
    }
