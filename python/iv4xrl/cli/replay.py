"""`iv4xrl replay`."""

import contextlib
from pathlib import Path
from typing import Any

import click
from tqdm import tqdm

from iv4xrl.cli._extras import needing
from iv4xrl.cli._target import Target, with_target
from iv4xrl.jvm import coverage
from iv4xrl.traces import Event, Trace, replay


@click.command("replay")
@click.argument("path", metavar="TRACE", type=click.Path(exists=True, dir_okay=False))
@with_target
@click.option(
    "--video",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Also write this .mp4 or .gif.",
)
@click.option("--instance", type=click.IntRange(0), default=0, help="Which of a vector to film.")
@click.option(
    "--coverage-reward",
    multiple=True,
    metavar="PATTERN",
    help="For a run that was rewarded for covering these classes.",
)
def command(
    target: Target, path: str, video: Path | None, instance: int, coverage_reward: tuple[str, ...]
) -> None:
    """Play TRACE again on ENV, and name the first step that differs.

    A trace never chooses what runs, so ENV is needed. The config, the step limit and the treatment
    of errors come from the trace, unless given here. The exit status is 1 if a step differs.
    """
    trace = Trace(path)
    header = trace.header
    if instance >= (header.num_envs or 1):
        raise click.BadParameter(f"the trace has no instance {instance}", param_hint="--instance")
    try:
        measuring = coverage.jvm_options(coverage_reward, bool(coverage_reward))
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="--coverage-reward") from None
    if measuring and target.address:
        raise click.UsageError(f"--coverage-reward cannot change the server at {target.address}")
    if measuring:
        target = target.changed(jvm_options=(*target.options.get("jvm_options", ()), *measuring))
    recorded = {
        name: getattr(header, name) for name in ("max_episode_steps", "on_error", "invariants")
    }
    changes = target.options["config"]
    configs = header.configs and [each | changes for each in header.configs]
    target = Target(
        target.name, {**recorded, **target.options, "config": configs or header.config | changes}
    )
    with contextlib.ExitStack() as stack:
        env = stack.enter_context(contextlib.closing(_open(target, header.num_envs, video)))
        if env.name != header.environment:
            click.echo(f"The trace was recorded on {header.environment!a:.80}, not {env.name}.")
        film = None
        if video:
            with needing("render"):
                from iv4xrl.playing.video import Video
            film = stack.enter_context(contextlib.closing(Video(video, env.metadata["render_fps"])))
        bar = stack.enter_context(tqdm(unit=" calls", delay=1, leave=False, disable=None))

        def show(event: Event) -> None:
            bar.update()
            if film and isinstance(event.outcome, list):
                film.add(env.render()[instance] if header.num_envs else env.render())

        verdict = replay(trace, env, show)
    for failure in verdict.failures:
        click.echo(f"As recorded, at {failure}")
    if video and video.exists():
        click.echo(f"Saved {video}")
    if verdict.difference:
        raise click.ClickException(verdict.difference)
    ending = "" if trace.complete else " The recording was cut short after them."
    click.echo(f"All {verdict.steps} steps match.{ending}")


def _open(target: Target, num_envs: int | None, video: Path | None) -> Any:
    mode = "rgb_array" if video else None
    try:
        if num_envs is None:
            return target.open(render_mode=mode)
        return target.open_vec(num_envs, render_mode=mode)
    except ValueError as error:
        raise click.ClickException(str(error)) from None
