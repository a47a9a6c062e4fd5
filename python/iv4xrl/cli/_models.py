"""What the commands that open a saved model share."""

from pathlib import Path

import click

from iv4xrl.training.folder import MODEL

trust_option = click.option(
    "--trust", is_flag=True, help="Open a model that needs unknown classes; it can run any code."
)


def model_file(path: str | Path) -> Path:
    """Wherever a command takes a model, it takes the folder of a training run too."""
    return Path(path, MODEL) if Path(path).is_dir() else Path(path)
