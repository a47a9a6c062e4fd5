"""Reads the pickles of saved models without running code from them.

A list of harmless names is not enough: NumPy's constructors make pointers of any bytes, and a
pickle can set attributes on a class. So the unpickler sees only stand-ins, which note what was
asked of them, and the real objects are made from those notes afterwards.
"""

import collections
import io
import pickle
import re
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib import ARS, QRDQN, TQC, CrossQ, MaskablePPO, RecurrentPPO
from sb3_contrib.common.maskable import buffers as masked_buffers
from stable_baselines3 import DQN, PPO, SAC, TD3
from stable_baselines3.common import buffers, torch_layers, utils
from stable_baselines3.common.running_mean_std import RunningMeanStd
from stable_baselines3.common.sb2_compat.rmsprop_tf_like import RMSpropTFLike
from stable_baselines3.common.vec_env import VecNormalize

from iv4xrl.training.features import Features
from iv4xrl.training.heads import MaskablePolicy, Policy, RecurrentPolicy
from iv4xrl.training.optimiser import Adam

ALGORITHMS: tuple[Any, ...] = (
    *(RecurrentPPO, MaskablePPO, PPO),
    *(QRDQN, DQN, TQC, CrossQ, SAC, TD3, ARS),
)
"""A zip names only its policy's class. PPO also opens A2C and TRPO, and TD3 opens DDPG."""


class UnknownNameError(Exception):
    """Its argument is a class or function that the pickle needs, and that is not listed here."""


def _by_name(*classes: Any) -> dict[str, Any]:
    return {f"{each.__module__}.{each.__qualname__}": each for each in classes}


_MENTIONED = _by_name(
    *(policy for algorithm in ALGORITHMS for policy in algorithm.policy_aliases.values()),
    *(getattr(torch.nn, name) for name in torch.nn.modules.activation.__all__),
    *(torch.optim.Adam, torch.optim.AdamW, torch.optim.RMSprop, torch.optim.SGD, RMSpropTFLike),
    *(torch_layers.FlattenExtractor, torch_layers.NatureCNN, torch_layers.CombinedExtractor),
    *(buffers.RolloutBuffer, buffers.DictRolloutBuffer),
    *(masked_buffers.MaskableRolloutBuffer, masked_buffers.MaskableDictRolloutBuffer),
    Features,
    Adam,
    *(Policy, MaskablePolicy, RecurrentPolicy),
)
"""A pickle may refer to these, but not call them."""

_RECORDS = _by_name(
    *(spaces.Box, spaces.Discrete, spaces.MultiDiscrete, spaces.MultiBinary),
    *(spaces.Dict, spaces.Tuple, spaces.Sequence, spaces.OneOf),
    *(utils.ConstantSchedule, utils.LinearSchedule, utils.FloatSchedule),
    *(VecNormalize, RunningMeanStd),
)
"""An instance of these is its attributes."""


def _dtype(arguments: Any, state: Any, _: Any) -> np.dtype[Any]:
    if not re.fullmatch(r"[biuf]\d+", arguments[0]):
        raise UnknownNameError(f"numpy.dtype({arguments[0]!r})")
    dtype: np.dtype[Any] = np.dtype(arguments[0]).newbyteorder(state[1])
    return dtype


def _array(
    content: bytes, dtype: Any, shape: Any = (), order: Any = "C", axes: Any = None
) -> np.ndarray:
    if not isinstance(dtype, np.dtype):
        raise pickle.UnpicklingError("an array has no dtype")
    array = np.frombuffer(content, dtype).reshape(shape, order="C" if axes else order)
    return (array.transpose(axes) if axes else array).copy()


def _reconstructed(_: Any, state: Any, __: Any) -> np.ndarray:
    _, shape, dtype, by_columns, content = state
    return _array(content, dtype, shape, "F" if by_columns else "C")


_MAKERS: dict[str, Callable[[Any, Any, Any], Any]] = {
    "collections.OrderedDict": lambda _, __, items: collections.OrderedDict(items),
    "collections.deque": lambda arguments, _, items: collections.deque(items, *arguments[1:]),
    "numpy.dtype": _dtype,
    "numpy.core.multiarray._reconstruct": _reconstructed,
    "numpy.core.multiarray.scalar": lambda arguments, *_: _array(arguments[1], arguments[0])[()],
    "numpy.core.numeric._frombuffer": lambda arguments, *_: _array(*arguments),
}
"""Each takes the arguments of a call, and the state and the items that its result was given."""

_DROPPED = {
    "numpy.ndarray",
    "numpy.random._pcg64.PCG64",
    "numpy.random._pickle.__bit_generator_ctor",
    "numpy.random._pickle.__generator_ctor",
    "numpy.random.bit_generator.SeedSequence",
    "numpy.random.bit_generator.__pyx_unpickle_SeedSequence",
}
"""These become None. A space without a generator makes one when it is first sampled."""


class _StandIn:
    name: str
    arguments: tuple[Any, ...]
    state: Any = None
    items: list[Any]

    def __new__(cls, *arguments: Any) -> "_StandIn":
        self = super().__new__(cls)
        self.arguments, self.items = arguments, []
        return self

    def __setstate__(self, state: Any) -> None:
        self.state = state

    def __setitem__(self, key: Any, value: Any) -> None:
        self.items.append((key, value))

    def append(self, value: Any) -> None:
        self.items.append(value)


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> type[_StandIn]:
        # NumPy 2 renamed this package.
        name = f"{module}.{name}".replace("numpy._core.", "numpy.core.")
        if not any(name in known for known in (_MENTIONED, _RECORDS, _MAKERS, _DROPPED)):
            raise UnknownNameError(name)
        return type("StandIn", (_StandIn,), {"name": name})


def loads(content: bytes) -> Any:
    """Raises `UnknownNameError`, or any other error if the pickle is damaged."""
    made: dict[int, Any] = {}

    def real(noted: Any) -> Any:
        if id(noted) not in made:
            made[id(noted)] = _make(noted, real)
        return made[id(noted)]

    return real(_Unpickler(io.BytesIO(content)).load())


def _make(noted: Any, real: Callable[[Any], Any]) -> Any:
    if isinstance(noted, dict):
        return {real(key): real(value) for key, value in noted.items()}
    if isinstance(noted, list | tuple | set | frozenset):
        return type(noted)(map(real, noted))
    if not isinstance(noted, _StandIn | type):
        return noted
    name = noted.name  # type: ignore[union-attr]
    if name in _DROPPED:
        return None
    if isinstance(noted, type):
        if name in _MENTIONED:
            return _MENTIONED[name]
    elif name in _MAKERS:
        return _MAKERS[name](real(noted.arguments), real(noted.state), real(noted.items))
    elif name in _RECORDS:
        record = object.__new__(_RECORDS[name])
        if hasattr(type(record), "__setstate__"):
            record.__setstate__(real(noted.state))
        else:
            vars(record).update(real(noted.state))
        return record
    raise UnknownNameError(name)
