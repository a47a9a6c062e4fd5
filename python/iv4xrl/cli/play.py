"""`iv4xrl play`."""

import contextlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from iv4xrl.cli._extras import needing
from iv4xrl.cli._models import model_file, trust_option
from iv4xrl.cli._target import Target, with_target
from iv4xrl.playing import episode, players
from iv4xrl.playing.controls import Controls, Typist, aloud
from iv4xrl.proxies.env import Env
from iv4xrl.training.evaluation import STEPS_WITHOUT_A_LIMIT

if TYPE_CHECKING:
    from iv4xrl.playing.window import PlayWindow

_KEYBOARD_FPS = 60


@click.command("play")
@with_target
@click.option(
    "--policy",
    default="random",
    show_default=True,
    metavar="random|keyboard|MODEL",
    help="MODEL is the file or the folder that `iv4xrl train` saved.",
)
@click.option("--episodes", type=click.IntRange(1), default=3, show_default=True)
@click.option("--seed", type=click.IntRange(0, 2**32 - 1))
@click.option(
    "--video",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Write this .mp4 or .gif. Only the keyboard then opens a window.",
)
@click.option("--text", is_flag=True, help="Play in the terminal, with no window.")
@click.option("--fps", type=click.IntRange(1, 1000), help="Replaces the environment's rate.")
@click.option("--sample", is_flag=True, help="Draw MODEL's actions, rather than take the best.")
@trust_option
def command(
    target: Target,
    policy: str,
    episodes: int,
    seed: int | None,
    video: Path | None,
    text: bool,
    fps: int | None,
    sample: bool,
    trust: bool,
) -> None:
    """Show ENV played by chance, from the keyboard or by a trained agent."""
    if video and text:
        raise click.UsageError("give --video or --text, not both")
    person = policy == "keyboard"
    model = None if person or policy == "random" else _model_file(policy)
    with contextlib.ExitStack() as stack:
        env = stack.enter_context(target.open())
        env.render_mode = _render_mode(env, video, text)
        screens, window = _screens(stack, env, video, fps or env.metadata["render_fps"], person)
        if person:
            player = _person(env, window)
        elif model:
            with needing("train"):
                player = players.saved(env, model, seed, sample=sample, trust=trust, plays_env=True)
        else:
            player = players.chance(env.action_space, seed)
        in_terminal = env.render_mode != "rgb_array"
        if in_terminal and not person:
            player = aloud(player, env)
        limit = None if person or env.max_episode_steps else STEPS_WITHOUT_A_LIMIT
        with contextlib.suppress(episode.QuitError):
            for number in range(1, episodes + 1):
                outcome = episode.play(
                    env, player, screens, seed=seed, limit=limit, person=person, tell=in_terminal
                )
                click.echo(f"Episode {number}: {outcome}")
                seed = None
    if video:
        click.echo(f"Saved {video}")


def _model_file(policy: str) -> Path:
    path = model_file(policy)
    if not path.is_file():
        raise click.BadParameter(
            f"there is no file {path}; give random, keyboard or a model", param_hint="--policy"
        )
    return path


def _render_mode(env: Env, video: Path | None, text: bool) -> str | None:
    offered = env.metadata["render_modes"]
    if "rgb_array" in offered and not text:
        return "rgb_array"
    if video:
        raise click.ClickException(f"{env.name} draws no pictures; override render() in Java")
    return "ansi" if "ansi" in offered else None


def _screens(
    stack: contextlib.ExitStack, env: Env, video: Path | None, fps: int, person: bool
) -> tuple[list[episode.Screen], "PlayWindow | None"]:
    if env.render_mode != "rgb_array":
        return [_print], None
    screens: list[episode.Screen] = []
    window = None
    with needing("render", "" if video else "play in the terminal with --text"):
        if video:
            from iv4xrl.playing.video import Video

            screens.append(stack.enter_context(contextlib.closing(Video(video, fps))).add)
        if person or not video:
            from iv4xrl.playing.window import PlayWindow

            window = PlayWindow(env.name, _KEYBOARD_FPS if person else fps)
            screens.append(stack.enter_context(contextlib.closing(window)).show)
    return screens, window


def _print(frame: Any) -> None:
    if isinstance(frame, dict):
        frame = "\n".join(f"{key}: {value}" for key, value in frame.items())
    click.echo(str(frame))


def _person(env: Env, window: "PlayWindow | None") -> episode.Player:
    controls = Controls(env)
    if window and (controls.keys or controls.numbers):
        from iv4xrl.playing.window import Keyboard

        player: Keyboard | Typist = Keyboard(window, controls)
    else:
        player = Typist(controls)
    click.echo(player.legend)
    return player
