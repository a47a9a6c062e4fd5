"""What a Gymnasium spec needs so that Java, and no `TimeLimit`, keeps the step limit.

A `TimeLimit` cannot lengthen Java's limit, and a restore cannot rewind its count. `gym.make` tells
an entry point nothing of the limit, but it hands the wrapped environment to a spec's
`additional_wrappers`. So the one in `OPENING` reads the limit there, and opens the environment.
"""

from gymnasium.envs.registration import WrapperSpec

OWN_LIMIT = 2**63 - 2
"""Stands in the registry for a limit that Java has yet to tell. None would hide a caller's -1."""


class _Uncounted(tuple[WrapperSpec, ...]):
    """Entries that leave no wrapper behind. `make_vec` refuses a spec that counts any."""

    def __len__(self) -> int:
        return 0


OPENING = _Uncounted([WrapperSpec("Opening", "iv4xrl.api.entry_points:open_made", {})])
