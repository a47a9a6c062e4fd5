"""`iv4xrl serve`."""

import glob
import os
import re
import subprocess
import sys

import click

from iv4xrl.cli._options import classpath_option, jvm_option, share_option
from iv4xrl.jvm.command import server_command, server_environment
from iv4xrl.jvm.program import expand, resolve


@click.command("serve", context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, metavar="[ENV]...")
@classpath_option
@jvm_option
@share_option
@click.option("--address", default="tcp://127.0.0.1:5555", show_default=True)
@click.option("--keys", help="server.key from `iv4xrl keygen`; needed beyond loopback.")
def command(
    arguments: tuple[str, ...],
    classpath: tuple[str, ...],
    jvm_options: tuple[str, ...],
    share: tuple[str, ...],
    address: str,
    keys: str | None,
) -> None:
    """Serve environments until stopped: by default the bundled ones.

    Those that spend your model's key, such as TwentyQuestions, are served only when named.

    ENV is as for `iv4xrl check`, but no address. NAME=ENV serves one under another name.

    These options of the server are passed on: --heartbeat, --max-sessions,
    --max-instances, --max-snapshots, --max-message-bytes, --max-values and --max-nesting.
    """
    paths = [path for entry in classpath for path in expand(entry)]
    passed = [f"--address={address}", *([f"--keys={keys}"] if keys else [])]
    passed += [f"--share={pattern}" for pattern in share]
    for argument in arguments:
        if argument.partition("=")[0] in ("--config", "--max-episode-steps"):
            raise click.UsageError(
                f"serve takes no {argument}: each client gives its own when it connects"
            )
        if argument.startswith("-") or (passed[-1].startswith("-") and "=" not in passed[-1]):
            passed.append(argument)
        else:
            name = _name_in(argument)
            program = resolve(argument.removeprefix(name), paths)
            paths = list(dict.fromkeys([*paths, *program.classpath]))
            passed.append(name + program.environment)
    command = server_command(paths, jvm_options, passed)
    if sys.platform == "win32":
        sys.exit(subprocess.call(command, env=server_environment()))
    # Java takes this process's place, so signals and the exit status are its own.
    os.execve(command[0], command, server_environment())


def _name_in(argument: str) -> str:
    """The `NAME=` that it begins with, if any. A file's own name may hold `=` too."""
    named = re.match(r"[^=]+=", argument)
    return named[0] if named and not (os.path.exists(argument) or glob.glob(argument)) else ""
