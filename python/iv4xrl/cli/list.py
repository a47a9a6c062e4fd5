"""`iv4xrl list`."""

import click

from iv4xrl.cli._options import key_option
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
    rows = [(f"iv4xrl/{each.name}-v{each.version}", each.java_class) for each in jar.bundled()]
    rows += [(f"{name} (multi-agent)", each) for name, each in jar.bundled_multi().items()]
    named_only = jar.named_only()
    for name, java_class in rows:
        note = "  (served only when named)" if java_class in named_only else ""
        click.echo(f"{name:<28}{java_class}{note}")
