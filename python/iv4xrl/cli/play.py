"""`iv4xrl play`."""

import contextlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from iv4xrl.cli._extras import needing
from iv4xrl.cli._models import model_file, trust_option
from iv4xrl.cli._target import Target, with_target
from iv4xrl.multi.joint import has_agents, own_spaces
from iv4xrl.playing import episode, players
from iv4xrl.playing.controls import Controls, Typist, aloud
from iv4xrl.playing.table import Table
from iv4xrl.proxies.env import Env
from iv4xrl.training.evaluation import STEPS_WITHOUT_A_LIMIT

if TYPE_CHECKING:
    from iv4xrl.playing.window import PlayWindow

_KEYBOARD_FPS = 60
_WHOLE = ""
"""In place of an agent's name, where one player takes the environment's whole action."""
_ONE_PLAYER = "one player takes the whole action here; to be that one, give --policy keyboard"


@click.command("play")
@with_target
@click.option(
    "--policy",
    default="random",
    show_default=True,
    metavar="random|keyboard|MODEL",
    help="MODEL is the file or the folder that `iv4xrl train` saved.",
)
@click.option(
    "--agent",
    metavar="NAME",
    help="In a game, the agent that you play.  [default: the first, if you face a MODEL]",
)
@click.option("--watch", is_flag=True, help="In a game, let MODEL play every agent.")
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
    agent: str | None,
    watch: bool,
    episodes: int,
    seed: int | None,
    video: Path | None,
    text: bool,
    fps: int | None,
    sample: bool,
    trust: bool,
) -> None:
    """Show ENV played by chance, from the keyboard or by a trained agent.

    In a game of several agents, --policy plays those that you do not.
    """
    if video and text:
        raise click.UsageError("give --video or --text, not both")
    keyboard = policy == "keyboard"
    if watch and (agent or keyboard):
        raise click.UsageError("with --watch you play no agent, so leave out --agent and keyboard")
    model = None if keyboard or policy == "random" else _model_file(policy)
    with contextlib.ExitStack() as stack:
        env = stack.enter_context(target.open())
        env.render_mode = _render_mode(env, video, text)
        seats = _seats(env, model, seed, sample=sample, trust=trust)
        if agent and agent not in seats:
            known = f"{env.name} has {', '.join(seats)}" if _WHOLE not in seats else _ONE_PLAYER
            raise click.BadParameter(f"there is no {agent!r}: {known}", param_hint="--agent")
        if model and not (agent or watch or video or _WHOLE in seats):
            agent = next(iter(seats))
        people = list(seats) if keyboard else [agent] if agent else []
        person = bool(people)
        screens, window = _screens(stack, env, video, fps or env.metadata["render_fps"], person)
        in_terminal = env.render_mode != "rgb_array"
        if in_terminal:
            seats = {name: aloud(player, env, name) for name, player in seats.items()}
        seats |= {name: _person(env, window, name) for name in people}
        table = None if _WHOLE in seats else Table(env, people)
        player = table.seated(seats) if table else seats[_WHOLE]
        limit = None if person or env.max_episode_steps else STEPS_WITHOUT_A_LIMIT
        with contextlib.suppress(episode.QuitError):
            for number in range(1, episodes + 1):
                outcome = episode.play(
                    table or env,
                    player,
                    screens,
                    seed=seed,
                    limit=limit,
                    person=person,
                    tell=in_terminal,
                )
                click.echo(f"Episode {number}: {outcome}")
                if table and window and person:
                    window.linger()
                seed = None
    if video:
        click.echo(f"Saved {video}")


def _seats(
    env: Env, model: Path | None, seed: int | None, *, sample: bool, trust: bool
) -> dict[str, episode.Player]:
    """The model, or else chance, by the name of each agent that it plays."""
    game = has_agents(env)
    if model:
        with needing("train"):
            if game and (shared := players.shared(env, model, seed, sample=sample, trust=trust)):
                return shared
            player = players.saved(env, model, seed, sample=sample, trust=trust, plays_env=True)
        return {_WHOLE: player}
    whole: Any = env.action_space
    spaces = own_spaces(whole) if game else {_WHOLE: whole}
    return {
        name: players.chance(space, None if seed is None else seed + number)
        for number, (name, space) in enumerate(spaces.items())
    }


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


def _person(env: Env, window: "PlayWindow | None", agent: str) -> episode.Player:
    controls = Controls(env, agent)
    if window and (controls.keys or controls.numbers):
        from iv4xrl.playing.window import Keyboard

        player: Keyboard | Typist = Keyboard(window, controls)
    else:
        player = Typist(controls)
    click.echo(f"You are {agent}. {player.legend}" if agent else player.legend)
    return player
