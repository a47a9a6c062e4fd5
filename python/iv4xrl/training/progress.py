"""How training goes: a progress bar, the table of episodes, and their curve."""

import contextlib
from pathlib import Path

import click
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter
from tqdm import tqdm

from iv4xrl import files
from iv4xrl.training.folder import Table
from iv4xrl.training.instances import Step
from iv4xrl.training.intervals import Interval

_WINDOW = 100
_MOST_DOTS = 5000
_BAR_SECONDS, _MOST_LINE_SECONDS = 0.25, 60


class Progress:
    """A bar on a terminal. A log gets a line now and then, at intervals that double."""

    def __init__(
        self, title: str, step: int, last_step: int, episodes: Table, status: str | None
    ) -> None:
        self._title, self._last_step, self._episodes = title, last_step, episodes
        self._bar = tqdm(
            desc=title,
            initial=min(step, last_step),
            total=last_step,
            unit=" steps",
            unit_scale=True,
            mininterval=0,
            disable=None,
        )
        self._showing, self._flushing = Interval(_BAR_SECONDS), Interval(1)
        self._line_seconds = 1
        self._logging = Interval(self._line_seconds)
        self._step = step
        self.status = status
        """Shown in place of the episodes' return, unless it is None."""
        if self._bar.disable:
            self._log()

    def see(self, count: int, step: Step) -> None:
        self._step = count
        for row in zip(step.returns.tolist(), step.lengths.tolist(), strict=True):
            self._episodes.append(count, *row)
        if self._flushing.is_over():
            self._episodes.flush()
        if not self._bar.disable:
            if self._showing.is_over():
                self._show()
        elif self._logging.is_over():
            self._line_seconds = min(2 * self._line_seconds, _MOST_LINE_SECONDS)
            self._logging = Interval(self._line_seconds)
            self._log()

    def _status(self) -> str:
        if self.status is not None or not self._episodes:
            return self.status or ""
        return f"return {self._episodes.rows(-_window(self._episodes))[:, 1].mean():.4g}"

    def _show(self) -> None:
        self._bar.set_postfix_str(self._status(), refresh=False)
        # The last rollout runs past the total.
        self._bar.update(min(self._step, self._last_step) - self._bar.n)

    def _log(self) -> None:
        line = f"{self._title}: step {self._step:,} of {self._last_step:,}, {self._status()}"
        # A log that can take no more is no reason to stop learning.
        with contextlib.suppress(OSError):
            click.echo(line.rstrip(", "), err=True)

    def close(self) -> None:
        if not self._bar.disable:
            self._show()
        self._bar.close()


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
