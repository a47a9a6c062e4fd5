"""OpenEnv's action and observation classes for a pair of spaces."""

import math
from typing import Any

from gymnasium import Space
from openenv.core.env_server import Action, Observation
from pydantic import Field, create_model

from iv4xrl.openenv.schemas import schema_of
from iv4xrl.openenv.values import NON_FINITE, to_json


class JavaObservation(Observation):
    """The outcome of a reset or a step."""

    observation: Any
    terminated: bool = Field(False, description="The task itself ended.")
    truncated: bool = Field(False, description="The episode was cut short, as by a step limit.")
    info: dict[str, Any] = Field(default_factory=dict, description="Gymnasium's info.")
    non_finite_reward: str | None = Field(
        None,
        description="The reward where JSON has no number for it; `reward` is then null.",
        json_schema_extra={"enum": [*NON_FINITE, None]},
    )


def action_model(space: Space[Any]) -> type[Action]:
    field = _described(space, nan_allowed=False)
    return create_model("Action", __base__=Action, action=(Any, field))


def observation_model(space: Space[Any]) -> type[JavaObservation]:
    field = _described(space, nan_allowed=True)
    return create_model("Observation", __base__=JavaObservation, observation=(Any, field))


def _described(space: Space[Any], *, nan_allowed: bool) -> Any:
    """Pydantic only publishes the schema. Java checks the values, as for any other client."""
    schema = schema_of(space, nan_allowed=nan_allowed)
    return Field(description=str(space), json_schema_extra=schema)


def make_json_safe(outcome: Observation) -> Observation:
    """Rewrites, in place, what OpenEnv's JSON would refuse or would turn into null."""
    fields, reward = vars(outcome), outcome.reward
    fields.update(to_json(fields))
    if reward is not None and not math.isfinite(reward):
        fields.update(reward=None, non_finite_reward=to_json(reward))
    return outcome
