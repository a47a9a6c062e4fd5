"""Fixtures that every test shares: compiled Java, environments that get closed, and servers."""

import os
import signal
import subprocess
from pathlib import Path

import pytest

import iv4xrl
from iv4xrl.jvm import java
from iv4xrl.jvm.jar import JAR
from servers import HandStarted, keygen

HERE = Path(__file__).parent

os.environ["SDL_VIDEODRIVER"] = "dummy"
os.environ["IV4XRL_CACHE"] = str(HERE.parents[1] / "target" / "test-cache")
# A shell's background jobs start with SIGINT ignored, and some tests press Ctrl-C.
signal.signal(signal.SIGINT, signal.default_int_handler)
# Child processes import the package that the tests import.
os.environ["PYTHONPATH"] = os.pathsep.join([str(Path(iv4xrl.__file__).parents[1]), str(HERE)])


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Ray runs last: a child that is forked after it can crash in Ray's native library."""
    items.sort(key=lambda item: "two_nodes" in item.fixturenames)


@pytest.fixture(scope="session")
def compiled(tmp_path_factory):
    """The class path of a package under java/, compiled against the shaded jar."""
    folders = {}

    def compile_package(package):
        if package not in folders:
            out = tmp_path_factory.mktemp("classes")
            sources = (HERE / "java" / package).glob("*.java")
            options = ["--release", "17", "-encoding", "UTF-8", "-cp", JAR, "-d", out]
            subprocess.run([java.find("javac"), *options, *sources], check=True)
            folders[package] = str(out)
        return folders[package]

    return compile_package


@pytest.fixture(scope="session")
def fixtures(compiled):
    return compiled("fixtures")


@pytest.fixture(params=["shm", "zmq"])
def transport(request):
    return request.param


@pytest.fixture
def closing():
    """Takes anything with `close`, returns it, and closes it after the test."""
    opened = []

    def keep(thing):
        opened.append(thing)
        return thing

    yield keep
    for thing in reversed(opened):
        thing.close()


@pytest.fixture
def launch(fixtures, closing):
    """Launches a class of java/fixtures by its simple name; with `num_envs`, as a vector."""

    def start(name, **keywords):
        function = iv4xrl.launch_vec if "num_envs" in keywords else iv4xrl.launch
        return closing(function(f"fixtures.{name}", classpath=[fixtures], **keywords))

    return start


@pytest.fixture(scope="session")
def server(fixtures):
    """One server, started by hand, for the bundled environments and the harmless fixtures."""
    bundled = [each.name for each in iv4xrl.jvm.jar.bundled()]
    own = [
        f"fixtures.{name}"
        for name in ("Mirror", "Puppet", "Chatty", "Painter", "Lottery", "Masked")
    ]
    with HandStarted(*bundled, *own, classpath=[fixtures]) as running:
        yield running


@pytest.fixture
def connect(server, closing):
    """Opens an environment on the shared server, which is quicker than a launch."""

    def open_on_server(name, **keywords):
        function = iv4xrl.connect_vec if "num_envs" in keywords else iv4xrl.connect
        return closing(function(server.address, name, **keywords))

    return open_on_server


@pytest.fixture(
    params=[{}, {"num_envs": 3, "autoreset_mode": "Disabled"}], ids=["single", "vector"]
)
def shape(request):
    """The keywords that make `launch` or `connect` give one environment, or a vector."""
    return request.param


@pytest.fixture(scope="session")
def keys(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keys")
    for arguments in (["ours"], ["ours", "--client", "second"], ["theirs"]):
        assert keygen(folder / arguments[0], *arguments[1:]).returncode == 0
    ours, theirs = ((folder / each / "client.key").read_text() for each in ("ours", "theirs"))
    # It knows the right server, which does not know it.
    (folder / "unlisted.key").write_text(
        theirs.split("server-key")[0] + "server-key" + ours.split("server-key")[1]
    )
    return folder
