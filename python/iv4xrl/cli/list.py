"""`iv4xrl list`."""

import click

from iv4xrl.cli._target import key_option
from iv4xrl.jvm import jar


@click.command("list")
@click.argument("address", required=False)
@key_option
def command(address: str | None, key: str | None) -> None:
    """List the bundled environments, or those that the server at ADDRESS serves."""
    if address is not None:
        from iv4xrl.session.connection import served_names
        from iv4xrl.session.servers import Connect

        click.echo("\n".join(served_names(Connect(address, key=key))))
        return
    for each in jar.bundled():
        click.echo(f"{f'iv4xrl/{each.name}-v{each.version}':<28}{each.java_class}")
    for name, java_class in jar.bundled_multi().items():
        click.echo(f"{f'{name} (multi-agent)':<28}{java_class}")
