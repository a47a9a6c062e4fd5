"""The shape of PPO's rollouts and updates, by the number of instances. This needs no PyTorch.

A small network costs about as much to call as to run on a thousand rows. So many instances and
large minibatches make a step several times cheaper, though learning then takes more steps.
"""

from dataclasses import dataclass, replace

_LEAST_STEPS_EACH = 16
_MINIBATCHES = 4
_USUAL_WIDTH = 64


@dataclass(frozen=True)
class Shape:
    instances: int
    steps_each: int
    """Of each instance, in one rollout."""
    epochs: int
    clip_range: float
    learning_rate: float
    run_steps: int
    """The length of a run, unless it is given."""
    gae_lambda: float = 0.95
    minibatches: int = _MINIBATCHES

    @property
    def minibatch(self) -> int:
        return self.instances * self.steps_each // self.minibatches

    def rate_for(self, width: int) -> float:
        """The same step of each weight moves a wider layer further."""
        narrowed = self.learning_rate * min(1, _USUAL_WIDTH / width)
        return max(narrowed, min(self.learning_rate, FRUGAL.learning_rate))


FRUGAL = Shape(16, 64, epochs=10, clip_range=0.2, learning_rate=1e-3, run_steps=100_000)
MEDIUM = Shape(64, 32, epochs=4, clip_range=0.3, learning_rate=4e-3, run_steps=300_000)
WIDE = Shape(256, 16, epochs=2, clip_range=0.3, learning_rate=5e-3, run_steps=1_000_000)
HEAVY = replace(FRUGAL, epochs=4, learning_rate=3e-4)
MANY_UNITS = replace(FRUGAL, steps_each=16, epochs=1, learning_rate=2e-3, gae_lambda=0.8)
"""They share one reward, so long traces are mostly noise."""
GAMES = replace(
    WIDE,
    epochs=1,
    minibatches=16,
    clip_range=0.2,
    learning_rate=2e-3,
    run_steps=500_000,
    gae_lambda=0.8,
)
"""Self-play on many games. Results are noisy, so fresh steps teach more than reused ones."""


def shape(num_envs: int, fixed: Shape | None, *, games: bool = False) -> Shape:
    wide_enough = (each for each in (WIDE, MEDIUM) if num_envs >= each.instances)
    usual = fixed or next((GAMES if games else each for each in wide_enough), FRUGAL)
    steps_each = max(_LEAST_STEPS_EACH, usual.instances * usual.steps_each // num_envs)
    return replace(
        usual, instances=num_envs, steps_each=steps_each - steps_each % usual.minibatches
    )
