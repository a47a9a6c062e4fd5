"""Imports that need one of the package's extras."""

import contextlib
from collections.abc import Iterator

import click


@contextlib.contextmanager
def needing(extra: str, otherwise: str = "") -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise click.ClickException(
            f"{error.name} is missing: install iv4xrl with its `{extra}` extra"
            + (otherwise and f", or {otherwise}")
        ) from None
