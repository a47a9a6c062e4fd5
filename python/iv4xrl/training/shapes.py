"""The shape of PPO's rollouts and updates, by the number of instances. This needs no PyTorch."""

from dataclasses import dataclass

_ROLLOUT_STEPS = 1024
_LEAST_STEPS_EACH = 16
_MINIBATCHES = 4


@dataclass(frozen=True)
class Shape:
    steps_each: int
    """Of each instance, in one rollout."""
    minibatch: int
    epochs: int
    learning_rate: float


def shape(num_envs: int, *, heavy: bool, memory: bool) -> Shape:
    steps_each = max(_LEAST_STEPS_EACH, _ROLLOUT_STEPS // num_envs)
    steps_each -= steps_each % _MINIBATCHES
    minibatch = steps_each * num_envs // _MINIBATCHES
    return Shape(steps_each, minibatch, *((4, 3e-4) if heavy else (10, 1e-3)))
