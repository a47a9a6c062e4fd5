"""How training goes: a progress bar, the table of episodes, and their curve."""

from pathlib import Path
from typing import NoReturn

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter
from stable_baselines3.common.callbacks import BaseCallback
from tqdm import tqdm

from iv4xrl import files
from iv4xrl.training.folder import Table
from iv4xrl.training.intervals import Interval

_WINDOW = 100
_MOST_DOTS = 5000


class Progress(BaseCallback):
    def __init__(self, bar: "tqdm[NoReturn]", episodes: Table) -> None:
        super().__init__()
        self._bar, self._episodes = bar, episodes
        self._flushing = Interval(1)

    def _on_step(self) -> bool:
        infos = self.locals["infos"]
        for index in np.flatnonzero(self.locals["dones"]):
            episode = infos[index]["episode"]
            self._episodes.append(self.num_timesteps, episode["r"], episode["l"])
        if self._flushing.is_over():
            self._episodes.flush()
        # The last rollout runs past the total.
        self._bar.update(min(self.num_timesteps, self._bar.total or 0) - self._bar.n)
        return True

    def _on_rollout_end(self) -> None:
        if self._episodes:
            recent = self._episodes.rows(-_window(self._episodes))[:, 1].mean()
            self._bar.set_postfix_str(f"return {recent:.4g}", refresh=False)


def _window(episodes: Table) -> int:
    return max(1, min(_WINDOW, len(episodes) // 10))


def summary(episodes: Table) -> str:
    if not episodes:
        return "No episode ended. If they are long or endless, set --max-episode-steps."
    window = _window(episodes)
    first, last = episodes.rows(0, window).mean(0), episodes.rows(-window).mean(0)
    return (
        f"Mean return went from {first[1]:.4g} to {last[1]:.4g} "
        f"(the first and last {window} of {len(episodes):,} episodes), "
        f"and mean length from {first[2]:.4g} to {last[2]:.4g}."
    )


def draw_curve(path: Path, title: str, episodes: Table, evaluations: Table) -> None:
    figure = Figure(figsize=(7, 5), layout="constrained")
    upper, lower = figure.subplots(2, sharex=True, height_ratios=(2, 1))
    upper.set_title(title, parse_math=False)
    lower.set_xlabel("steps")
    lower.xaxis.set_major_formatter(EngFormatter(sep=""))
    steps, returns, lengths = episodes.rows().T
    window, every = _window(episodes), 1 + len(steps) // _MOST_DOTS
    for axes, values, label in ((upper, returns, "return"), (lower, lengths, "length")):
        sums = np.cumsum(np.append(0, values))
        means = (sums[window:] - sums[:-window]) / window
        axes.plot(steps[::every], values[::every], ".", color="0.75", ms=3, label="episode")
        axes.plot(steps[window - 1 :: every], means[::every], label=f"mean of the last {window}")
        axes.set_ylabel(label)
        axes.spines[["top", "right"]].set_visible(False)
    if evaluations:
        upper.plot(*evaluations.rows().T[:2], "o", color="C1", ms=4, label="evaluation")
    figure.legend(handles=upper.lines, loc="outside lower center", ncols=3, frameon=False)
    with files.replacing(path) as draft:
        figure.savefig(draft, dpi=120)
