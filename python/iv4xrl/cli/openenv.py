"""`iv4xrl openenv`."""

import contextlib
import functools
import importlib.util
import os
import pkgutil
import socket
import sys
from collections.abc import Callable, Iterator
from typing import Any

import click

from iv4xrl.api import Server
from iv4xrl.api.keywords import InstanceKeywords, ServerKeywords
from iv4xrl.cli._target import Target, with_target
from iv4xrl.proxies.env import Env

_SHUTDOWN_SECONDS = 5


@click.command("openenv")
@with_target
@click.option("--host", default="127.0.0.1", show_default=True, help="The interface to listen on.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 picks one."
)
@click.option(
    "--max-sessions",
    type=click.IntRange(1, 1000),
    default=256,
    show_default=True,
    help="Clients at once.",
)
@click.option(
    "--transform", multiple=True, metavar="MODULE:NAME", help="An OpenEnv transform; repeatable."
)
@click.option("--web/--no-web", default=True, help="Serve OpenEnv's page at /web.")
def command(
    target: Target, host: str, port: int, max_sessions: int, transform: tuple[str, ...], web: bool
) -> None:
    """Serve ENV to OpenEnv's clients until stopped. Sessions share one JVM, by default."""
    if importlib.util.find_spec("openenv") is None:
        raise click.ClickException("this needs OpenEnv: install iv4xrl with its `openenv` extra")
    with _listen(host, port) as listener, _sessions(target) as connect:
        import uvicorn

        from iv4xrl.openenv import create_app
        from iv4xrl.openenv.origins import is_loopback

        bound, port = listener.getsockname()[:2]
        local = is_loopback(bound)
        transforms = [_load(name) for name in transform]
        app = create_app(
            connect, transforms=transforms, max_sessions=max_sessions, web=web, local=local
        )
        if not local:
            click.echo("Warning: whoever can reach this port can run the environment.", err=True)
        url = f"http://[{bound}]:{port}" if ":" in bound else f"http://{bound}:{port}"
        click.echo(f"iv4xrl is serving {target.name} to OpenEnv at {url}")
        config = uvicorn.Config(
            app,
            log_level="warning",
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
            # A client whose model blocks its event loop answers no ping. TCP finds a dead host.
            ws_ping_timeout=None,
        )
        with contextlib.suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    """Before anything slow, so that a port in use is known at once."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise click.ClickException(
            f"cannot listen on {host}, port {port}: {error.strerror}. Give another --host or --port"
        ) from None
    # Connections inherit this. asyncio sets it only on sockets that it opens itself.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@contextlib.contextmanager
def _sessions(target: Target) -> Iterator[Callable[..., Env]]:
    if target.address:
        yield target.open
    elif target.options.get("isolation") == "process":
        yield target.built().open
    else:
        with Server(target.name, **target.keywords(ServerKeywords)) as server:
            yield functools.partial(server.connect, **target.keywords(InstanceKeywords))


def _load(name: str) -> Any:
    """The working directory is searched too, as uvicorn does for an app."""
    sys.path.append(os.getcwd())
    try:
        found = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise click.BadParameter(
            f"cannot load {name!r}: {error}", param_hint="--transform"
        ) from None
    if not callable(found):
        raise click.BadParameter(f"{name!r} is not a class or a function", param_hint="--transform")
    return found
