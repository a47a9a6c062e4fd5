"""One exploration from start to end: search, shrink, confirm, and write it all down."""

import contextlib
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from gymnasium.vector import AutoresetMode
from tqdm import tqdm

from iv4xrl.api import launch, launch_vec
from iv4xrl.api.keywords import LaunchKeywords
from iv4xrl.api.recipes import split_options
from iv4xrl.coverage import analyse, execution_data, source_folders
from iv4xrl.exploring import output
from iv4xrl.exploring.faults import BUNDLED, Triage
from iv4xrl.exploring.judge import Judge
from iv4xrl.exploring.junit import Subject
from iv4xrl.exploring.results import Exploration, Finding
from iv4xrl.exploring.search import Policy, Search
from iv4xrl.jvm import jar
from iv4xrl.jvm.coverage import jvm_options as coverage_options
from iv4xrl.jvm.program import Classpath, PathLike, resolve
from iv4xrl.proxies.vector import VectorEnv
from iv4xrl.traces.values import FAILURES

_FEW, _MANY = 16, 256
"""Instances: few where each has static state of its own, which may be a whole application."""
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
    timeout: float = 60.0,
    **launching: Any,
) -> Exploration:
    """What `iv4xrl explore` does; its help describes the keywords. `coverage=[]` turns that off.

    Any other keyword is for `launch_vec`.
    """
    if not callable(policy) and policy not in ("guided", "random"):
        raise ValueError(f"policy is {policy!r}; use 'guided', 'random' or a function")
    if not (0 < seconds < math.inf and 0 < hang_seconds < math.inf and depth > 0):
        raise ValueError("seconds, hang_seconds and depth must be positive and finite")
    if launching.get("on_error") == "truncate":
        raise ValueError("truncating on errors would hide the faults that explore seeks")
    roots, folder = source_folders(sources), Path(out)
    with output.claimed(folder):
        program = resolve(environment, classpath)
        patterns = _everything(program.environment) if coverage is None else coverage
        patterns = [patterns] if isinstance(patterns, str) else patterns
        if policy == "guided" and not patterns:
            raise ValueError("guided play needs coverage; turn that on, or play at random")
        measuring = coverage_options(patterns)
        keywords: dict[str, Any] = {
            **launching,
            "classpath": program.classpath,
            "config": config,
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
        searching = {"jvm_options": [*keywords["jvm_options"], *measuring]}
        single = {
            name: each for name, each in keywords.items() if name in LaunchKeywords.__annotations__
        }
        with contextlib.closing(
            _open(program.environment, num_envs, **keywords | searching)
        ) as envs:
            (wrappers,) = envs.call("wrapperClasses", ids=[0])
            triage = Triage(patterns, wrappers)
            subject = Subject(wrappers[0], config or {}, envs.single_action_space, hang_seconds)
            chooser = policy if callable(policy) else None
            guided = policy == "guided"
            search = Search(envs, triage, guided=guided, policy=chooser, depth=depth, seed=seed)
            try:
                dumps = _run(search, envs if patterns else None, seconds, max_findings, progress)
            finally:
                # Whoever has asked for a stop may kill this process before the shrinking ends.
                result = _result(search, envs.name, policy, seed)
                if search.steps or search.findings:
                    output.write(result, subject, folder)

        @contextlib.contextmanager
        def judging() -> Iterator[Judge]:
            with launch(program.environment, **single) as env:
                yield Judge(env, triage, search.moves)

        try:
            with contextlib.suppress(KeyboardInterrupt):
                curve = analyse(envs.recipe, list(dumps), folder / "jacoco", roots) if dumps else []
                result.coverage.extend(zip(dumps.values(), curve, strict=True))
            if found := result.findings + result.wrapper_faults:
                _refine(found, judging, folder, shrink_seconds, progress)
        finally:
            output.write(result, subject, folder)
    return result


def _result(search: Search, name: str, policy: str | Policy, seed: int) -> Exploration:
    found = search.findings.values()
    return Exploration(
        name,
        policy if isinstance(policy, str) else "trained",
        seed,
        search.seconds,
        search.steps,
        search.episodes,
        [finding for finding in found if finding.fault.in_system],
        [finding for finding in found if not finding.fault.in_system],
        [],
    )


def _refine(
    found: Sequence[Finding],
    judging: Callable[[], contextlib.AbstractContextManager[Judge]],
    folder: Path,
    shrink_seconds: float,
    progress: bool,
) -> None:
    """Shrinks and confirms. Ctrl-C ends either early, and what it has reached stays."""
    hidden = None if progress else True
    with contextlib.suppress(KeyboardInterrupt), judging() as judge:
        for finding in tqdm(found, "shrinking", disable=hidden):
            judge.shrink(finding, shrink_seconds)
    with contextlib.suppress(KeyboardInterrupt):
        for number, finding in enumerate(tqdm(found, "confirming", disable=hidden), 1):
            trace = f"traces/finding-{number}.trace"
            # A new JVM, as the test will have: the fault may need what earlier episodes left.
            with judging() as judge:
                judge.confirm(finding, folder / trace)
                finding.trace = trace


def _open(environment: str, num_envs: int | None, **keywords: Any) -> VectorEnv:
    keywords["autoreset_mode"] = AutoresetMode.DISABLED
    envs = launch_vec(environment, _FEW if num_envs is None else num_envs, **keywords)
    if num_envs is not None or envs.copied_classes or len(envs.server_pids) > 1:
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
    hidden = None if progress else True
    bar = tqdm(desc="exploring", total=seconds, bar_format=layout, disable=hidden)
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
                        dumps.setdefault(execution_data(measured), now)
                bar.set_postfix_str(f"{search.steps:,} steps, {findings} found", refresh=False)
                bar.update(min(now, seconds) - bar.n)
    return dumps
