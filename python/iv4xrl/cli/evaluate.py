"""`iv4xrl evaluate`."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import numpy as np
from gymnasium.vector.utils import concatenate, create_empty_array
from tqdm import tqdm

from iv4xrl.cli._extras import needing
from iv4xrl.cli._models import model_file, trust_option
from iv4xrl.cli._target import Target, with_target
from iv4xrl.errors import BridgeError
from iv4xrl.multi.joint import has_agents
from iv4xrl.playing import players
from iv4xrl.proxies.vector import VectorEnv
from iv4xrl.training import folder, matches
from iv4xrl.training.evaluation import Evaluation, Policy, evaluate

if TYPE_CHECKING:
    from iv4xrl.training.agent import Agent

_INSTANCES = 16

_Maker = Callable[[], Policy] | None
"""Makes a policy. None stands for random play."""
_OnEnd = Callable[[int], object]
_Measure = Callable[[_Maker, range, _OnEnd], Evaluation]


@click.command("evaluate", context_settings={"show_default": True})
@with_target
@click.option(
    "--policy",
    required=True,
    metavar="RUN|MODEL|random",
    help="The folder or a file that `iv4xrl train` saved.",
)
@click.option(
    "--against",
    metavar="RUN|MODEL|random|self",
    help="In a game, who plays the other agents.  [default: random]",
)
@click.option("--episodes", type=click.IntRange(2, 10**6), default=100)
@click.option(
    "--seed",
    type=click.IntRange(0, 2**32 - 1),
    default=1_000_000,
    help="The first episode's; the others count up.",
)
@click.option(
    "--num-envs", type=click.IntRange(1), help="[default: 16, or fewer if the run had fewer]"
)
@click.option("--sample", is_flag=True, help="Draw the actions, rather than take the best.")
@click.option("--no-random", is_flag=True, help="Leave out the comparison with random play.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@trust_option
def command(
    target: Target,
    policy: str,
    against: str | None,
    episodes: int,
    seed: int,
    num_envs: int | None,
    sample: bool,
    no_random: bool,
    as_json: bool,
    trust: bool,
) -> None:
    """Measure a policy's mean return on ENV, with its standard error, beside random play.

    In a game it plays each agent in turn, and its wins are counted too.
    """
    model = None if policy == "random" else model_file(policy)
    if model:
        agent = _load(model, "--policy", trust)
        if stage := _last_stage(model.parent):
            _tell_differences(stage["launch"], target)
            # The system may allow no more instances than it was trained on.
            num_envs = num_envs or min(stage["options"]["num_envs"], _INSTANCES)
    seeds = range(seed, seed + episodes)
    with target.open_vec(min(num_envs or _INSTANCES, episodes), autoreset_mode="SameStep") as envs:
        game = _plays_one_agent(envs, agent if model else None)
        if against and not game:
            raise click.UsageError("--against is for a game and a policy that plays one agent")
        if model and not game:
            agent.require_spaces(envs.single_observation_space, envs.single_action_space, envs.name)
        chosen = partial(agent.player, deterministic=not sample) if model else None
        measure: _Measure = partial(_alone, envs)
        if game:
            measure = partial(
                matches.play, envs, _opponent(envs, against, sample=sample, trust=trust)
            )
        if model:
            agent.model.set_random_seed(seed)
        results = {policy: _watched(measure, chosen, seeds, policy)}
        if model and not no_random:
            try:
                results["random"] = _watched(measure, None, seeds, "random")
            except BridgeError as error:
                click.echo(f"Random play failed: {error}", err=True)
    if as_json:
        chance = _figures(results["random"]) if "random" in results else None
        about = {"environment": envs.name, "policy": policy, "episodes": episodes, "seed": seed}
        click.echo(json.dumps(about | _figures(results[policy]) | {"random": chance}))
    else:
        for name, result in results.items():
            click.echo(f"{name:{max(map(len, results))}}  {result}")
            if isinstance(result, matches.Match) and name == policy:
                click.echo(result.breakdown(), nl=False)


def _load(model: Path, option: str, trust: bool) -> "Agent":
    if not model.is_file():
        raise click.BadParameter(f"there is no file {model}", param_hint=option)
    with needing("train"):
        from iv4xrl.training.agent import Agent

    return Agent.load(model, trust=trust)


def _plays_one_agent(envs: VectorEnv, agent: "Agent | None") -> bool:
    """Whether `envs` are games, and the model, if any, learned them by self-play."""
    if agent is None:
        return has_agents(envs)
    from iv4xrl.training.shared import for_games

    return for_games(agent, envs) is not None


def _opponent(
    envs: VectorEnv, against: str | None, *, sample: bool, trust: bool
) -> matches.Opponent:
    if against is None or against in matches.OPPONENTS:
        return matches.OPPONENTS[against or "random"]
    rival = _load(model_file(against), "--against", trust)
    if not _plays_one_agent(envs, rival):
        raise click.BadParameter(f"{against} is not from self-play", param_hint="--against")
    return matches.Opponent(against, lambda _: partial(rival.act, deterministic=not sample))


def _last_stage(run: Path) -> dict[str, Any] | None:
    """A model needs no record, and the file beside it may be another program's."""
    try:
        return folder.stages(run)[-1]
    except (BridgeError, IndexError):
        return None


def _tell_differences(launch: dict[str, Any], target: Target) -> None:
    for name in ("config", "max_episode_steps"):
        if (then := launch.get(name)) != (now := target.options.get(name)):
            click.echo(f"Note: the run had the {name} {then!r}, and this has {now!r}.", err=True)


def _chance(envs: VectorEnv, seed: int) -> Callable[[], Policy]:
    space, count = envs.single_action_space, envs.num_envs
    # The instances count their seeds up from `seed`, and must not draw what the player draws.
    choose = players.chance(space, int(np.random.SeedSequence(seed).generate_state(1)[0]))

    def policy(_: Any, masks: Any) -> Any:
        actions = [choose(None, mask) for mask in ([None] * count if masks is None else masks)]
        return concatenate(space, actions, create_empty_array(space, count))

    return lambda: policy


def _alone(envs: VectorEnv, policy: _Maker, seeds: range, on_end: _OnEnd) -> Evaluation:
    return evaluate(envs, policy or _chance(envs, seeds[0]), seeds, on_end)


def _watched(measure: _Measure, policy: _Maker, seeds: range, name: str) -> Evaluation:
    with tqdm(desc=name, total=len(seeds), unit=" episodes", leave=False, disable=None) as bar:
        return measure(policy, seeds, bar.update)


def _figures(result: Evaluation) -> dict[str, Any]:
    names = ("mean_return", "standard_error", "unfinished", "returns", "lengths")
    figures = {name: getattr(result, name) for name in names}
    if isinstance(result, matches.Match):
        figures |= {**result.rates(), "agents": result.agents, "outcomes": result.outcomes}
    return figures
