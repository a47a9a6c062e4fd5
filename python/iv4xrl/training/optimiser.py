"""PyTorch's Adam, quicker to start and to step."""

import inspect
from typing import Any

import torch


class Adam(torch.optim.Adam):
    """PyTorch wraps these methods to hide them from its compiler, which nothing here uses.

    The wrappers import that compiler, which takes as long as importing the rest of PyTorch.
    """

    add_param_group = inspect.unwrap(torch.optim.Adam.add_param_group)
    zero_grad = inspect.unwrap(torch.optim.Adam.zero_grad)
    state_dict = inspect.unwrap(torch.optim.Adam.state_dict)
    load_state_dict = inspect.unwrap(torch.optim.Adam.load_state_dict)
    step = torch.no_grad()(inspect.unwrap(torch.optim.Adam.step))


def policy_kwargs() -> dict[str, Any]:
    """The epsilon is the one that Stable-Baselines3 gives PyTorch's own class for PPO."""
    return {"optimizer_class": Adam, "optimizer_kwargs": {"eps": 1e-5, "fused": True}}
