"""`iv4xrl check`."""

import subprocess
import sys
import tempfile
from pathlib import Path

import click

from iv4xrl import files
from iv4xrl.cli import _client_check
from iv4xrl.cli._target import Target, with_target
from iv4xrl.jvm import java
from iv4xrl.jvm.command import server_command, server_environment
from iv4xrl.jvm.logs import Log
from iv4xrl.jvm.output import Output
from iv4xrl.jvm.progress import stage
from iv4xrl.wire import plain

_MAIN_CLASS = "eu.iv4xr.rl.runtime.CheckCommand"
_DAY = 24 * 3600


@click.command("check")
@with_target
@click.option(
    "--seconds",
    type=click.FloatRange(0, _DAY, min_open=True),
    default=20.0,
    show_default=True,
    help="The most time for a round of checks. A fast environment needs far less.",
)
@click.option(
    "--allow-static",
    is_flag=True,
    help="Accept state in static fields, which the server keeps apart for each instance.",
)
def command(target: Target, seconds: float, allow_static: bool) -> None:
    """Play ENV at random, and say what is wrong with it and how fast it is.

    It looks for observations outside the space, rewards that are not finite, exceptions, hangs,
    seeds that do not reproduce, state that leaks across resets, and instances that affect each
    other. The exit status is 1 if it finds any. Episodes that never end get a warning.
    """
    if target.options.get("on_error") == "truncate" or target.options.get("invariants") is False:
        raise click.UsageError(
            "--on-error truncate and --no-invariants would hide what check seeks"
        )
    if not target.address:
        target = target.built()
    if target.address or target.options.get("isolation") == "process":
        click.echo(
            "Checking from outside, as the server runs it. To find static fields, and for more "
            "steps, check the class itself, in one JVM."
        )
        report = _client_check.examine(target.open, seconds)
        click.echo(report.summary())
        if report.endless_after:
            click.echo(
                f"Warning: An episode had not ended after {report.endless_after:,} steps, and "
                "there is no step limit. Pass max_episode_steps when you train."
            )
    else:
        if not _check_in_java(target, seconds, allow_static):
            sys.exit(1)
        report = _client_check.play_at_random(target.open, seconds)
        if report.findings:
            click.echo(f"From Python: {report.summary()}")
    if report.findings:
        sys.exit(1)
    speed = report.steps_a_second
    click.echo(f"Speed: {speed:,.{1 if speed < 100 else 0}f} steps a second from Python.")


def _check_in_java(target: Target, seconds: float, allow_static: bool) -> bool:
    options = target.options
    timeout = min(options["timeout"], _DAY)
    request = {
        "environment": target.name,
        "config": options["config"],
        "max_episode_steps": options.get("max_episode_steps"),
        "share": options.get("share", ()),
        "budget_ms": round(1000 * seconds),
        "timeout_ms": round(1000 * timeout),
        "allow_static": allow_static,
    }
    with tempfile.TemporaryDirectory() as folder:
        question, answer = Path(folder, "request"), Path(folder, "report")
        files.replace(question, plain.pack(request))
        paths = [str(question), str(answer)]
        line = server_command(
            options["classpath"], options.get("jvm_options", ()), paths, _MAIN_CLASS
        )
        # Two rounds, each of which watches its own calls; this is for a JVM that freezes whole.
        status, last = _run(line, options["output"], 2 * (seconds + 3 * timeout) + 60)
        if not answer.exists():
            java.require_recent(line[0])
            raise click.ClickException(
                f"the JVM ended with status {status} during the check. If it gave no reason, "
                f"look for System.exit in the environment{last}"
            )
        click.echo(answer.read_text("utf-8"))
    return status == 0


@stage("Checking")
def _run(line: list[str], log_file: str | None, seconds: float) -> tuple[int, str]:
    """Returns the exit status, and the last output as the end of a message."""
    log = None if log_file is None else Log(log_file)
    process = subprocess.Popen(
        line,
        bufsize=0,
        env=server_environment(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    assert process.stdout
    # The environment's own output stays out of the report, which is on stdout.
    output = Output({"stderr": process.stdout}, log)
    try:
        status = process.wait(seconds)
    except subprocess.TimeoutExpired:
        raise click.ClickException(f"the JVM gave no report in {seconds:g} s") from None
    finally:
        process.kill()
        process.wait()
        output.finish()
    return status, output.last and f". Its last output:\n{output.last.rstrip()}"
