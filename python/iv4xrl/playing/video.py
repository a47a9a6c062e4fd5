"""Frames into a video file, as they come."""

import contextlib
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import numpy as np
from moviepy.config import FFMPEG_BINARY  # type: ignore[import-untyped]

from iv4xrl import files, interrupts
from iv4xrl.errors import BridgeError

_ENCODINGS = {
    # Players take H.264 only with even sides.
    ".mp4": "-f mp4 -vcodec libx264 -vf pad=ceil(iw/2)*2:ceil(ih/2)*2 -pix_fmt yuv420p",
    ".gif": "-f gif -vf split[a][b];[a]palettegen[p];[b][p]paletteuse",
}
_STOPPED = 255
"""FFmpeg's exit status when a signal has made it finish the file early."""


class Video:
    """The file appears on `close`, with the frames so far."""

    def __init__(self, path: Path, fps: int) -> None:
        if path.suffix.lower() not in _ENCODINGS:
            raise BridgeError(f"the video's name is {path}; end it in {' or '.join(_ENCODINGS)}")
        self._path, self._fps = path.absolute(), fps
        self._stack = contextlib.ExitStack()
        self._pixels: IO[bytes] | None = None
        self._shape: tuple[int, ...] = ()

    def add(self, frame: np.ndarray) -> None:
        if self._pixels is None:
            self._shape = frame.shape
            self._pixels = self._stack.enter_context(self._encoding())
        if frame.shape != self._shape:
            raise BridgeError(
                f"a video needs frames of one size, but render() gave {self._shape} "
                f"and then {frame.shape}"
            )
        with files.writing(self._path), interrupts.deferred():
            self._pixels.write(frame.tobytes())

    def close(self) -> None:
        with interrupts.deferred():
            self._stack.close()

    @contextlib.contextmanager
    def _encoding(self) -> Iterator[IO[bytes]]:
        height, width = self._shape[:2]
        source = f"-f rawvideo -pix_fmt rgb24 -s {width}x{height} -r {self._fps} -i -"
        options = f"-y -loglevel error -xerror {source} {_ENCODINGS[self._path.suffix.lower()]}"
        with files.replacing(self._path) as draft, tempfile.TemporaryFile() as errors:
            # Its own session or group keeps the terminal's Ctrl-C from cutting the file short.
            ffmpeg = subprocess.Popen(
                [FFMPEG_BINARY, *options.split(), draft],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=errors,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
            assert ffmpeg.stdin
            try:
                yield ffmpeg.stdin
            finally:
                ffmpeg.communicate()
            errors.seek(0)
            complaint = errors.read(1000).decode(errors="replace").strip()
            if complaint or ffmpeg.returncode not in (0, _STOPPED):
                raise OSError(f"FFmpeg ended with status {ffmpeg.returncode}. {complaint}")
