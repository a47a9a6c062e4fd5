"""One action of a policy: `act` in Java, and `predict` in Python on the same network.

Both run on one thread. The Java loop runs inside Java; JPype only starts it.
With pictures nearly all of Java's time is the network's own float32 arithmetic.
"""

import contextlib
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium import spaces

from benchmarks import loops, peers
from benchmarks.measure import OURS, Case, Loop
from iv4xrl import serve_policy

ROOT = Path(__file__).parents[2]
PEER = "Stable-Baselines3 `predict`"


@dataclass(frozen=True)
class Setup:
    """Observations are floats, a dict of them under `keys`, or with three dimensions a picture."""

    shape: tuple[int, ...]
    keys: tuple[str, ...] = ()
    actions: int = 2
    continuous: bool = False
    mask: tuple[bool, ...] | None = None

    def model(self) -> Any:
        import torch
        from sb3_contrib import MaskablePPO
        from stable_baselines3 import PPO

        torch.set_num_threads(1)
        picture = len(self.shape) == 3
        box = spaces.Box(0, 255, self.shape, np.uint8) if picture else spaces.Box(-1, 1, self.shape)
        env: gym.Env[Any, Any] = gym.Env()
        env.observation_space = spaces.Dict(dict.fromkeys(self.keys, box)) if self.keys else box
        size = self.actions
        env.action_space = spaces.Box(-1, 1, (size,)) if self.continuous else spaces.Discrete(size)
        kind = "MultiInputPolicy" if self.keys else "CnnPolicy" if picture else "MlpPolicy"
        return (MaskablePPO if self.mask else PPO)(kind, env, n_steps=64, seed=0, device="cpu")

    def java_spaces(self) -> tuple[Any, Any]:
        space = peers.jpype_class("eu.iv4xr.rl.environment.generic.RLSpace")
        box = space.image(*self.shape) if len(self.shape) == 3 else space.box(-1, 1, *self.shape)
        size = self.actions
        return (
            space.dict(dict.fromkeys(self.keys, box)) if self.keys else box,
            space.box(-1, 1, size) if self.continuous else space.discrete(size),
        )

    def loop(self, policy: Any) -> Loop:
        loop: Loop = peers.jpype_class("bench.Acting")(
            policy, self.java_spaces()[0], self.mask
        ).loop
        return loop


@contextlib.contextmanager
def exported(setup: Setup) -> Iterator[Loop]:
    import jpype

    from iv4xrl.policies.export import export

    jars = map(str, (ROOT / "java/policy/target").glob("*.jar"))
    jpype.startJVM(classpath=[*peers.classpath(), *jars])
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "policy.onnx")
        export(setup.model(), file)
        onnx = peers.jpype_class("eu.iv4xr.rl.policy.onnx.OnnxPolicy")
        with onnx.load(file, *setup.java_spaces()) as policy:
            yield setup.loop(policy)


@contextlib.contextmanager
def predicted(setup: Setup) -> Iterator[Loop]:
    model = setup.model()
    masks = {"action_masks": np.array(setup.mask)} if setup.mask else {}
    observations = [model.observation_space.sample() for _ in range(64)]
    if len(setup.shape) == 3:
        # As an environment gives them, with the channels last.
        observations = [each.transpose(1, 2, 0).copy() for each in observations]
    yield loops.repeat(partial(model.predict, deterministic=True, **masks), observations)


@contextlib.contextmanager
def served(setup: Setup) -> Iterator[Loop]:
    remote = peers.jpype_class("eu.iv4xr.rl.policy.RemotePolicy")
    with (
        serve_policy(lambda _: 0, "tcp://127.0.0.1:*", background=True) as server,
        remote.at(server.address).connect(*setup.java_spaces()) as policy,
    ):
        yield setup.loop(policy)


def cases() -> Iterator[Case]:
    goals = ["-Dmaven.test.skip", "--projects", "java/policy", "--also-make", "package"]
    maven = shutil.which("mvn") or "mvn"
    subprocess.run(
        [maven, "--batch-mode", "--quiet", *goals], cwd=ROOT, check=True, stdout=sys.stderr
    )
    setups = {
        "4 floats, Discrete": Setup((4,)),
        "17 floats, Box": Setup((17,), actions=6, continuous=True),
        "Dict, masked Discrete": Setup((8,), ("a", "b", "c"), 6, mask=(True, False) * 3),
        "84×84×3 picture, Discrete": Setup((84, 84, 3), actions=6),
    }
    for name, setup in setups.items():
        contenders = {OURS: partial(exported, setup), PEER: partial(predicted, setup)}
        yield Case(f"exported: {name}", contenders, {PEER: 5})
    yield Case("served: 4 floats, a constant action", {OURS: partial(served, Setup((4,)))})
