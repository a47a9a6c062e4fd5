"""The JVM options that switch coverage on."""

import re
from collections.abc import Iterable

from iv4xrl.jvm.jar import JAR

AGENT = JAR.with_name("iv4xrl-coverage.jar")
PATTERNS_OPTION = "-Div4xrl.coverage="


def jvm_options(coverage: str | Iterable[str], reward: bool = False) -> list[str]:
    """For the `coverage` and `coverage_reward` keywords of `launch`. No patterns, no options."""
    if not isinstance(coverage, Iterable):
        raise ValueError(f"coverage is {coverage!r}; give class patterns, such as ['com.acme.*']")
    patterns = [coverage] if isinstance(coverage, str) else list(coverage)
    for pattern in patterns:
        if not isinstance(pattern, str) or not re.fullmatch(r"[\w$.*?]+", pattern):
            raise ValueError(
                f"the coverage pattern {pattern!r} is not a class name with wildcards, "
                "such as 'com.acme.*'"
            )
    if not patterns:
        if reward:
            raise ValueError("coverage_reward needs coverage, such as coverage=['com.acme.*']")
        return []
    return [
        f"-javaagent:{AGENT}",
        PATTERNS_OPTION + ":".join(patterns),
        f"-Div4xrl.coverage.reward={bool(reward)}",
    ]
