"""Render modes. Java draws; a window for `human` opens on the Python side."""

from typing import Any

import numpy as np
from gymnasium.error import DependencyNotInstalled

from iv4xrl.wire.description import Description


class _ModeNotOfferedError(ValueError, TypeError):
    """A `TypeError` is how a Python environment that cannot draw refuses `render_mode`.

    Stable-Baselines3 asks for pictures first, and after that error asks again without.
    """


class Rendering:
    def __init__(self, description: Description, mode: str | None) -> None:
        native = description.render_modes
        modes = ["human", *native] if native else []
        if mode is not None and mode not in modes:
            method = {"rgb_array": "render", "human": "render", "ansi": "renderText"}.get(str(mode))
            raise _ModeNotOfferedError(
                f"render_mode is {mode!r}, but {description.name} offers {modes}"
                + (f"; override {method}() in Java" if method else "")
            )
        self.metadata = {"render_modes": modes, "render_fps": description.render_fps}
        self.mode = mode
        self.human = mode == "human"
        self.java_mode = ("rgb_array" if "rgb_array" in native else "ansi") if self.human else mode
        self._description = description
        self._window: Window | None = None

    def show(self, frame: Any) -> None:
        if isinstance(frame, str):
            print(frame)
            return
        if self._window is None:
            self._window = Window(self._description.name, self._description.render_fps)
        self._window.show(frame)

    def close(self) -> None:
        if self._window is not None:
            self._window.close()
            self._window = None


class Window:
    """Shows frames at a steady rate."""

    def __init__(self, title: str, fps: int) -> None:
        try:
            import pygame
        except ImportError as error:
            raise DependencyNotInstalled(
                "a window needs pygame: install iv4xrl with its `render` extra"
            ) from error
        self._pygame = pygame
        self._title = title
        self._fps = fps
        self._clock = pygame.time.Clock()

    def show(self, frame: np.ndarray) -> None:
        pygame = self._pygame
        picture = pygame.surfarray.make_surface(frame.swapaxes(0, 1))
        pygame.display.init()
        screen = pygame.display.get_surface()
        if screen is None or screen.get_size() != picture.get_size():
            screen = pygame.display.set_mode(picture.get_size())
            pygame.display.set_caption(self._title)
        screen.blit(picture, (0, 0))
        pygame.event.pump()
        pygame.display.flip()
        self._clock.tick(self._fps)

    def close(self) -> None:
        self._pygame.display.quit()
