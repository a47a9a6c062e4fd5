"""Every snippet of the manual compiles or runs, and every link in it leads somewhere."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from iv4xrl.jvm import java
from iv4xrl.jvm.jar import JAR

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("protocol/*.md"))]
TYPE = re.compile(r"^(?:\w+ )*(?:class|record|interface|enum) (\w+)", re.M)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


@pytest.fixture(scope="module")
def libraries(tmp_path_factory):
    """The jar, and JUnit."""
    folder = tmp_path_factory.mktemp("libraries")
    goal = ["--non-recursive", "dependency:copy-dependencies", f"-DoutputDirectory={folder}"]
    subprocess.run(["mvn", "--batch-mode", "--quiet", *goal], cwd=ROOT, check=True)
    return [JAR, *folder.glob("*.jar")]


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "(?:java|python)")], ids=lambda p: p.name
)
def test_the_snippets_of_a_page_work(page, libraries, tmp_path):
    shutil.copytree(
        ROOT / "examples", tmp_path / "examples", ignore=shutil.ignore_patterns("target")
    )
    for source in blocks(page, "java"):
        (tmp_path / f"{TYPE.search(source)[1]}.java").write_text(source)
    if sources := list(tmp_path.glob("*.java")):
        options = [
            "-encoding",
            "UTF-8",
            "-cp",
            ":".join(map(str, libraries)),
            "-d",
            tmp_path / "out",
        ]
        subprocess.run([java.find("javac"), *options, *sources], check=True)
    (tmp_path / "page.py").write_text("\n".join(blocks(page, "python")))
    subprocess.run([sys.executable, "page.py"], cwd=tmp_path, check=True, timeout=900)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_of_a_page_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```|`[^`\n]*`", "", page.read_text(), flags=re.M | re.S)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
