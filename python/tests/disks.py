"""A disk that is full, as one process sees it."""

import contextlib
import resource


@contextlib.contextmanager
def room_for(size):
    """No file can grow past so many bytes, here or in a process that starts meanwhile."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def tree(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}
