"""A handle on a state that the server has saved."""


class Snapshot:
    """Pass it to `restore`, any number of times. Java frees the state once this is dropped."""

    def __init__(self, number: int, dropped: list[int]) -> None:
        self.number = number
        self.dropped = dropped
        """Shared by the snapshots of one set of instances, and sent with their next request."""

    def __del__(self) -> None:
        self.dropped.append(self.number)

    def __copy__(self) -> "Snapshot":
        return self

    def __deepcopy__(self, memo: object) -> "Snapshot":
        return self

    def __reduce__(self) -> str:
        raise TypeError("a snapshot lives in its environment's JVM and cannot be pickled")
