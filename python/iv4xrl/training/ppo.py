"""`learning`, under the name that it had when PPO was its only algorithm."""

from iv4xrl.training.learning import learn, new_agent

__all__ = ["learn", "new_agent"]
