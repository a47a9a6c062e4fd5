"""`iv4xrl keygen`."""

import re
from pathlib import Path

import click

from iv4xrl import files
from iv4xrl.transports.keys import add_client

_WAIT_SECONDS = 10


@click.command("keygen")
@click.argument("folder", default="keys", type=click.Path(file_okay=False, path_type=Path))
@click.option("--client", default="client", show_default=True, help="Names the client's file.")
def command(folder: Path, client: str) -> None:
    """Make the keys that a server needs to listen beyond loopback.

    Run it again with another --client to admit one more.
    """
    if not re.fullmatch(r"\w[\w.-]*", client) or client.lower() == "server":
        raise click.BadParameter(
            "use letters, digits, . and -, and not 'server'", None, None, "--client"
        )
    server_file, client_file = folder / "server.key", folder / f"{client}.key"
    with files.writing(folder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with files.claimed(folder, _WAIT_SECONDS):
        if client_file.exists():
            raise click.ClickException(f"{client_file} exists; name another client with --client")
        add_client(server_file, client_file)
    click.echo(
        f"On the server:  iv4xrl serve --address tcp://0.0.0.0:5555 --keys {server_file}\n"
        f'On the client:  iv4xrl.connect("tcp://HOST:5555", key={str(client_file)!r})'
    )
