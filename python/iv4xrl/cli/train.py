"""`iv4xrl train`."""

import contextlib
import re
from pathlib import Path
from typing import Any

import click
from tqdm import tqdm

from iv4xrl import files, interrupts
from iv4xrl.cli import _runs
from iv4xrl.cli._extras import needing
from iv4xrl.cli._target import Target, with_target

MODEL, CURVE, EPISODES, EXPORTED = "model.zip", "curve.png", "episodes.csv", "model.onnx"


def model_file(path: str | Path) -> Path:
    """Wherever a command takes a model, it takes the folder of a training run too."""
    return Path(path, MODEL) if Path(path).is_dir() else Path(path)


@click.command("train")
@with_target
@click.option("--steps", type=click.IntRange(1), default=100_000, show_default=True)
@click.option("--num-envs", type=click.IntRange(1), default=16, show_default=True)
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, show_default=True)
@click.option(
    "--out",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    help="The folder for the results.  [default: a new one under runs/]",
)
@click.option(
    "--gamma", type=click.FloatRange(0, 1), default=0.99, show_default=True, help="The discount."
)
@click.option(
    "--learning-rate",
    type=click.FloatRange(0, 1, min_open=True),
    help="It falls to 0 over the run.  [default: 0.001, or 0.0003 with pictures]",
)
@click.option(
    "--entropy",
    type=click.FloatRange(0, 10),
    help="The weight of exploration.  [default: 0.01, or 0 for continuous actions]",
)
@click.option("--export", "exporting", is_flag=True, help=f"Also write {EXPORTED}, for Java.")
def command(
    target: Target, steps: int, num_envs: int, out: Path | None, exporting: bool, **settings: Any
) -> None:
    """Train an agent on ENV with PPO, and save it with its learning curve.

    Ctrl-C, SIGTERM and SIGHUP stop early and save.
    """
    with contextlib.ExitStack() as stack:
        if out is not None:
            stack.enter_context(files.claimed(out))
            _require_no_results(out)
        with needing("train"):
            from iv4xrl.training import ppo
            from iv4xrl.training.progress import Progress

            if exporting:
                from iv4xrl.policies.export import export

        envs = stack.enter_context(contextlib.closing(target.open_vec(num_envs)))
        agent = ppo.new_agent(envs, **settings)
        if out is None:
            names = _runs.numbered(re.sub(r"\W", "_", envs.name.rpartition(".")[2]))
            out = stack.enter_context(_runs.new_folder(names))
            stack.enter_context(files.claimed(out))
        title = f"{type(agent.model).__name__} on {envs.name}"
        bar = tqdm(desc=title, total=steps, unit=" steps", unit_scale=True, mininterval=0.5)
        progress = Progress(bar)
        try:
            with bar:
                ppo.learn(agent, steps, [progress])
        finally:
            # Hours of learning must outlive Ctrl-C, an exception in Java, and the terminal.
            if agent.model.num_timesteps:
                with interrupts.deferred():
                    agent.save(out / MODEL)
                    progress.write_table(out / EPISODES)
                    progress.draw_curve(out / CURVE, title)
                    with contextlib.suppress(OSError):
                        click.echo(progress.summary())
                        click.echo(f"Saved {MODEL}, {CURVE} and {EPISODES} in {out}")
                    if exporting:
                        export(agent, out / EXPORTED)
                        click.echo(f"Exported {out / EXPORTED}")
    click.echo(f"To watch it, give `iv4xrl play` the same ENV and --policy {out / MODEL}")


def _require_no_results(out: Path) -> None:
    for each in (MODEL, CURVE, EPISODES, EXPORTED):
        if (out / each).exists():
            raise click.ClickException(f"{out / each} exists; remove it, or change --out")
