"""The action masks at the end of a transition's frame."""

import numpy as np

from iv4xrl.wire.layout import Layout

KEY = "action_mask"


class MaskColumns:
    def __init__(self, layout: Layout, frame: memoryview) -> None:
        assert layout.masks is not None
        self.masked = frame[layout.masked_offset : layout.masked_offset + layout.rows]
        """A byte for each instance: whether the latest transition gave it a mask."""
        self.flags = layout.masks.view(frame.toreadonly())
        self.current = False
        """Whether nothing has changed any instance since the latest transition."""

    def latest(self) -> np.ndarray | None:
        """Every instance's mask as booleans, if the frame has them; else the server must say."""
        if self.current and 0 not in self.masked.tobytes():
            return self.flags.view(bool).copy()
        return None

    def of_rows(self, rows: np.ndarray | None) -> tuple[np.ndarray, np.ndarray] | None:
        """An info column of some instances, or with None of all. None if none has a mask."""
        self.current = rows is None
        present = (
            np.array(self.masked, bool) if rows is None else np.asarray(self.masked, bool)[rows]
        )
        given = present.tobytes()
        if 1 not in given:
            return None
        flags = self.flags.copy() if rows is None else self.flags.take(rows, 0)
        if 0 in given:
            flags[~present] = 0
        return present, flags
