"""A window that shows the frames and hears the keyboard."""

import os
import re
import time
from typing import Any

import numpy as np

from iv4xrl.errors import BridgeError
from iv4xrl.playing.controls import Controls
from iv4xrl.playing.episode import QuitError
from iv4xrl.proxies.rendering import Window

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
import pygame

_WAKE_MILLIS = 200
"""Python sees Ctrl-C only between waits."""
_REPEAT_MILLIS = (250, 60)
_LINGER_SECONDS = 1.5


class PlayWindow(Window):
    """Closing it, or Escape, quits. Other keys wait in `pressed` if a keyboard listens."""

    def __init__(self, title: str, fps: int) -> None:
        super().__init__(title, fps)
        self.title = title
        self.pressed: list[pygame.event.Event] | None = None
        try:
            pygame.display.init()
            # With no display, SDL settles for a driver whose window nobody can see or close.
            unseen = pygame.display.get_driver() in ("offscreen", "dummy")
        except pygame.error:
            unseen = True
        if unseen and os.environ.get("SDL_VIDEODRIVER") != "dummy":
            raise BridgeError("there is no display for a window; use --video FILE or --text")

    def show(self, frame: np.ndarray) -> None:
        super().show(frame)
        for event in pygame.event.get():
            self.hear(event)

    def linger(self) -> None:
        """Leaves the last move of a game in view for a moment."""
        until = time.monotonic() + _LINGER_SECONDS
        while time.monotonic() < until:
            self.hear(pygame.event.wait(_WAKE_MILLIS))

    def hear(self, event: pygame.event.Event) -> None:
        key = event.key if event.type == pygame.KEYDOWN else None
        if event.type == pygame.QUIT or key == pygame.K_ESCAPE:
            raise QuitError
        if event.type == pygame.WINDOWEXPOSED:
            pygame.display.flip()
        if key is not None and self.pressed is not None:
            self.pressed.append(event)


class Keyboard:
    """A step for each key. Any discrete action can also be given by its number."""

    def __init__(self, window: PlayWindow, controls: Controls) -> None:
        self._window, self._controls = window, controls
        # The agents of a game each have a keyboard, and share the keys that wait.
        self._pressed = window.pressed = [] if window.pressed is None else window.pressed
        pygame.key.set_repeat(*_REPEAT_MILLIS)
        ways = [", ".join(controls.keys)] if controls.keys else []
        self._numbers = controls.numbers
        self._one_digit = self._numbers.start >= 0 and self._numbers.stop <= 10
        if self._numbers:
            ways.append(controls.form() + ("" if self._one_digit else " and then Enter"))
        self.legend = f"In the window, press {' or '.join(ways)}. Escape quits.{controls.table()}"

    def __call__(self, observation: Any, mask: Any) -> Any:
        typed = ""
        while True:
            caption = self._window.title, self._controls.agent, typed
            pygame.display.set_caption(" ".join(filter(None, caption)))
            while not self._pressed:
                self._window.hear(pygame.event.wait(_WAKE_MILLIS))
            event = self._pressed.pop(0)
            name = pygame.key.name(event.key)
            if name in self._controls.keys and not typed:
                return self._controls.allowed(self._controls.keys[name], mask)
            if name == "backspace":
                typed = typed[:-1]
            elif self._numbers and re.fullmatch(r"-?[0-9]{0,10}", typed + event.unicode):
                typed += event.unicode
            if typed.lstrip("-") and (self._one_digit or name in ("return", "enter")):
                return self._controls.allowed(int(typed), mask)
