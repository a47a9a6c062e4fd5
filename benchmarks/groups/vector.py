"""A vector environment, a batch."""

import contextlib
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import psutil

import iv4xrl
from benchmarks import contenders as c
from benchmarks import loops
from benchmarks.groups.single import PY4J, TUNED, USUAL, against_usual
from benchmarks.measure import OURS, Case, Contender, Gauge, Loop, time_case
from iv4xrl.jvm import java
from iv4xrl.jvm.jar import JAR

SOURCES = Path(__file__).parents[2] / "java/environments/src/main/java/eu/iv4xr/rl/environment"
LOOP, NUMPY = "a plain Java loop", "Gymnasium's NumPy CartPole"


@contextlib.contextmanager
def users_cartpole(size: int) -> Iterator[Loop]:
    """The bundled CartPole's source, in a package and a jar of its own."""
    with tempfile.TemporaryDirectory() as folder:
        for source in (SOURCES / "cartpole").glob("*.java"):
            text = source.read_text().replace("eu.iv4xr.rl.environment.cartpole", "com.acme")
            Path(folder, source.name).write_text(text)
        sources, jar = list(Path(folder).glob("*.java")), f"{folder}/acme.jar"
        subprocess.run([java.find("javac"), "-cp", JAR, "-d", folder, *sources], check=True)
        subprocess.run([java.find("jar"), "cf", jar, "-C", folder, "com"], check=True)
        with c.ours(c.Subject("com.acme.CartPole"), size, classpath=[jar]) as loop:
            yield loop


def costly(microseconds: float) -> c.Subject:
    """Calibrated on this machine."""
    probe = c.Subject("bench.Costly", {"rounds": 100_000, "sleep_millis": 0})
    (time,) = time_case(Case("", {LOOP: partial(c.java_loop, probe, 1)}, {}, 0.5)).values()
    return c.Subject(
        "bench.Costly", {"rounds": int(100_000 * microseconds / time), "sleep_millis": 0}
    )


def milliseconds(contender: Contender) -> float:
    return time_case(Case("", {OURS: contender}))[OURS] / 1000


def time_growth() -> float:
    sizes = (4096, 40_960)
    times = time_case(Case("", {str(size): partial(c.ours, c.CARTPOLE, size) for size in sizes}))
    return times["40960"] / times["4096"] / 10


def memory_growth() -> float:
    """Of what the JVM holds beyond a batch of one."""

    def resident(size: int) -> int:
        with contextlib.closing(iv4xrl.launch_vec("CartPole", size)) as envs:
            envs.reset(seed=0)
            loops.repeat(envs.step, loops.random_actions(2, size))(20_000_000 // max(size, 100))
            return psutil.Process(envs.server_pid).memory_info().rss

    base = resident(1)
    return (resident(40_960) - base) / (resident(4096) - base) / 10


def cases() -> Iterator[Case | Gauge]:
    pools = {f"EnvPool, {threads} of 2 cores": threads for threads in (1, 2)}
    for size in (16, 256, 4096):
        yield Case(
            f"CartPole, {size}",
            {
                OURS: partial(c.ours, c.CARTPOLE, size),
                USUAL: partial(c.jpype_usual, c.CARTPOLE, size),
                "JPype, flat arrays": partial(c.jpype_flat, size),
                TUNED: partial(c.jpype_tuned, size),
                NUMPY: partial(c.gymnasium_cartpole, size),
                **{name: partial(c.envpool_cartpole, size, n) for name, n in pools.items()},
            },
            {USUAL: 2.0, **dict.fromkeys(pools, 5.0)} | ({NUMPY: 1.0} if size == 4096 else {}),
        )
    for size in (256, 4096):
        bundled = "the bundled CartPole"
        yield Case(
            f"CartPole in a user's jar, {size}",
            {OURS: partial(users_cartpole, size), bundled: partial(c.ours, c.CARTPOLE, size)},
            {bundled: 1 / 1.1},
        )
    boxes = c.Subject("bench.Boxes")
    for size in (16, 256):
        loop = partial(c.java_loop, boxes, size)
        safe = partial(c.ours, boxes, size, share="org.dyn4j.*")
        yield Case(f"dyn4j declared safe, {size}", {OURS: safe, LOOP: loop}, {LOOP: 1 / 1.1}, 6)
        default = partial(c.ours, boxes, size)
        yield Case(f"dyn4j by default, {size}", {OURS: default, LOOP: loop}, {}, 10)
    yield from against_usual("GridWorld with info, 256", c.GRID_WORLD, 2, 256)
    yield from against_usual("84×84×3 images, 64", c.pixels(84, 84), 2, 64)
    busy = costly(200)
    yield Case(
        "200 µs of CPU a step, 16",
        {OURS: partial(c.ours, busy, 16), LOOP: partial(c.java_loop, busy, 16)},
        {LOOP: 1.8},
    )
    sleepy = c.Subject("bench.Costly", {"rounds": 0, "sleep_millis": 10})
    yield Gauge(
        "10 ms asleep a step, 64", partial(milliseconds, partial(c.ours, sleepy, 64)), "ms", 15
    )
    for size in (256, 4096):
        remote = partial(c.ours, c.CARTPOLE, size, transport="zmq")
        both = {OURS: remote, PY4J: partial(c.py4j_tuned, size)}
        yield Case(f"CartPole over ZeroMQ, {size}", both, {PY4J: 2}, warm_up_seconds=6)
    yield Gauge("time an instance, 40,960 against 4096", time_growth, "×", 1.5)
    yield Gauge("memory an instance, 40,960 against 4096", memory_growth, "×", 1.5)
