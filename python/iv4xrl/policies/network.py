"""A Stable-Baselines3 policy's deterministic action, in operations that ONNX can hold."""

from typing import Any

import torch
from gymnasium import spaces
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.policies import BaseModel, BasePolicy

from iv4xrl.choices import DISCRETE, choices
from iv4xrl.errors import BridgeError


def mask_size(policy: BasePolicy) -> int:
    space = policy.action_space
    return int(choices(space)[1].sum()) if isinstance(space, DISCRETE) else 0


def takes_masks(policy: BasePolicy) -> bool:
    return isinstance(policy, MaskableActorCriticPolicy)


def decide(policy: BasePolicy, observation: Any, mask: torch.Tensor | None) -> torch.Tensor:
    """What `predict` gives for a batch, one flat row an action."""
    space = policy.action_space
    if isinstance(space, spaces.Box):
        action = policy._predict(observation, deterministic=True).flatten(1)
        low, high = (torch.tensor(bound.ravel()) for bound in (space.low, space.high))
        if policy.squash_output:
            return low + 0.5 * (action + 1.0) * (high - low)
        return torch.minimum(torch.maximum(action, low.float()), high.float())
    assert mask is not None
    scores = torch.where(mask, _scores(policy, observation), -torch.inf)
    counts = choices(space)[1].tolist()
    if len(counts) == 1:
        return scores.argmax(1, keepdim=True)
    if len(set(counts)) == 1:
        return scores.reshape(-1, len(counts), counts[0]).argmax(2)
    return torch.cat([part.argmax(1, keepdim=True) for part in torch.split(scores, counts, 1)], 1)


def _scores(policy: Any, observation: Any) -> torch.Tensor:
    """A number for each flag of a mask; the greatest of an element wins."""
    scores: torch.Tensor
    if hasattr(policy, "q_net"):
        scores = policy.q_net(observation)
    elif hasattr(policy, "quantile_net"):
        scores = policy.quantile_net(observation).mean(1)
    elif hasattr(policy, "mlp_extractor"):
        features = BaseModel.extract_features(policy, observation, policy.pi_features_extractor)
        scores = policy.action_net(policy.mlp_extractor.forward_actor(features))
        if isinstance(policy.action_space, spaces.MultiBinary) and not takes_masks(policy):
            scores = torch.stack([-scores, scores], 2).flatten(1)
    else:
        raise BridgeError(
            f"cannot export the discrete actions of a {type(policy).__name__}; "
            "serve it with iv4xrl.serve_policy instead"
        )
    return scores
