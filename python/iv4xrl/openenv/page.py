"""What OpenEnv's web page shows of a Java environment."""

import base64
import html
import io
from typing import Any

import gradio
import numpy as np
from fastapi import FastAPI
from gymnasium import spaces
from openenv.core.env_server.gradio_ui import build_gradio_app
from openenv.core.env_server.web_interface import create_web_interface_app
from PIL import Image

_MOST_BUTTONS = 32
_QUICK_START = """```python
from openenv.core import GenericEnvClient

# URL is this page's address, without /web/.
with GenericEnvClient(base_url=URL).sync() as env:
    result = env.reset(seed=0)
    result = env.step({"action": ...})
```"""


def app_with_page(env: Any, actions: Any, observations: Any, **keywords: Any) -> FastAPI:
    """OpenEnv's own app and page, less the fonts that its theme would fetch from Google."""
    pages: list[gradio.Blocks] = []

    def build(manager: Any, fields: Any, *_: Any) -> gradio.Blocks:
        metadata = manager.metadata = manager.env.get_metadata()
        pages.append(
            build_gradio_app(manager, fields, metadata, False, quick_start_md=_QUICK_START)
        )
        return pages[0]

    app: FastAPI = create_web_interface_app(
        env, actions, observations, gradio_builder=build, show_default_tab=False, **keywords
    )
    pages[0].stylesheets = []
    pages[0].config = pages[0].get_config_file()
    return app


def frame_html(frame: np.ndarray | str) -> str:
    if isinstance(frame, str):
        return f"<pre>{html.escape(frame)}</pre>"
    png = io.BytesIO()
    Image.fromarray(frame).save(png, "PNG")
    source = "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()
    style = "width: 280px; image-rendering: pixelated"
    return f'<img alt="The environment" style="{style}" src="{source}">'


def buttons(space: spaces.Space[Any], outcome: dict[str, Any]) -> list[tuple[str, dict[str, Any]]]:
    """One for each action of a small discrete space that the mask allows."""
    if not isinstance(space, spaces.Discrete) or int(space.n) > _MOST_BUTTONS:
        return []
    mask = outcome.get("info", {}).get("action_mask", [1] * int(space.n))
    allowed = [action for action, flag in enumerate(mask, int(space.start)) if flag]
    return [(str(action), {"action": action}) for action in allowed]
