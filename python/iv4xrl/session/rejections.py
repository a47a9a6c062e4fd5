"""Turns the server's error replies into the exceptions that users catch."""

from typing import Any

from gymnasium.error import InvalidAction, ResetNeeded

from iv4xrl.errors import BridgeError, JavaError
from iv4xrl.session.recipe import Recipe


def to_exception(reply: Any, recipe: Recipe) -> Exception:
    try:
        kind, message = reply["kind"], str(reply["message"])
        rows = reply.get("instances", ()) if recipe.count else ()
        instances = tuple(recipe.first + int(row) for row in rows)
    except (TypeError, LookupError, ValueError, OverflowError):
        return BridgeError(f"the server sent a malformed error: {reply!r:.200}")
    where = f"instance {instances[0]}" if instances else ""
    if len(instances) > 1:
        where += f" (and {len(instances) - 1} more)"
    if kind != "java":
        kinds = {"invalid_action": InvalidAction, "reset_needed": ResetNeeded}
        return kinds.get(str(kind), BridgeError)(f"{where}: {message}" if where else message)
    trace = str(reply.get("trace"))
    error = JavaError(f"{where or 'the environment'} threw {trace.rstrip()}")
    if "java.lang.UnsatisfiedLinkError" in trace and "another classloader" in trace:
        error.args = (f"{error}\nA native library loads once in a JVM: use isolation='process'",)
    error.java_class, error.java_message = str(reply.get("class")), message
    error.java_trace, error.instances = trace, instances
    return error
