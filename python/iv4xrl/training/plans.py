"""Finds the grids and sets in an observation, and the actions that are about their members.

A model stores its plan as plain data, so the rules here can change and it still opens.
A *site* is a cell of a grid or a place in a set.
"""

import math
from collections.abc import Iterator
from typing import TypedDict

import numpy as np
from gymnasium import spaces

from iv4xrl.training.leaves import Leaf

_LEAST_SIDE = 4
_LEAST_SIDE_WITH_ACTIONS = 3
_LEAST_SIDE_OF_ONE_FLOAT_PLANE = 8
"""A smaller matrix of floats is more often a table than a map."""
_LEAST_SIDE_OF_A_PICTURE = 36
_MOST_COLOURS = 16


class Group(TypedDict):
    """Leaves that describe the same sites."""

    sides: tuple[int, ...]
    """Two for a grid, and one for a set."""
    leaves: list[tuple[int, bool]]
    """The number of each, and whether its channels come before its sites."""
    flags: int | None
    """For a set: the number of the leaf that tells its members from padding."""
    acted_on: bool


class Head(TypedDict):
    """A stretch of the action."""

    size: int
    counts: list[int]
    """The values of each element, or of each of one site's elements. Empty for numbers."""
    group: int | None
    """If the stretch has elements for each site of a group, or picks one of them: its number."""
    conditions: list[tuple[int, int]]
    """It counts only if each of these heads takes the given value."""


def picture_layout(leaf: Leaf) -> tuple[tuple[int, ...], tuple[int, ...]] | None:
    """For a picture: its shape with a channel axis, and the order of axes that puts that first.

    No plan records this rule, so saved models depend on it.
    """
    space = leaf.space
    if not isinstance(space, spaces.Box) or space.dtype != np.uint8 or leaf.sequence is not None:
        return None
    shape = (1, *space.shape) if len(space.shape) == 2 else space.shape
    if len(shape) != 3 or (space.low != 0).any() or (space.high != 255).any():
        return None
    channels, side, _ = sorted(shape)
    if side < _LEAST_SIDE_OF_A_PICTURE or channels > _MOST_COLOURS or shape[1] == channels:
        return None
    return shape, (0, 1, 2) if shape[0] == channels else (2, 0, 1)


def plan(observations: list[Leaf], actions: list[Leaf]) -> tuple[list[Group], list[Head]]:
    groups = list(_sets(observations))
    taken = members(groups)
    grids: dict[tuple[int, ...], Group] = {}
    for number, leaf in enumerate(observations):
        if number not in taken and (layout := _grid_layout(leaf, actions)):
            sides, channels_first = layout
            grid = grids.setdefault(
                sides, Group(sides=sides, leaves=[], flags=None, acted_on=False)
            )
            grid["leaves"].append((number, channels_first))
    groups = [*grids.values(), *groups]
    heads: list[Head] = []
    firsts: list[int] = []
    for leaf in actions:
        firsts.append(len(heads))
        conditions = [(firsts[number], option) for number, option in leaf.conditions]
        for size, counts, group in _stretches(leaf, groups):
            heads.append(Head(size=size, counts=counts, group=group, conditions=conditions))
            if group is not None:
                groups[group]["acted_on"] = True
    return groups, heads


def members(groups: list[Group]) -> set[int]:
    """The numbers of the leaves that are in a group."""
    flags = {group["flags"] for group in groups if group["flags"] is not None}
    return flags | {number for group in groups for number, _ in group["leaves"]}


def _sets(leaves: list[Leaf]) -> Iterator[Group]:
    """Each Sequence, and each Dict with the keys and shapes of `NearestEntities`."""
    numbers = {leaf.path: number for number, leaf in enumerate(leaves)}
    for flags, leaf in enumerate(leaves):
        items = [number for number, other in enumerate(leaves) if other.sequence == flags]
        if leaf.path[-1:] == ("mask",) and isinstance(leaf.space, spaces.MultiBinary):
            rows = numbers.get((*leaf.path[:-1], "features"))
            if rows is not None and leaf.sequence is None and len(leaf.shape) == 1:
                items = [rows] if leaves[rows].shape[:-1] == leaf.shape else []
        if sized := [(number, False) for number in items if leaves[number].size]:
            yield Group(sides=leaf.shape, leaves=sized, flags=flags, acted_on=False)


def _grid_layout(leaf: Leaf, actions: list[Leaf]) -> tuple[tuple[int, ...], bool] | None:
    """The sides, and whether the channels come first."""
    shape, least = leaf.shape, _LEAST_SIDE
    if not leaf.size or len(shape) not in (2, 3):
        return None
    layouts = [(shape[:2], False)]
    if len(shape) == 3:
        layouts.append((shape[1:], True))
        # A square is likelier than an oblong, and then few channels than many.
        layouts.sort(key=lambda each: (each[0][0] != each[0][1], -math.prod(each[0])))
    elif leaf.space.dtype.kind == "f":
        least = _LEAST_SIDE_OF_ONE_FLOAT_PLANE
    layouts = [each for each in layouts if min(each[0]) >= _LEAST_SIDE_WITH_ACTIONS]
    for sides, channels_first in layouts:
        if any(_about(action, sides) for action in actions):
            return sides, channels_first
    if picture_layout(leaf):
        return None
    return next((each for each in layouts if min(each[0]) >= least), None)


def _stretches(leaf: Leaf, groups: list[Group]) -> Iterator[tuple[int, list[int], int | None]]:
    for number, group in enumerate(groups):
        if stretches := _about(leaf, group["sides"]):
            yield from ((size, counts, number) for size, counts in stretches)
            return
    if leaf.size:
        yield leaf.size, _counts(leaf, shared=False).tolist(), None


def _about(leaf: Leaf, sides: tuple[int, ...]) -> list[tuple[int, list[int]]]:
    """If the action is about these sites: its stretches, each with a size and a site's counts."""
    sites, counts = math.prod(sides), _counts(leaf, shared=True)
    if leaf.size == 1:
        # One choice more than there are sites is taken for a pass.
        return [(1, counts.tolist())] if counts.sum() - sites in (0, 1) and sites > 1 else []
    if not leaf.size or leaf.size % sites or sites == 1:
        return []
    planes = leaf.shape[1:] == sides != leaf.shape[:-1]
    stretches: list[tuple[int, list[int]]] = []
    for part in np.split(counts, pieces := leaf.shape[0] if planes else 1):
        each = part.reshape(sites, len(part) // sites)
        if (each != each[0]).any():
            return []
        stretches.append((leaf.size // pieces, each[0].tolist()))
    return stretches


def _counts(leaf: Leaf, *, shared: bool) -> np.ndarray:
    if isinstance(leaf.space, spaces.Box):
        return np.zeros(0, int)
    return leaf.choices(shared=shared)[1]
