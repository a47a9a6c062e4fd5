"""Frames into a video file, as they come."""

from pathlib import Path

import numpy as np
from moviepy.video.io.ffmpeg_writer import FFMPEG_VideoWriter  # type: ignore[import-untyped]

from iv4xrl.errors import BridgeError

_ENCODINGS = {
    # Players take H.264 only with even sides.
    ".mp4": ("libx264", ["-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2", "-pix_fmt", "yuv420p"]),
    ".gif": ("gif", ["-vf", "split[a][b];[a]palettegen[p];[b][p]paletteuse"]),
}


class Video:
    def __init__(self, path: Path, fps: int) -> None:
        if path.suffix.lower() not in _ENCODINGS:
            raise BridgeError(f"the video's name is {path}; end it in {' or '.join(_ENCODINGS)}")
        self._path, self._fps = path.absolute(), fps
        self._writer: FFMPEG_VideoWriter | None = None
        self._shape: tuple[int, ...] = ()

    def add(self, frame: np.ndarray) -> None:
        if self._writer is None:
            # FFmpeg's own failure to open the file would go unseen in a short video.
            try:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                self._path.write_bytes(b"")
            except OSError as error:
                raise BridgeError(f"cannot write the video: {error}") from None
            codec, options = _ENCODINGS[self._path.suffix.lower()]
            self._shape = frame.shape
            self._writer = FFMPEG_VideoWriter(
                str(self._path), frame.shape[1::-1], self._fps, codec, ffmpeg_params=options
            )
        if frame.shape != self._shape:
            raise BridgeError(
                f"a video needs frames of one size, but render() gave {self._shape} "
                f"and then {frame.shape}"
            )
        self._writer.write_frame(frame)

    def close(self) -> None:
        if self._writer is not None:
            process = self._writer.proc
            self._writer.close()
            if process.returncode:
                raise BridgeError(f"FFmpeg failed on {self._path} (status {process.returncode})")
