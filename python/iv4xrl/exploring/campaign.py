"""One exploration from start to end: search, shrink, confirm, and write it all down."""

import contextlib
import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from gymnasium.vector import AutoresetMode
from tqdm import tqdm

from iv4xrl.api import launch, launch_vec
from iv4xrl.api.recipes import split_options
from iv4xrl.coverage import analyse, source_folders
from iv4xrl.exploring import output
from iv4xrl.exploring.faults import BUNDLED, Triage
from iv4xrl.exploring.judge import Judge
from iv4xrl.exploring.junit import Subject
from iv4xrl.exploring.results import Exploration
from iv4xrl.exploring.search import Policy, Search
from iv4xrl.jvm import jar
from iv4xrl.jvm.coverage import jvm_options as coverage_options
from iv4xrl.jvm.program import Classpath, PathLike, resolve
from iv4xrl.proxies.vector import VectorEnv
from iv4xrl.traces.values import FAILURES

_FEW, _MANY = 16, 256
"""Instances: few where each has copies of classes, since the JIT must compile every copy."""
_LONGEST_PAUSE = 0.5
"""Between two looks at the coverage, and so the most of it that a crash can lose. In seconds."""


def explore(
    environment: PathLike,
    out: PathLike,
    *,
    seconds: float,
    policy: Literal["guided", "random"] | Policy = "guided",
    coverage: Sequence[str] | None = None,
    sources: PathLike | Iterable[PathLike] = (),
    num_envs: int | None = None,
    seed: int = 0,
    depth: int = 1000,
    hang_seconds: float = 5.0,
    shrink_seconds: float = 10.0,
    max_findings: int | None = None,
    progress: bool = False,
    classpath: Classpath = (),
    config: Mapping[str, Any] | None = None,
    jvm_options: str | Iterable[str] = (),
    share: Sequence[str] = (),
    max_episode_steps: int | None = None,
    timeout: float = 60.0,
) -> Exploration:
    """What `iv4xrl explore` does; its help describes the keywords. `coverage=[]` turns that off."""
    if not callable(policy) and policy not in ("guided", "random"):
        raise ValueError(f"policy is {policy!r}; use 'guided', 'random' or a function")
    if not (0 < seconds < math.inf and 0 < hang_seconds < math.inf and depth > 0):
        raise ValueError("seconds, hang_seconds and depth must be positive and finite")
    program = resolve(environment, classpath)
    patterns = _everything(program.environment) if coverage is None else coverage
    patterns = [patterns] if isinstance(patterns, str) else patterns
    if policy == "guided" and not patterns:
        raise ValueError("guided play needs coverage; turn that on, or play at random")
    measuring = coverage_options(patterns)
    roots, folder = source_folders(sources), Path(out)
    output.prepare(folder)
    keywords: dict[str, Any] = {
        "classpath": program.classpath,
        "config": config,
        "max_episode_steps": max_episode_steps,
        "timeout": timeout + hang_seconds,
        "jvm_options": [
            f"-Div4xrl.explore.hangMillis={math.ceil(hang_seconds * 1000)}",
            # Else the JIT drops the stack trace of an exception that is thrown often.
            "-XX:-OmitStackTraceInFastThrow",
            "-enableassertions",
            "-disableassertions:eu.iv4xr.rl...",
            *split_options(jvm_options),
        ],
    }
    searching = {"jvm_options": [*keywords["jvm_options"], *measuring], "share": share}
    envs = _open(program.environment, num_envs, **keywords | searching)
    with contextlib.closing(envs):
        (wrappers,) = envs.call("wrapperClasses", ids=[0])
        triage = Triage(patterns, wrappers)
        chooser = policy if callable(policy) else None
        guided = policy == "guided"
        search = Search(envs, triage, guided=guided, policy=chooser, depth=depth, seed=seed)
        dumps = _run(search, envs if patterns else None, seconds, max_findings, progress)
        spent = search.seconds
    found = sorted(search.findings.values(), key=lambda finding: not finding.fault.in_system)
    shown = progress and bool(found)
    if found:
        (folder / "traces").mkdir()
        with launch(program.environment, **keywords) as env:
            for finding in tqdm(found, "shrinking", disable=not shown):
                Judge(env, triage, search.moves).shrink(finding, shrink_seconds)
    for number, finding in enumerate(tqdm(found, "confirming", disable=not shown), 1):
        finding.trace = f"traces/finding-{number}.trace"
        # A new JVM, as the test will have: the fault may have needed what earlier episodes left.
        with launch(program.environment, **keywords) as env:
            Judge(env, triage, search.moves).confirm(finding, folder / finding.trace)
    curve = analyse(envs.recipe, list(dumps), folder / "jacoco", roots) if dumps else []
    result = Exploration(
        envs.name,
        policy if isinstance(policy, str) else "trained",
        seed,
        spent,
        search.steps,
        search.episodes,
        [finding for finding in found if finding.fault.in_system],
        [finding for finding in found if not finding.fault.in_system],
        list(zip(dumps.values(), curve, strict=True)),
    )
    subject = Subject(wrappers[0], config or {}, envs.single_action_space, hang_seconds)
    output.write(result, subject, folder)
    return result


def _open(environment: str, num_envs: int | None, **keywords: Any) -> VectorEnv:
    keywords["autoreset_mode"] = AutoresetMode.DISABLED
    envs = launch_vec(environment, _FEW if num_envs is None else num_envs, **keywords)
    if num_envs is not None or envs.copied_classes:
        return envs
    envs.close()
    return launch_vec(environment, _MANY, **keywords)


def _everything(environment: str) -> list[str]:
    """The whole class path. For a bundled environment, that is its package."""
    name = {each.name: each.java_class for each in jar.bundled()}.get(environment, environment)
    return ["*", name.rpartition(".")[0] + ".*"] if name.startswith(BUNDLED) else ["*"]


def _run(
    search: Search, measured: VectorEnv | None, seconds: float, most: int | None, progress: bool
) -> dict[bytes, float]:
    """Searches until time is up or Ctrl-C. Returns each state of the coverage, with its time."""
    dumps: dict[bytes, float] = {}
    layout = "{l_bar}{bar}| {n:.0f}/{total:.0f} s{postfix}"
    bar = tqdm(desc="exploring", total=seconds, bar_format=layout, disable=not progress)
    look_at, over = 0.0, False
    with bar, contextlib.suppress(KeyboardInterrupt):
        while not over:
            search.advance()
            now = search.seconds
            findings = sum(fault.in_system for fault in search.findings)
            over = now >= seconds or (most is not None and findings >= most)
            if now >= look_at or over:
                look_at = now + min(now / 8, _LONGEST_PAUSE)
                if measured is not None and search.alive:
                    with contextlib.suppress(*FAILURES):
                        dumps.setdefault(measured.call("coverageData", ids=[0])[0].tobytes(), now)
                bar.set_postfix_str(f"{search.steps:,} steps, {findings} found", refresh=False)
                bar.update(min(now, seconds) - bar.n)
    return dumps
