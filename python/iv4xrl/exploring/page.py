"""The report: one HTML page with no script, in which all text from the system is escaped."""

import base64
from html import escape
from itertools import zip_longest
from urllib.parse import quote

from iv4xrl.exploring.results import Exploration, Finding

_WIDTH, _HEIGHT, _LEFT, _TOP, _RIGHT, _BOTTOM = 860, 260, 50, 24, 24, 32
_MOST_STEPS_SHOWN = 100
_STYLE = """
:root { color-scheme: light dark; --line: #8884; --good: #1a7f5a; --bad: #d1493f; --dim: #777 }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 900px; margin: 2em auto; padding: 0 1em }
h1, h3, li { overflow-wrap: anywhere } h1, h3 { margin: 0 } p { margin: .4em 0 }
.dim { color: var(--dim) }
article { border: 1px solid var(--line); border-radius: 8px; padding: 1em; margin: 1em 0 }
.tag { background: var(--bad); color: #fff; border-radius: 4px; padding: 0 .4em; font-size: 13px }
.flaky { background: #a86b00 }
.sides { display: flex; flex-wrap: wrap; gap: 1em; align-items: flex-start }
.sides > * { flex: 1 1 280px; min-width: 0; margin: .6em 0 }
ol, pre { font: 13px/1.5 ui-monospace, monospace }
pre { overflow: auto; max-height: 24em; background: #8881; padding: .7em; margin: 0 }
img { max-width: 100%; max-height: 280px; image-rendering: pixelated }
svg { width: 100% } svg text { fill: currentColor; font-size: 12px }
"""


def page(result: Exploration) -> str:
    count = len(result.findings)
    numbered = list(enumerate(result.findings + result.wrapper_faults, 1))
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        '<meta http-equiv="Content-Security-Policy" '
        "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">",
        f"<title>{escape(result.environment)}: iv4xrl explore</title><style>{_STYLE}</style>",
        f"<h1>{escape(result.environment)}: {count or 'no'} finding{'s' * (count != 1)}</h1>",
        f'<p class="dim">{escape(result.policy)} play for {result.seconds:.1f} s with seed '
        f"{result.seed}: {result.steps:,} steps in {result.episodes:,} episodes</p>",
        _coverage(result),
        "<h2>Findings</h2>" if count else "",
        *(_card(*each) for each in numbered[:count]),
    ]
    if result.wrapper_faults:
        parts.append("<h2>Faults of the wrapper</h2><p>These arose outside the system's code.</p>")
        parts += [_card(*each) for each in numbered[count:]]
    return "\n".join(parts) + "\n</html>\n"


def _coverage(result: Exploration) -> str:
    if not result.coverage:
        return ""
    last = result.coverage[-1][1]
    bottom, right = _HEIGHT - _BOTTOM, _WIDTH - _RIGHT
    # Most is found in the first moments, so time runs on a square-root scale.
    end = max(result.seconds, result.coverage[-1][0])

    def x(seconds: float) -> str:
        return f"{_LEFT + (right - _LEFT) * (seconds / end) ** 0.5:.1f}"

    def y(branches: int) -> str:
        return f"{bottom - (bottom - _TOP) * branches / max(last.total, 1):.1f}"

    curve = "".join(f"H{x(at)}V{y(branches.covered)}" for at, branches in result.coverage)
    marks = [
        f'<path d="M{_LEFT} {y(count)}H{right}" stroke="var(--line)"/>'
        f'<text x="{_LEFT - 8}" y="{y(count)}" dy="4" text-anchor="end">{count}</text>'
        for count in sorted({0, last.total // 2, last.total})
    ]
    marks += [
        f'<text x="{x(at)}" y="{bottom + 20}" text-anchor="middle">{at:g} s</text>'
        for at in (float(f"{end * share:.2g}") for share in (0, 0.01, 0.1, 0.25, 0.5, 1))
    ]
    marks += [
        f'<path d="M{x(each.seconds)} {bottom}V{_TOP}" stroke="var(--bad)" stroke-dasharray="3"/>'
        f'<text x="{x(each.seconds)}" y="{_TOP - 6}" text-anchor="middle">{number}</text>'
        for number, each in enumerate(result.findings, 1)
    ]
    return (
        f"<h2>Coverage over time</h2><p>{last.covered} of {last.total} branches. Dashed lines mark "
        'when each finding was first met. <a href="jacoco/index.html">JaCoCo\'s report</a></p>'
        f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="Branches covered over time">'
        f'{"".join(marks)}<path d="M{_LEFT} {bottom}{curve}H{right}" fill="none" '
        'stroke="var(--good)" stroke-width="2.5"/></svg>'
    )


def _card(number: int, finding: Finding) -> str:
    actions = finding.episode.actions
    shown = list(zip_longest(actions, finding.descriptions))[-_MOST_STEPS_SHOWN:]
    steps = "".join(f"<li>{escape((words or str(action))[:300])}</li>" for action, words in shown)
    flaky = ' <span class="tag flaky">flaky</span>' if finding.flaky else ""
    trace = f' · <a href="{quote(finding.trace)}">trace</a>' if finding.trace else ""
    return (
        f"<article><h3>{number}. {escape(finding.fault.title)}</h3>"
        f'<p><span class="tag">{finding.fault.kind}</span>{flaky} <span class="dim">first met '
        f"after {finding.seconds:.2f} s, {finding.sightings:,} times in all; failed "
        f"{finding.reproduced} of {finding.replays} replays with seed {finding.episode.seed}"
        "</span></p>"
        f'<p><a href="{quote(finding.test)}">JUnit test</a>{trace}</p><div class="sides">'
        f'<ol start="{len(actions) - len(shown) + 1}">{steps or "The reset fails."}</ol>'
        f"<div>{_frame(finding.frame)}</div></div><details><summary>Details</summary>"
        f"<pre>{escape(finding.fault.details)}</pre></details></article>"
    )


def _frame(frame: bytes | str | None) -> str:
    if isinstance(frame, bytes):
        data = base64.b64encode(frame).decode()
        return f'<img alt="The last frame" src="data:image/png;base64,{data}">'
    return "" if frame is None else f"<pre>{escape(frame)}</pre>"
