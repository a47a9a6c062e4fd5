"""Runs a fresh ONNX file beside its model: tracing keeps only the branches that it saw taken."""

from typing import Any

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
import torch
from gymnasium import spaces

from iv4xrl.choices import choices
from iv4xrl.errors import BridgeError
from iv4xrl.policies import network
from iv4xrl.policies.pipelines import Pipeline
from iv4xrl.policies.stored import tensor_dtype

_TRIALS = 32
_TIES = 1
"""Rounding may tip a near tie between two discrete actions either way."""
_TIED_SHARE = 0.002
"""Among the elements of an action for each cell, some are always near a tie."""
_SPREAD = 255
"""Samples of a wide box stay this close to zero, or they would saturate any network."""


def samples(pipeline: Pipeline, count: int) -> tuple[torch.Tensor, ...]:
    """The same inputs each time, with every action allowed."""
    random = np.random.default_rng(0)
    arrays = [_sample(leaf.space, (count, *leaf.shape), random) for leaf in pipeline.inputs]
    masks = [np.ones((count, pipeline.mask_size), bool)] if pipeline.mask_size else []
    memory = random.uniform(-1, 1, (count, pipeline.memory_size)).astype(np.float32)
    return tuple(map(torch.from_numpy, arrays + masks + ([memory] if memory.size else [])))


def _sample(leaf: Any, shape: tuple[int, ...], random: np.random.Generator) -> np.ndarray:
    values: np.ndarray
    if isinstance(leaf, spaces.Box):
        low, high = leaf.low.astype(float), leaf.high.astype(float)
        middle = np.clip(0, low, high)
        values = random.uniform(
            low.clip(middle - _SPREAD), high.clip(None, middle + _SPREAD), shape
        )
        values = (values if np.dtype(leaf.dtype).kind == "f" else values.round()).astype(leaf.dtype)
    else:
        starts, counts = (each.reshape(leaf.shape) for each in choices(leaf))
        values = starts + random.integers(counts, size=shape)
    return values.astype(tensor_dtype(leaf))


def require_faithful(model: bytes, pipeline: Pipeline) -> None:
    session = onnxruntime.InferenceSession(model, providers=["CPUExecutionProvider"])
    names = [each.name for each in session.get_inputs()]
    batches = samples(pipeline, _TRIALS)
    wrong = 0
    for index in range(_TRIALS):
        inputs = [batch[index : index + 1] for batch in batches]
        found = session.run(None, dict(zip(names, map(np.asarray, inputs), strict=True)))
        pairs = zip(found, _predicted(pipeline, inputs), strict=True)
        close = [np.isclose(ours, theirs.numpy(), 1e-3, 1e-3).ravel() for ours, theirs in pairs]
        wrong += np.concatenate(close).mean() < 1 - _TIED_SHARE
    if wrong > _TIES:
        raise BridgeError(
            f"the exported network acts unlike the model on {wrong} of {_TRIALS} observations, as "
            "when its Python code branches on a value; serve it with iv4xrl.serve_policy instead"
        )


def _predicted(pipeline: Pipeline, inputs: list[torch.Tensor]) -> tuple[torch.Tensor, ...]:
    seen = pipeline.observe(*inputs)
    keyed = isinstance(seen, dict)
    arrays = {key: batch.numpy() for key, batch in seen.items()} if keyed else seen.numpy()
    policy, state = pipeline.policy, None
    if pipeline.memory_size:
        state = tuple(each.numpy() for each in network.states_of(policy, inputs[-1]))
    action, state = policy.predict(arrays, state, deterministic=True)
    memory = () if state is None else (network.memory_of(list(map(torch.tensor, state))),)
    return pipeline.finish(torch.tensor(action).reshape(1, -1)) + memory
