"""Chooses the network from the spaces."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from gymnasium import spaces

from iv4xrl.training.actions import ActionRows
from iv4xrl.training.features import Features, picture_layout
from iv4xrl.training.observations import ObservationRows


@dataclass(frozen=True)
class Network:
    policy: Any
    """The first argument of the algorithm: a policy's class, or its alias."""
    policy_kwargs: dict[str, Any]
    heavy: bool


def choose(
    observations: ObservationRows,
    actions: ActionRows,
    *,
    masked: bool,
    widths: Sequence[int],
    memory: bool = False,
) -> Network:
    """For PPO, for MaskablePPO if `masked`, and for RecurrentPPO if `memory`."""
    policy_kwargs = {"net_arch": list(widths), **features(observations)}
    if isinstance(actions.space, spaces.Box):
        # The default noise is as wide as half the range, and sends many actions to its ends.
        policy_kwargs["log_std_init"] = -0.7
    policy = "MlpLstmPolicy" if memory else "MlpPolicy"
    return Network(policy, policy_kwargs, is_heavy(observations, actions))


def features(observations: ObservationRows) -> dict[str, Any]:
    """The `policy_kwargs` that give the `MlpPolicy` of any algorithm its first layers."""
    return {
        "features_extractor_class": Features,
        "features_extractor_kwargs": {"original": observations.original},
    }


def is_heavy(observations: ObservationRows, actions: ActionRows) -> bool:
    """Whether the network convolves, so that a pass through it costs far more than its call."""
    return any(map(picture_layout, observations.leaves))
