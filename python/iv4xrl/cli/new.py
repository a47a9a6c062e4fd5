"""`iv4xrl new`."""

import os
import re
import shlex
import shutil
import unicodedata
from pathlib import Path

import click

from iv4xrl import files
from iv4xrl.cli import _wheel
from iv4xrl.jvm.jar import JAR, SOURCES

_TEMPLATES = Path(__file__).with_name("_templates")
_LONGEST_NAME = 100


@click.command("new")
@click.argument("name", type=click.Path(file_okay=False, path_type=Path))
@click.option("--text", is_flag=True, help="A text gym, for a language agent.")
def command(name: Path, text: bool) -> None:
    """Write a Maven project with an environment and its test into the folder NAME."""
    folder = Path(os.path.abspath(name))
    names = _names(folder.name)
    with files.filling(folder) as drafts:
        if any(entry != ".git" for entry in files.contents(folder)):
            raise click.ClickException(f"{folder} is not empty; choose another name")
        for template in ("every", "text" if text else "plain"):
            _copy(_TEMPLATES / template, drafts, names)
        (drafts / "lib").mkdir()
        for jar in (JAR, SOURCES):
            shutil.copyfile(jar, drafts / "lib" / jar.name)
        if not _wheel.repack(drafts / "lib"):
            click.echo(
                "iv4xrl is running from its sources. The Dockerfile needs its wheel in lib/.",
                err=True,
            )
    click.echo(f"Wrote {names['MyEnv']} and its test in {folder}. Next:")
    place = f"./{name}" if str(name).startswith("-") else str(name)
    steps = [f"cd {shlex.quote(place)}", "mvn test", "iv4xrl check ."]
    steps.append("iv4xrl play . --policy keyboard" if text else "iv4xrl train .")
    click.echo("\n  ".join(["", *steps]))


def _names(name: str) -> dict[str, str]:
    """Only the name's letters and digits reach the files, so nothing in it can act as code."""
    unaccented = (c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    words = re.findall(r"[A-Za-z0-9]+", "".join(unaccented))
    if not 0 < len("-".join(words)) <= _LONGEST_NAME:
        raise click.BadParameter(
            f"{name!r:.120} gives no class name; use 1 to {_LONGEST_NAME} Latin letters and digits",
            param_hint="NAME",
        )
    stem = "".join(word[0].upper() + word[1:] for word in words).removesuffix("Env")
    return {
        "MyEnv": f"Env{stem}" if stem[:1].isdigit() else f"{stem}Env",
        "my-env": "-".join(words).lower(),
        # Packaging tools leave out or obey a file of the real name.
        "dot-": ".",
    }


def _copy(template: Path, folder: Path, names: dict[str, str]) -> None:
    def filled(text: str) -> str:
        return re.sub("|".join(names), lambda match: names[match[0]], text)

    for source in filter(Path.is_file, template.rglob("*")):
        target = folder / filled(source.relative_to(template).as_posix())
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(filled(source.read_text("utf-8")), "utf-8", newline="\n")
