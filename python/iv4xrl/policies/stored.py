"""An exported policy, as protocol/policy.md specifies: its tensors and its metadata."""

import base64
from typing import Any
from urllib.parse import quote

import numpy as np
from gymnasium import spaces
from onnx import TensorProto, ValueInfoProto, helper

from iv4xrl.training.leaves import Leaf
from iv4xrl.wire import plain
from iv4xrl.wire.packed import children

OPSET = 17
BATCH = "batch"


def tensor(role: str, leaf: Leaf) -> ValueInfoProto:
    name = "/".join([role, *(quote(str(key), safe="") for key in leaf.path)])
    element = helper.np_dtype_to_tensor_dtype(tensor_dtype(leaf.space))
    return helper.make_tensor_value_info(name, element, [BATCH, *leaf.shape])


def memory_tensor(name: str, size: int) -> ValueInfoProto:
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, [BATCH, size])


def mask_tensor(flags: int) -> ValueInfoProto:
    return helper.make_tensor_value_info("action_mask", TensorProto.BOOL, [BATCH, flags])


def tensor_dtype(leaf: spaces.Space[Any]) -> np.dtype[Any]:
    """Unsigned integers wider than a byte travel as signed ones, bit for bit."""
    if not isinstance(leaf, spaces.Box):
        return np.dtype(np.int8 if isinstance(leaf, spaces.MultiBinary) else np.int64)
    dtype: np.dtype[Any] = np.dtype(leaf.dtype)
    return np.dtype(f"i{dtype.itemsize}") if dtype.kind == "u" and dtype.itemsize > 1 else dtype


def metadata(
    observation_space: spaces.Space[Any],
    action_space: spaces.Space[Any],
    mask_required: bool,
    memory: bool,
) -> dict[str, str]:
    """The format is the earliest that holds the policy, so that more releases can run it."""
    second = memory or _varies(observation_space) or _varies(action_space)
    return {
        "iv4xrl.format": "2" if second else "1",
        "iv4xrl.observation_space": _text(observation_space),
        "iv4xrl.action_space": _text(action_space),
        "iv4xrl.mask": "required" if mask_required else "optional",
    }


def _varies(space: spaces.Space[Any]) -> bool:
    if isinstance(space, spaces.Dict | spaces.Tuple):
        return any(map(_varies, children(space).values()))
    return isinstance(space, spaces.Sequence | spaces.OneOf)


def _text(space: spaces.Space[Any]) -> str:
    return base64.b64encode(plain.pack(_describe(space))).decode()


def _describe(space: Any) -> list[Any]:
    """The inverse of `wire.spaces.build`."""
    match space:
        case spaces.Dict():
            return ["Dict", {key: _describe(part) for key, part in space.spaces.items()}]
        case spaces.Tuple():
            return ["Tuple", [_describe(part) for part in space.spaces]]
        case spaces.OneOf():
            return ["OneOf", [_describe(option) for option in space.spaces]]
        case spaces.Sequence():
            return ["Sequence", _describe(space.feature_space), space.stack]
        case spaces.Discrete():
            return ["Discrete", space.n, space.start]
        case spaces.MultiDiscrete():
            counts, starts = (each.astype("<i4").tobytes() for each in (space.nvec, space.start))
            return ["MultiDiscrete", space.shape, counts, starts]
        case spaces.MultiBinary():
            return ["MultiBinary", space.shape]
    bounds = [space.low.ravel(), space.high.ravel()]
    if all((bound == bound[:1]).all() for bound in bounds):
        bounds = [bound[:1] for bound in bounds]
    return ["Box", space.dtype.name, space.shape, *(bound.tobytes() for bound in bounds)]
