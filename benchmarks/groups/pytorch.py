"""A step between PyTorch forward passes on its default threads: the whole loop."""

import contextlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from benchmarks import contenders as c
from benchmarks import loops
from benchmarks.groups.single import USUAL
from benchmarks.measure import OURS, Case, Loop


def policy(subject: c.Subject) -> Callable[[Any], Any]:
    """Samples actions from two layers of 256, or for pictures from the usual three convolutions."""
    import torch
    from torch import nn

    torch.manual_seed(0)
    pictures = subject.form == "bytes"
    if pictures:
        layers = [nn.Conv2d(3, 32, 8, 4), nn.ReLU(), nn.Conv2d(32, 64, 4, 2), nn.ReLU()]
        layers += [nn.Conv2d(64, 64, 3), nn.ReLU(), nn.Flatten(), nn.LazyLinear(512), nn.ReLU()]
    else:
        layers = [nn.LazyLinear(256), nn.Tanh(), nn.Linear(256, 256), nn.Tanh()]
    network = nn.Sequential(*layers, nn.LazyLinear(subject.choices))

    @torch.no_grad()
    def act(observations: Any) -> Any:
        inputs = torch.from_numpy(observations)
        logits = network(inputs.permute(0, 3, 1, 2) / 255 if pictures else inputs)
        return torch.multinomial(logits.softmax(1), 1)[:, 0].numpy()

    return act


@contextlib.contextmanager
def single(subject: c.Subject, jpype: bool) -> Iterator[Loop]:
    act = policy(subject)
    with contextlib.ExitStack() as cleanup:
        if jpype:
            step, reset = c.jpype_calls(subject)
        else:
            env = cleanup.enter_context(c.open_single(subject))
            step, reset = env.step, lambda: env.reset()[0]
        observation = reset()

        def loop(calls: int) -> None:
            nonlocal observation
            for _ in range(calls):
                observation, _, terminated, truncated, _ = step(int(act(observation[None])[0]))
                if terminated or truncated:
                    observation = reset()

        yield loop


@contextlib.contextmanager
def vector(subject: c.Subject, size: int, jpype: bool) -> Iterator[Loop]:
    act = policy(subject)
    with contextlib.ExitStack() as cleanup:
        if jpype:
            step = c.jpype_batch_step(subject, size)
        else:
            step = cleanup.enter_context(c.open_vector(subject, size)).step
        observations = step(loops.random_actions(subject.choices, size)[0])[0]

        def loop(calls: int) -> None:
            nonlocal observations
            for _ in range(calls):
                observations = step(act(observations))[0]

        yield loop


def cases() -> Iterator[Case]:
    for name, subject, size in (("CartPole", c.CARTPOLE, 64), ("84×84×3", c.pixels(84, 84), 16)):
        for label, contender in (
            ("single", partial(single, subject)),
            (size, partial(vector, subject, size)),
        ):
            both = {OURS: partial(contender, False), USUAL: partial(contender, True)}
            yield Case(f"{name}, {label}", both, {USUAL: 1 / 1.05}, warm_up_seconds=4, turns=15)
