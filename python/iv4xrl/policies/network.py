"""A Stable-Baselines3 policy's deterministic action, in operations that ONNX can hold."""

from collections.abc import Sequence
from typing import Any

import torch
from gymnasium import spaces
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from sb3_contrib.common.recurrent.policies import RecurrentActorCriticPolicy
from stable_baselines3.common.policies import BaseModel, BasePolicy

from iv4xrl.choices import DISCRETE, choices
from iv4xrl.errors import BridgeError
from iv4xrl.training.heads import WithHeads


def mask_size(policy: BasePolicy) -> int:
    space = policy.action_space
    return int(choices(space)[1].sum()) if isinstance(space, DISCRETE) else 0


def takes_masks(policy: BasePolicy) -> bool:
    return isinstance(policy, MaskableActorCriticPolicy)


def memory_size(policy: BasePolicy) -> int:
    if not isinstance(policy, RecurrentActorCriticPolicy):
        return 0
    return 2 * policy.lstm_actor.num_layers * policy.lstm_actor.hidden_size


def states_of(policy: Any, memory: torch.Tensor) -> tuple[torch.Tensor, ...]:
    """A batch of flat memories as the LSTM's two states, each of layer, batch, unit."""
    lstm = policy.lstm_actor
    both = memory.reshape(-1, 2, lstm.num_layers, lstm.hidden_size).permute(1, 2, 0, 3)
    return both[0].contiguous(), both[1].contiguous()


def memory_of(states: Sequence[torch.Tensor]) -> torch.Tensor:
    return torch.stack(list(states)).permute(2, 0, 1, 3).flatten(1)


def decide(
    policy: Any, observation: Any, mask: torch.Tensor | None, memory: torch.Tensor | None
) -> tuple[torch.Tensor, torch.Tensor | None]:
    """What `predict` gives for a batch, one flat row an action, and any next memory."""
    space, latent = policy.action_space, None
    if memory is not None:
        outputs, states = policy.lstm_actor(
            _features(policy, observation)[None], states_of(policy, memory)
        )
        latent, memory = policy.mlp_extractor.forward_actor(outputs[0]), memory_of(states)
    elif hasattr(policy, "mlp_extractor"):
        latent = policy.mlp_extractor.forward_actor(_features(policy, observation))
    if isinstance(policy, WithHeads) or (memory is not None and mask is None):
        distribution = policy._get_action_dist_from_latent(latent)
        if mask is not None:
            distribution.apply_masking(mask)
        action = distribution.get_actions(deterministic=True)
    elif mask is None:
        action = policy._predict(observation, deterministic=True)
    else:
        action = _best(space, torch.where(mask, _scores(policy, observation, latent), -torch.inf))
    return _bounded(policy, action.flatten(1)) if mask is None else action, memory


def _features(policy: Any, observation: Any) -> torch.Tensor:
    return BaseModel.extract_features(policy, observation, policy.pi_features_extractor)


def _bounded(policy: Any, action: torch.Tensor) -> torch.Tensor:
    space = policy.action_space
    low, high = (torch.tensor(bound.ravel()) for bound in (space.low, space.high))
    if policy.squash_output:
        return low + 0.5 * (action + 1.0) * (high - low)
    return torch.minimum(torch.maximum(action, low.float()), high.float())


def _best(space: spaces.Space[Any], scores: torch.Tensor) -> torch.Tensor:
    counts = choices(space)[1].tolist()
    if len(counts) == 1:
        return scores.argmax(1, keepdim=True)
    if len(set(counts)) == 1:
        return scores.reshape(-1, len(counts), counts[0]).argmax(2)
    return torch.cat([part.argmax(1, keepdim=True) for part in torch.split(scores, counts, 1)], 1)


def _scores(policy: Any, observation: Any, latent: torch.Tensor | None) -> torch.Tensor:
    """A number for each flag of a mask; the greatest of an element wins."""
    scores: torch.Tensor
    if hasattr(policy, "q_net"):
        scores = policy.q_net(observation)
    elif hasattr(policy, "quantile_net"):
        scores = policy.quantile_net(observation).mean(1)
    elif latent is not None:
        scores = policy.action_net(latent)
        if isinstance(policy.action_space, spaces.MultiBinary) and not takes_masks(policy):
            scores = torch.stack([-scores, scores], 2).flatten(1)
    else:
        raise BridgeError(
            f"cannot export the discrete actions of a {type(policy).__name__}; "
            "serve it with iv4xrl.serve_policy instead"
        )
    return scores
