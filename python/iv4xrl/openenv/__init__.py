"""Serves a Java environment to OpenEnv's clients. Needs the `openenv` extra."""

import os

# Set before OpenEnv is imported, since it imports Gradio and the Hugging Face client.
os.environ.setdefault("GRADIO_ANALYTICS_ENABLED", "False")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

from iv4xrl.openenv.app import create_app

__all__ = ["create_app"]
