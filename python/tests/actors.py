"""Calls a policy in Java from a test, through an environment of java/actors."""

import os
import subprocess
from pathlib import Path

import numpy as np
from gymnasium import spaces

import iv4xrl
from iv4xrl.jvm import java
from iv4xrl.jvm.jar import JAR
from servers import HandStarted

SOURCES = Path(__file__).parent / "java"


def start(name, folder, libraries=()):
    """A server for one class of java/actors."""
    classpath = os.pathsep.join(map(str, [JAR, *libraries]))
    options = ["-encoding", "UTF-8", "-cp", classpath, "-sourcepath", SOURCES, "-d", folder]
    subprocess.run([java.find("javac"), *options, SOURCES / "actors" / f"{name}.java"], check=True)
    return HandStarted(f"actors.{name}", classpath=list(map(str, [folder, *libraries])))


def described(space):
    """As fixtures.Mirror takes it. A box has the bounds of its first element."""
    match space:
        case spaces.Dict():
            return ["Dict", {key: described(part) for key, part in space.items()}]
        case spaces.Tuple():
            return ["Tuple", [described(part) for part in space]]
        case spaces.OneOf():
            return ["OneOf", [described(option) for option in space.spaces]]
        case spaces.Sequence():
            return ["Sequence", described(space.feature_space), space.stack]
        case spaces.Box():
            return ["Box", space.dtype.name, space.shape, *bounds(space)]
        case spaces.Discrete():
            return ["Discrete", space.n, space.start]
        case spaces.MultiDiscrete():
            return ["MultiDiscrete", space.shape, space.nvec.ravel(), space.start.ravel()]
        case spaces.MultiBinary():
            return ["MultiBinary", space.shape]
    return space


def bounds(box):
    return float(box.low.flat[0]), float(box.high.flat[0])


class JavaPolicy:
    def __init__(self, server, observations, actions, **config):
        config |= {"observations": described(observations), "actions": described(actions)}
        self.env = iv4xrl.connect(server.address, config=config)
        try:
            self.env.reset(seed=0)
        except BaseException:
            self.env.close()
            raise

    def act(self, observation, mask=None):
        self.env.call("mask", [] if mask is None else np.asarray(mask, bool))
        try:
            return self.env.step(observation)[0]
        except iv4xrl.JavaError:
            self.env.reset()
            raise

    def close(self):
        self.env.close()
