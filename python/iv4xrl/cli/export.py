"""`iv4xrl export`."""

from pathlib import Path

import click

from iv4xrl.cli._extras import needing
from iv4xrl.cli._models import model_file, trust_option

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("export")
@click.argument("model", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to write or replace.  [default: MODEL with the suffix .onnx]",
)
@click.option("--normalize", type=_FILE, help="The statistics that VecNormalize.save wrote.")
@click.option("--raw-observations", is_flag=True, help="The VecNormalize changed rewards only.")
@click.option("--channels-first", is_flag=True, help="The environment's pictures are C, H, W.")
@click.option(
    "--agent",
    metavar="NAME",
    help="After self-play, the agent to write.  [default: a file for each, as model.NAME.onnx]",
)
@trust_option
def command(
    model: Path,
    out: Path | None,
    normalize: Path | None,
    raw_observations: bool,
    channels_first: bool,
    agent: str | None,
    trust: bool,
) -> None:
    """Write MODEL as one ONNX file that Java can run with no Python.

    MODEL is a folder or a zip from `iv4xrl train`, or a zip from Stable-Baselines3 or sb3-contrib.
    """
    model = model_file(model)
    out = out or model.with_suffix(".onnx")
    if out.resolve() in [each.resolve() for each in (model, normalize) if each]:
        raise click.ClickException(f"the export would overwrite its input {out}; change --out")
    with needing("train"):
        from iv4xrl.policies import saved
        from iv4xrl.policies.export import export

    written = export(
        saved.load_model(model, trust=trust),
        out,
        normalizer=saved.load_normalizer(normalize, trust=trust) if normalize else None,
        raw_observations=raw_observations,
        channels_first=channels_first,
        agent=agent,
    )
    for file in written:
        click.echo(f"Wrote {file}")
