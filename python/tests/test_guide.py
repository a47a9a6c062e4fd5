"""The guide's commands, run on the guide's own Java files."""

import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from iv4xrl.cli import main

GUIDE = (Path(__file__).parents[2] / "docs" / "guide.md").read_text("utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL)


def run(line):
    return CliRunner().invoke(main, shlex.split(line)[1:], catch_exceptions=False)


@pytest.mark.slow
def test_the_guide_leads_to_an_agent_that_beats_its_rule(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for source in blocks("java"):
        Path(re.search(r"public class (\w+)", source)[1] + ".java").write_text(source)
    for line in "".join(blocks("sh")).splitlines():
        result = run(line)
        assert result.exit_code == 0, result.output
    exec(*blocks("python"), {})
    rule = float(capsys.readouterr().out)
    assert float(re.search(r"return (\S+)", result.output)[1]) > 1.2 * rule

    wrapper = Path("BakeryEnv.java")
    wrapper.write_text(wrapper.read_text().replace("max = 40", "max = 10"))
    assert "key 'stock'" in run("iv4xrl check BakeryEnv.java").output
