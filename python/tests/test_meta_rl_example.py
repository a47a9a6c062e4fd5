import re
import subprocess
import sys
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "examples" / "meta_rl.py"


def test_the_agent_does_better_as_a_task_is_repeated():
    output = subprocess.check_output([sys.executable, EXAMPLE], text=True)
    first, *_, last = map(float, re.findall(r"([\d.]+) goals", output))
    assert last > 1.3 * first > 0
