"""How training goes: a progress bar while it runs, and then a table and a curve."""

import csv
from pathlib import Path
from statistics import fmean
from typing import NamedTuple, NoReturn

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter
from stable_baselines3.common.callbacks import BaseCallback
from tqdm import tqdm

from iv4xrl import files

_WINDOW = 100
_MOST_DOTS = 5000


class Episode(NamedTuple):
    step: int
    """Of training, over all instances, when the episode ended."""
    total_reward: float
    length: int


class Progress(BaseCallback):
    def __init__(self, bar: "tqdm[NoReturn]") -> None:
        super().__init__()
        self._bar = bar
        self.episodes: list[Episode] = []

    def _on_step(self) -> bool:
        infos = self.locals["infos"]
        for index in np.flatnonzero(self.locals["dones"]):
            episode = infos[index]["episode"]
            self.episodes.append(Episode(self.num_timesteps, episode["r"], episode["l"]))
        # The last rollout runs past the total.
        self._bar.update(min(self.num_timesteps, self._bar.total or 0) - self._bar.n)
        return True

    def _on_rollout_end(self) -> None:
        if self.episodes:
            recent = _mean(self.episodes[-self._window :])
            self._bar.set_postfix_str(f"return {recent:.4g}", refresh=False)

    @property
    def _window(self) -> int:
        return max(1, min(_WINDOW, len(self.episodes) // 10))

    def summary(self) -> str:
        if not self.episodes:
            return "No episode ended. If they are long or endless, set --max-episode-steps."
        first, last = self.episodes[: self._window], self.episodes[-self._window :]
        return (
            f"Mean return went from {_mean(first):.4g} to {_mean(last):.4g} "
            f"(the first and last {self._window} of {len(self.episodes):,} episodes), "
            f"and mean length from {fmean(each.length for each in first):.4g} "
            f"to {fmean(each.length for each in last):.4g}."
        )

    def write_table(self, path: Path) -> None:
        with files.replacing(path) as draft, draft.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([("step", "return", "length"), *self.episodes])

    def draw_curve(self, path: Path, title: str) -> None:
        figure = Figure(figsize=(7, 5), layout="constrained")
        upper, lower = figure.subplots(2, sharex=True, height_ratios=(2, 1))
        upper.set_title(title, parse_math=False)
        lower.set_xlabel("steps")
        lower.xaxis.set_major_formatter(EngFormatter(sep=""))
        steps, returns, lengths = np.array(self.episodes).reshape(-1, 3).T
        window, every = self._window, 1 + len(steps) // _MOST_DOTS
        for axes, values, label in ((upper, returns, "return"), (lower, lengths, "length")):
            sums = np.cumsum([0, *values])
            means = (sums[window:] - sums[:-window]) / window
            axes.plot(steps[::every], values[::every], ".", color="0.75", ms=3, label="episode")
            axes.plot(steps[window - 1 :], means, label=f"mean of the last {window}")
            axes.set_ylabel(label)
            axes.spines[["top", "right"]].set_visible(False)
        figure.legend(handles=upper.lines, loc="outside lower center", ncols=2, frameon=False)
        with files.replacing(path) as draft:
            figure.savefig(draft, dpi=120)


def _mean(episodes: list[Episode]) -> float:
    return fmean(episode.total_reward for episode in episodes)
