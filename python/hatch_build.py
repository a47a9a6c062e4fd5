"""Builds the jars into the package, for a wheel from a checkout, an sdist or a git URL."""

import shutil
import subprocess
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class JarHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if self.target_name != "wheel":
            return
        maven = shutil.which("mvn")
        if maven is None:
            raise RuntimeError(
                "building iv4xrl from source needs Maven (mvn) and a JDK, 17 or newer, on PATH"
            )
        modules = "java/server,java/coverage"
        goals = ["-Dmaven.test.skip", "--projects", modules, "--also-make", "package"]
        subprocess.run([maven, "--batch-mode", "--quiet", *goals], cwd=self.root, check=True)
