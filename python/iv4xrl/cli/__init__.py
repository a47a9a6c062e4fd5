"""The `iv4xrl` command. Each module here that defines `command` is a subcommand of that name."""

import ast
import importlib
import pkgutil
from pathlib import Path
from typing import Any

import click
from gymnasium.error import Error

from iv4xrl import interrupts
from iv4xrl.errors import BridgeError


class _Commands(click.Group):
    """Imports only the subcommand that runs. A module whose name begins with `_` is not one."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = pkgutil.iter_modules(__path__)
        return sorted(module.name for module in modules if not module.name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Lists stand-ins, since importing every subcommand would import the whole bridge."""
        listed = [click.Command(name, help=_help(name)) for name in self.list_commands(ctx)]
        click.Group(commands=listed).format_commands(ctx, formatter)

    def invoke(self, ctx: click.Context) -> Any:
        """The bridge's errors speak for themselves; a Python traceback would bury them."""
        try:
            with interrupts.terminating_as_ctrl_c():
                return super().invoke(ctx)
        except (BridgeError, Error) as error:
            raise click.ClickException(str(error)) from None


def _help(name: str) -> str | None:
    module = ast.parse(Path(__file__).with_name(f"{name}.py").read_bytes())
    functions = (node for node in module.body if isinstance(node, ast.FunctionDef))
    return ast.get_docstring(next(each for each in functions if each.name == "command"))


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="iv4xrl")
def main() -> None:
    """Any Java program as a Gymnasium environment."""
