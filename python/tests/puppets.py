"""Drives fixtures.Puppet alike whether it is single or a vector."""

import enum

import numpy as np
from gymnasium.vector import VectorEnv

Order = enum.IntEnum(
    "Order",
    "COUNT END THROW EXIT HANG NAP EAT_MEMORY PRINT WRONG_SHAPE OUTSIDE BAD_INFO INTERRUPT LOG "
    "THROWING_INFO",
    start=0,
)


class Puppet:
    """In a vector, the last instance gets the order and the others count."""

    def __init__(self, env):
        self.env = env
        self.vector = isinstance(env, VectorEnv)

    def action(self, order):
        return np.array([0] * (self.env.num_envs - 1) + [order]) if self.vector else order

    def reset(self, **keywords):
        return self.count(self.env.reset(**keywords)[0])

    def step(self, order=Order.COUNT):
        """Returns the step count that the puppet observes."""
        return self.count(self.env.step(self.action(order))[0])

    @staticmethod
    def count(observation):
        return int(observation["z"].flat[-1])
