"""`iv4xrl explore`."""

import contextlib
import itertools
import re
import sys
import time
from pathlib import Path
from typing import Any

import click

from iv4xrl.cli import _runs
from iv4xrl.cli._extras import needing
from iv4xrl.cli._models import model_file, trust_option
from iv4xrl.cli._target import Target, with_target
from iv4xrl.errors import BridgeError
from iv4xrl.exploring import Exploration, explore
from iv4xrl.playing import players

_FOUND, _TROUBLE = 1, 2
_LONGEST_MESSAGE = 200
_POSITIVE = click.FloatRange(0, min_open=True)


@click.command("explore", context_settings={"show_default": True})
@with_target
@click.option("--seconds", type=_POSITIVE, default=60.0, help="How long to search.")
@click.option(
    "--policy",
    default="guided",
    metavar="guided|random|MODEL",
    help="MODEL is the file or the folder that `iv4xrl train` saved.",
)
@click.option(
    "--coverage",
    multiple=True,
    metavar="PATTERN",
    help="The system's classes, such as 'com.acme.*'; by default the project's own.",
)
@click.option("--no-coverage", is_flag=True, help="Measure none, with a policy that needs none.")
@click.option(
    "--sources",
    multiple=True,
    type=click.Path(exists=True, file_okay=False),
    help="A source folder, for JaCoCo's report.",
)
@click.option("--out", type=click.Path(path_type=Path), help="A new folder; by default in runs/.")
@click.option("--num-envs", type=click.IntRange(1), help="By default, one for each core.")
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0)
@click.option("--depth", type=click.IntRange(1, 100_000), default=1000, help="Steps an episode.")
@click.option("--hang-seconds", type=_POSITIVE, default=5.0, help="A longer step is a hang.")
@click.option("--shrink-seconds", type=_POSITIVE, default=10.0, help="For each finding.")
@click.option("--max-findings", type=click.IntRange(1), help="Stop early at so many.")
@trust_option
def command(
    target: Target,
    policy: str,
    coverage: tuple[str, ...],
    no_coverage: bool,
    out: Path | None,
    trust: bool,
    **settings: Any,
) -> None:
    """Search ENV for faults, and write a trace and a JUnit test of each, and a report.

    Ctrl-C, SIGTERM and SIGHUP end the search early. The exit status is 1 after a finding, and else
    2 after a fault of the wrapper or the set-up. It starts JVMs of its own, so it cannot search a
    running server.
    """
    if target.address:
        raise click.UsageError("explore starts and ends JVMs; name the class, not an address")
    if coverage and no_coverage:
        raise click.UsageError("give --coverage or --no-coverage, not both")
    stem = time.strftime("explore-%Y%m%d-%H%M%S")
    names = itertools.chain([stem], _runs.numbered(stem))
    try:
        with contextlib.nullcontext(out) if out else _runs.new_folder(names) as folder:
            result = explore(
                target.name,
                folder,
                policy=_policy(target, policy, settings["seed"], trust),
                coverage=() if no_coverage else coverage or None,
                progress=True,
                **target.options,
                **settings,
            )
    except (BridgeError, ValueError, OSError) as error:
        click.echo(f"Error: {error}", err=True)
        sys.exit(_TROUBLE)
    _summarise(result, folder)
    sys.exit(_FOUND if result.findings else _TROUBLE if result.wrapper_faults else 0)


def _policy(target: Target, name: str, seed: int, trust: bool) -> Any:
    if name in ("guided", "random"):
        return name
    model = model_file(name)
    if not model.is_file():
        raise ValueError(f"there is no file {model}; --policy is guided, random or a model")
    with target.open() as env, needing("train"):
        return players.saved(env, model, seed, sample=True, trust=trust)


def _summarise(result: Exploration, folder: Path) -> None:
    for number, finding in enumerate(result.findings + result.wrapper_faults, 1):
        labels = ["flaky"] * finding.flaky + ["the wrapper's fault"] * (not finding.fault.in_system)
        labels += ["not replayed"] * (not finding.replays)
        labels.append(f"{len(finding.episode.actions)} steps")
        # The system's text must not steer the terminal.
        title, message = (
            re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)
            for text in (finding.fault.title, finding.fault.message[:_LONGEST_MESSAGE])
        )
        lines = [f"{number}. {title} ({', '.join(labels)})", message, str(folder / finding.test)]
        click.echo("\n   ".join(filter(None, lines)))
    count = len(result.findings)
    summary = f"{count or 'No'} finding{'s' * (count != 1)} in {result.steps:,} steps"
    if result.coverage:
        _, branches = result.coverage[-1]
        summary += f", which covered {branches.covered} of {branches.total} branches"
    if own := len(result.wrapper_faults):
        summary += f", and {own} fault{'s' * (own != 1)} of the environment's own class"
    click.echo(f"{summary}. Report: {folder / 'index.html'}")
