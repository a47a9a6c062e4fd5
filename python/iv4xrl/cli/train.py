"""`iv4xrl train`."""

import contextlib
import dataclasses
import math
import re
import shutil
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from iv4xrl import files, interrupts
from iv4xrl.cli import _opening, _runs
from iv4xrl.cli._extras import needing
from iv4xrl.cli._models import trust_option
from iv4xrl.cli._target import Target, with_target
from iv4xrl.jvm import java
from iv4xrl.training import folder
from iv4xrl.training.folder import CURVE, EPISODES, EXPORTED, MODEL, REPLAY
from iv4xrl.training.selfplay import SelfPlay
from iv4xrl.training.shapes import FRUGAL
from iv4xrl.training.vectors import Vector

if TYPE_CHECKING:
    from iv4xrl.training.agent import Agent

_FOLDER: dict[str, Any] = {"file_okay": False, "writable": True, "path_type": Path}
_NETWORK, _WIDEST, _DEEPEST = "64,64", 8192, 16
_FIXED = {"network": _NETWORK, "algorithm": "ppo", "memory": False}
"""What a resumed run cannot change, with the values of runs that did not record them."""
_TUNING = ("gamma", "learning_rate", "entropy")
_TASK = ("max_episode_steps", "on_error", "invariants")
"""With the config, the launch options that a resumed run keeps. None of them names code."""


def _widths(text: str) -> str:
    widths = re.fullmatch(r"[1-9][0-9]{0,3}(,[1-9][0-9]{0,3})*", text) and text.split(",")
    if not widths or len(widths) > _DEEPEST or max(map(int, widths)) > _WIDEST:
        raise ValueError(f"give up to {_DEEPEST} widths from 1 to {_WIDEST}, such as 256,256")
    return text


def _number(_: object, __: object, value: float | None) -> float | None:
    if value is not None and math.isnan(value):
        raise click.BadParameter("nan is not a number")
    return value


@click.command("train", context_settings={"show_default": True})
@with_target
@click.option(
    "--steps",
    type=click.IntRange(1),
    help="With --resume, so many more.  "
    "[default: 100000 to 1000000 by --num-envs, or what the resumed run has left]",
)
@click.option(
    "--num-envs",
    type=click.IntRange(1),
    help="It also sets the shape of PPO's rollouts.  [default: 16, 64 or 256 by what a step costs]",
)
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0)
@click.option(
    "--out",
    type=click.Path(**_FOLDER),
    help="The folder for the results.  [default: a new one under runs/]",
)
@click.option(
    "--resume",
    type=click.Path(exists=True, **_FOLDER),
    metavar="RUN",
    help="Go on from this folder's checkpoint, with its config and options unless given anew.",
)
@click.option(
    "--checkpoint-seconds",
    type=click.FloatRange(0),
    default=30.0,
    callback=_number,
    help=f"How often {MODEL} is saved.",
)
@click.option(
    "--evaluate-steps",
    type=click.IntRange(0),
    help="Steps between evaluations; 0 for none.  [default: by what one costs]",
)
@click.option(
    "--evaluate-episodes",
    type=click.IntRange(2, 10**6),
    default=16,
    help="In self-play the default is at least --num-envs.",
)
@click.option(
    "--evaluate-against",
    type=click.Choice(["random", "self"]),
    default="random",
    help="In a game, who plays the other agents in an evaluation.",
)
@click.option(
    "--target-return", type=float, callback=_number, help="Stop at an evaluation this good."
)
@click.option(
    "--algorithm",
    type=click.Choice(["ppo", "sac", "dqn"]),
    default="ppo",
    help="Where steps are dear, sac (continuous actions) and dqn (one Discrete) need fewer.",
)
@click.option("--memory", is_flag=True, help="Give PPO an LSTM, for tasks that hide state.")
@click.option(
    "--network", type=_widths, default=_NETWORK, metavar="WIDTHS", help="The hidden layers."
)
@click.option(
    "--gamma", type=click.FloatRange(0, 1), default=0.99, callback=_number, help="The discount."
)
@click.option(
    "--learning-rate",
    type=click.FloatRange(0, 1, min_open=True),
    callback=_number,
    help="It falls to 0 over the run.  [default: 0.0003 to 0.004 by the network and --num-envs]",
)
@click.option(
    "--entropy",
    type=click.FloatRange(0, 10),
    callback=_number,
    help="The weight of exploration.  [default: 0.01, 0.05 in self-play, or 0 if continuous]",
)
@click.option("--export", is_flag=True, help=f"Also write {EXPORTED}, for Java.")
@trust_option
def command(
    target: Target,
    steps: int | None,
    out: Path | None,
    resume: Path | None,
    trust: bool,
    **options: Any,
) -> None:
    """Train an agent on ENV, and save it with its learning curve.

    A game of several agents is learned by self-play.

    Ctrl-C, SIGTERM and SIGHUP stop early and save. After a kill, --resume goes on.
    """
    if resume and out and resume.resolve() != out.resolve():
        raise click.UsageError("a resumed run stays in its folder; copy that first, to branch off")
    with contextlib.ExitStack() as stack:
        if out := resume or out:
            stack.enter_context(files.claimed(out))
            if resume:
                target, options, last_step, same_task = _continuing(resume, target, options, steps)
            else:
                _require_no_results(out)
        if options["target_return"] is not None and options["evaluate_steps"] == 0:
            raise click.UsageError("--target-return needs evaluations, but --evaluate-steps is 0")
        if resume or options["num_envs"]:
            count, step_seconds = options["num_envs"] or FRUGAL.instances, None
            envs = _opening.counted(stack, target, count)
        else:
            envs, step_seconds = _opening.sized(stack, target, steps, partial(_new_agent, options))
        options["num_envs"] = envs.num_envs
        with needing("train"):
            from iv4xrl.training import learning
            from iv4xrl.training.agent import Agent
            from iv4xrl.training.run import Plan, Run

            if options["export"]:
                from iv4xrl.policies.export import export

        if resume:
            agent = Agent.load(resume / MODEL, trust=trust)
            given = {name: options[name] for name in _TUNING if _given(name)}
            learning.tune(agent, **given)
            learning.move(agent, envs)
            if agent.replay is not None and (resume / REPLAY).exists() and same_task:
                agent.replay.load(resume / REPLAY)
            last_step = agent.steps + steps if steps else last_step
            click.echo(f"Resuming at step {agent.steps:,} of {last_step:,}", err=True)
        else:
            agent = _new_agent(options, envs)
            last_step = steps or learning.usual_steps(agent)
            if isinstance(agent.envs, SelfPlay) and not _given("evaluate_episodes"):
                options["evaluate_episodes"] = max(options["evaluate_episodes"], envs.num_envs)
        if out is None:
            names = _runs.numbered(re.sub(r"\W", "_", envs.name.rpartition(".")[2]))
            out = stack.enter_context(_runs.new_folder(names))
            stack.enter_context(files.claimed(out))
        plan = Plan(**{field.name: options[field.name] for field in dataclasses.fields(Plan)})
        run = Run(agent, out, plan, trust=trust)
        try:
            run.save()
            folder.add_stage(
                out,
                java=None if target.address else java.version(java.find()),
                environment=target.name,
                launch=target.options,
                options=options | learning.tuning(agent),
                shape=(shape := learning.shape_of(agent)) and dataclasses.asdict(shape),
                step_seconds=step_seconds,
                first_step=agent.steps,
                last_step=last_step,
            )
            run.learn(last_step)
        finally:
            # Hours of learning must outlive Ctrl-C, an exception in Java, and the terminal.
            with interrupts.deferred():
                if resume or agent.steps:
                    run.save()
                    with contextlib.suppress(OSError):
                        click.echo(run.summary())
                        click.echo(f"Saved {MODEL}, {CURVE} and {EPISODES} in {out}")
                    if options["export"]:
                        for written in export(agent, out / EXPORTED):
                            click.echo(f"Exported {written}")
                else:
                    _remove_results(out)
    click.echo(f"Give `iv4xrl evaluate` or `iv4xrl play` the same ENV and --policy {out}")


def _new_agent(options: dict[str, Any], envs: Vector) -> "Agent":
    from iv4xrl.training import learning

    network = [int(width) for width in options["network"].split(",")]
    chosen = {name: options[name] for name in ("seed", "algorithm", "memory", *_TUNING)}
    return learning.new_agent(envs, network=network, **chosen)


def _given(name: str) -> bool:
    return click.get_current_context().get_parameter_source(name) is ParameterSource.COMMANDLINE


def _continuing(
    run: Path, target: Target, options: dict[str, Any], steps: int | None
) -> tuple[Target, dict[str, Any], int, bool]:
    """What the run had, but for what is given anew; its last step; and if its config stays."""
    if not (run / MODEL).is_file():
        raise click.ClickException(f"{run} holds no {MODEL}, so there is nothing to resume")
    if not (stages := folder.stages(run)):
        if not steps:
            raise click.UsageError(f"{run} has no {folder.RECORD}, so --resume needs --steps")
        stages = [{"launch": {"config": {}}, "options": {}, "last_step": 0}]
    launch, earlier = stages[-1]["launch"], _FIXED | stages[-1]["options"]
    for fixed in _FIXED:
        if _given(fixed) and options[fixed] != earlier[fixed]:
            raise click.UsageError(
                f"the {fixed} of {run} is {earlier[fixed] or 'off'}, and stays so"
            )
    # A target that was met would end any further steps at once.
    anew = {name for name in options if _given(name) or (steps and name == "target_return")}
    context, options = click.get_current_context(), dict(options)
    for parameter in context.command.params:
        if (name := parameter.name) in options.keys() - anew and name in earlier:
            try:
                options[name] = parameter.process_value(context, earlier[name])
            except (click.BadParameter, TypeError) as error:
                raise click.ClickException(f"{run / folder.RECORD}: {name}: {error}") from None
    task = {name: launch[name] for name in _TASK if name in launch.keys() - target.options.keys()}
    target = target.changed(config=launch["config"] | target.options["config"], **task)
    return target, options, stages[-1]["last_step"], target.options["config"] == launch["config"]


def _require_no_results(out: Path) -> None:
    for each in folder.RESULTS:
        if (out / each).exists():
            raise click.ClickException(
                f"{out / each} exists; remove it, change --out, or go on with --resume {out}"
            )


def _remove_results(out: Path) -> None:
    """A run that took no step must not stand in the way of the next try."""
    shutil.rmtree(out / folder.EVENTS, ignore_errors=True)
    for each in folder.RESULTS:
        with contextlib.suppress(OSError):
            (out / each).unlink()
