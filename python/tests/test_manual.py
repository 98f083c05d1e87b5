"""The code in the manual, the docstrings and examples/ runs as it is printed."""

import doctest
import re
import shlex
from pathlib import Path

import plagbench
from conftest import REPOSITORY, command_json


def blocks(page):
    return re.findall(r"^```python\n(.*?)^```", (REPOSITORY / page).read_text(), re.MULTILINE | re.DOTALL)


def test_the_python_page(capsys):
    *session, served = blocks("README.md") + blocks("docs/python.md")
    exec("\n".join(session), {})  # noqa: S102
    assert re.search(r"^\(a\) mine +0\.\d+.*\n\(b\) Sanchez-Perez +0\.\d+", capsys.readouterr().out, re.MULTILINE)

    Path("served.py").write_text(served)
    [line] = re.findall(r"^ +plagbench (tune .*served.py.*)", (REPOSITORY / "docs/python.md").read_text(), re.MULTILINE)
    assert len({row["plagdet"] for row in command_json(*shlex.split(line))["rows"]}) == 2


def test_the_docstrings():
    modules = [plagbench, plagbench._align, plagbench._corpus, plagbench._scoring]
    for failed, attempted in map(doctest.testmod, modules):
        assert attempted and not failed


def test_the_two_examples_rank_a_grid_alike():
    Path("examples").symlink_to(REPOSITORY / "examples")
    lines = re.findall(r"^ +plagbench (tune .*)", (REPOSITORY / "docs/detectors.md").read_text(), re.MULTILINE)
    by_files, by_stream = (
        [(row["n"], row["plagdet"]) for row in command_json(*shlex.split(line))["rows"]] for line in lines
    )
    assert by_files == by_stream and len({plagdet for _, plagdet in by_files}) == 3
