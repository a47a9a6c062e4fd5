"""Chooses the network from the spaces."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from gymnasium import spaces

from iv4xrl.training.actions import ActionRows
from iv4xrl.training.features import Features
from iv4xrl.training.heads import LOG_DEVIATION, MaskablePolicy, Policy, RecurrentPolicy
from iv4xrl.training.observations import ObservationRows
from iv4xrl.training.plans import Group, picture_layout, plan

_FEW_CELLS = 144


@dataclass(frozen=True)
class Network:
    policy: Any
    """The first argument of the algorithm: a policy's class, or its alias."""
    policy_kwargs: dict[str, Any]


def choose(
    observations: ObservationRows,
    actions: ActionRows,
    *,
    masked: bool,
    widths: Sequence[int],
    memory: bool = False,
) -> Network:
    """For PPO, for MaskablePPO if `masked`, and for RecurrentPPO if `memory`."""
    groups, heads = plan(observations.leaves, actions.leaves)
    policy_kwargs = {"net_arch": list(widths), **_features(observations, groups)}
    policy: Any = "MlpLstmPolicy" if memory else "MlpPolicy"
    plain = actions.continuous or isinstance(actions.space, spaces.Discrete)
    if not plain or any(group["acted_on"] for group in groups):
        policy = RecurrentPolicy if memory else MaskablePolicy if masked else Policy
        policy_kwargs["heads"] = heads
    elif actions.continuous:
        policy_kwargs["log_std_init"] = LOG_DEVIATION
    return Network(policy, policy_kwargs)


def features(observations: ObservationRows) -> dict[str, Any]:
    """The `policy_kwargs` that give the `MlpPolicy` of any algorithm its first layers."""
    return _features(observations, plan(observations.leaves, [])[0])


def _features(observations: ObservationRows, groups: list[Group]) -> dict[str, Any]:
    return {
        "features_extractor_class": Features,
        "features_extractor_kwargs": {"original": observations.original, "groups": groups},
    }


def is_heavy(observations: ObservationRows, actions: ActionRows) -> bool:
    """Whether the network convolves so much that a pass through it costs far more than its call."""
    groups, _ = plan(observations.leaves, actions.leaves)
    cells = sum(math.prod(group["sides"]) for group in groups if group["flags"] is None)
    return cells > _FEW_CELLS or any(map(picture_layout, observations.leaves))


def commands_many(observations: ObservationRows, actions: ActionRows) -> bool:
    """Whether an action has parts for each cell or entity, so that many of them share a reward."""
    _, heads = plan(observations.leaves, actions.leaves)
    return any(head["group"] is not None and head["size"] > 1 for head in heads)
