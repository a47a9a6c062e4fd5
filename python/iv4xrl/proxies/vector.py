"""Many instances of a Java environment as one Gymnasium vector environment."""

import dataclasses
from collections.abc import Sequence
from typing import Any, Literal, NoReturn

import gymnasium as gym
import numpy as np
from gymnasium.envs.registration import EnvSpec
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode

from iv4xrl.errors import BridgeError
from iv4xrl.proxies import seeds, shards, split
from iv4xrl.proxies.choices import Ids, checked_ids, checked_mask
from iv4xrl.proxies.exclusion import Exclusive, exclusive, exclusive_async
from iv4xrl.proxies.rendering import Rendering
from iv4xrl.proxies.restarting import RestartingShard
from iv4xrl.proxies.shards import Batch, Shard, Tails
from iv4xrl.session.recipe import Recipe
from iv4xrl.wire import infos, messages, plain
from iv4xrl.wire.spaces import batched

Seeds = int | Sequence[int | None] | None
OnCrash = Literal["raise", "truncate"]


class VectorEnv(Exclusive, gym.vector.VectorEnv[Any, Any, np.ndarray]):
    """Made by `gym.make_vec`, `iv4xrl.launch_vec` and `iv4xrl.connect_vec`."""

    def __init__(
        self,
        recipes: Sequence[Recipe],
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        on_crash: OnCrash = "raise",
    ) -> None:
        super().__init__()
        self._spec: EnvSpec | None = None
        self._shards: list[Shard] = []
        self._rendering: Rendering | None = None
        mode = AutoresetMode(autoreset_mode)
        self._on_crash = on_crash
        self._unreported = False
        self._shards = shards.open_all(Shard if on_crash == "raise" else RestartingShard, recipes)
        description = self._shards[0].description
        try:
            self._rendering = rendering = Rendering(description, render_mode)
            self.metadata = dict(rendering.metadata)
            self.autoreset_mode = mode
        except BaseException:
            self.close()
            raise
        self._human = rendering.human
        self._only = self._shards[0] if len(self._shards) == 1 and not self._human else None
        self.name = description.name
        self.render_mode = render_mode
        self.num_envs = sum(shard.size for shard in self._shards)
        self.single_observation_space = description.observation_space
        self.single_action_space = description.action_space
        self.observation_space = batched(description.observation_space, self.num_envs)
        self.action_space = batched(description.action_space, self.num_envs)
        self.copied_classes = description.copied_classes
        """For each class whose static state every instance has to itself, the cause."""

    @property
    def server_pids(self) -> tuple[int, ...]:
        """The process ids of the JVMs that this process launched."""
        return tuple(shard.server_pid for shard in self._shards if shard.server_pid)

    @property
    def server_pid(self) -> int | None:
        """The first of `server_pids`."""
        return self._shards[0].server_pid

    @property
    def transport(self) -> str:
        """What steps cross: "shm" if that holds for every server, else "zmq"."""
        return max(shard.transport for shard in self._shards)

    @property
    def max_episode_steps(self) -> int | None:
        """The step count at which Java truncates an episode."""
        return self._shards[0].description.step_limit

    @property
    def spec(self) -> EnvSpec | None:
        return self._spec

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        """`gym.make_vec` gives one with the registry's step limit, whatever was asked for."""
        if spec is not None:
            kwargs = {k: v for k, v in spec.kwargs.items() if k != "max_episode_steps"}
            spec = dataclasses.replace(
                spec, max_episode_steps=self.max_episode_steps, kwargs=kwargs
            )
        self._spec = spec

    @property
    def autoreset_mode(self) -> AutoresetMode:
        """May be changed; reset afterwards."""
        mode: AutoresetMode = self.metadata["autoreset_mode"]
        return mode

    @autoreset_mode.setter
    @exclusive
    def autoreset_mode(self, mode: AutoresetMode) -> None:
        self.metadata["autoreset_mode"] = AutoresetMode(mode)
        for shard in self._shards:
            shard.set_mode(self.autoreset_mode)

    @property
    def recipe(self) -> Recipe:
        """Internal: what the first server's instances were made from."""
        return self._shards[0].recipe

    @property
    def recipes(self) -> list[Recipe]:
        """Internal: the same for every server."""
        return [shard.recipe for shard in self._shards]

    @exclusive
    def reset(
        self, *, seed: Seeds = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        tails = self._reset_tails(seed, options)
        for shard in self._shards:
            if not shard.ready:
                shard.recover()
        observations, *_, info = self._read(shards.exchange_all(messages.RESET, tails))
        return observations, info

    @exclusive
    def step(self, actions: Any) -> Batch:
        shard = self._only
        try:
            if shard is None:
                tails = shards.write_checked(self._shards, actions)
                return self._read(shards.exchange_all(messages.STEP, tails))
            if not shard.ready:
                shard.refuse()
            tail = shard.writer.write(actions, shard.size)
            reply = shard.exchange(messages.STEP, tail)
            observations, rewards, terminated, truncated, info = shard.read(reply)
            return observations, rewards, terminated, truncated, infos.batch(info, shard.size)
        except BridgeError:
            self._unreported = True
            raise

    @exclusive_async
    async def reset_async(
        self, *, seed: Seeds = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """As `reset`, with the event loop running meanwhile."""
        tails = self._reset_tails(seed, options)
        for shard in self._shards:
            if not shard.ready:
                await shard.recover_async()
        observations, *_, info = self._read(await shards.exchange_all_async(messages.RESET, tails))
        return observations, info

    @exclusive_async
    async def step_async(self, actions: Any) -> Batch:
        """As `step`, with the event loop running meanwhile. If it is cancelled, reset."""
        tails = shards.write_all(self._shards, actions)
        if len(tails) > 1:
            await shards.exchange_all_async(messages.CHECK, tails)
        try:
            return self._read(await shards.exchange_all_async(messages.STEP, tails))
        except BridgeError:
            self._unreported = True
            raise

    def _reset_tails(self, seed: Seeds, options: dict[str, Any] | None) -> Tails:
        each_seed = seeds.for_batch(seed, self.num_envs)
        options = seeds.checked_options(options)
        mask = checked_mask(options.pop("reset_mask", np.ones(self.num_envs, bool)), self.num_envs)
        if (
            self._unreported
            and self.autoreset_mode is not AutoresetMode.DISABLED
            and not mask.all()
        ):
            raise ResetNeeded("an exception hid a step in which episodes may have ended; reset all")
        self._unreported = False
        tails: Tails = {}
        for shard in self._shards:
            shard.resetting = mask[shard.span]
            rows = None if shard.resetting.all() else np.flatnonzero(shard.resetting)
            arguments = {"seeds": each_seed[shard.span], "options": options, "rows": rows}
            tails[shard] = plain.pack(arguments)
            if rows is None:
                shard.in_flight = 0
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
        return tails

    def _read(self, replies: list[Any]) -> Batch:
        batches = [shard.read(reply) for shard, reply in zip(self._shards, replies, strict=True)]
        if self._human:
            self._render()
        return shards.join(self.single_observation_space, batches)

    @property
    def can_send(self) -> bool:
        """Whether `send` and `recv` work."""
        return self._on_crash == "raise"

    @exclusive
    def send(self, actions: Any, ids: Ids = None) -> None:
        """Starts a step of the instances `ids`, by default all, and returns at once."""
        if not self.can_send:
            raise ValueError("send() and recv() need on_crash='raise'")
        split.send(self._shards, actions, checked_ids(ids, self.num_envs))

    @exclusive
    def recv(
        self, count: int | None = None
    ) -> tuple[Any, np.ndarray, np.ndarray, np.ndarray, dict[str, Any], np.ndarray]:
        """What `step` returns, for the first `count` sent instances to finish, and their ids.

        By default it waits for all that were sent.
        """
        batches, ids = split.receive(self._shards, count)
        return *shards.join(self.single_observation_space, batches), ids

    def _ask_each(self, kind: int, arguments: dict[str, Any] | None = None) -> tuple[Any, ...]:
        return tuple(answer for shard in self._shards for answer in shard.ask(kind, arguments))

    @exclusive
    def render(self) -> tuple[Any, ...] | None:
        """A frame for each instance. A `human` window shows the first."""
        return self._render()

    def _render(self) -> tuple[Any, ...] | None:
        if self._rendering is None or self.render_mode is None:
            return (None,) * self.num_envs
        mode = {"mode": self._rendering.java_mode}
        if not self._human:
            return self._ask_each(messages.RENDER, mode)
        self._rendering.show(self._shards[0].ask(messages.RENDER, mode | {"rows": [0]})[0])
        return None

    @exclusive
    def state(self) -> tuple[dict[str, Any], ...]:
        """For each instance: `episode_id`, `step_count`, and the environment's own fields."""
        return self._ask_each(messages.STATE)

    @exclusive
    def action_masks(self) -> np.ndarray:
        """Which actions are allowed now: a row of booleans for each instance."""
        masks = [shard.action_masks() for shard in self._shards]
        return masks[0] if len(masks) == 1 else np.concatenate(masks)

    @exclusive
    def call(self, name: str, *arguments: Any, ids: Ids = None) -> tuple[Any, ...]:
        """Calls a Java method that is marked `@Exposed` on the instances `ids`, by default all."""
        chosen = checked_ids(ids, self.num_envs)
        if name in ("action_masks", "render", "state"):
            every = getattr(self, name)(*arguments)
            return tuple(every[index] for index in chosen)
        results: list[Any] = [None] * len(chosen)
        for shard in self._shards:
            positions, rows = shard.select(chosen)
            answers = shard.ask(messages.CALL, {"name": name, "arguments": arguments, "rows": rows})
            for position, answer in zip(positions, answers, strict=True):
                results[position] = answer
        return tuple(results)

    def close_extras(self, **kwargs: Any) -> None:
        if self._rendering is not None:
            self._rendering.close()
        self._close_in_turn(lambda: shards.for_each(Shard.close, self._shards))

    def __enter__(self) -> "VectorEnv":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles the recipe: the receiver gets new environments, which need a reset."""
        recipes = [shard.recipe for shard in self._shards]
        return (
            type(self),
            (recipes, self.autoreset_mode, self.render_mode, self._on_crash),
            {"_spec": self.spec},
        )

    def __deepcopy__(self, memo: object = None) -> NoReturn:
        raise TypeError("a vector of Java environments cannot be copied")

    __copy__ = __deepcopy__
