"""What the commands that use a model share."""

import contextlib
import gc
import importlib
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

from iv4xrl.cli._extras import needing
from iv4xrl.training.folder import MODEL

trust_option = click.option(
    "--trust", is_flag=True, help="Open a model that needs unknown classes; it can run any code."
)


def model_file(path: str | Path) -> Path:
    """Wherever a command takes a model, it takes the folder of a training run too."""
    return Path(path, MODEL) if Path(path).is_dir() else Path(path)


@contextlib.contextmanager
def importing(module: str) -> Iterator[None]:
    """Imports a module that needs the `train` extra, while the block waits for Java."""
    with contextlib.ExitStack() as stack:
        # The block wakes many times, and would wait 5 ms for the interpreter at each.
        stack.callback(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(2e-4)
        thread = stack.enter_context(ThreadPoolExecutor(1))
        imported = thread.submit(_import, module)
        yield
        with needing("train"):
            imported.result()


def _import(module: str) -> None:
    """PyTorch's modules make many objects that stay, which the collector need never visit."""
    if module not in sys.modules:
        gc.disable()
        try:
            importlib.import_module(module)
            gc.freeze()
        finally:
            gc.enable()
