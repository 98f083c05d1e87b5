"""These tests run against the installed package: scripts/test/python.sh builds and installs it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[2]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Each test starts in an empty folder, with this environment's `plagbench` and `python3` first on the PATH."""
    (tmp_path / "start").mkdir()
    monkeypatch.chdir(tmp_path / "start")
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("PLAGBENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PLAGBENCH_MIRROR", "no address")


def command(*words, status=0):
    done = subprocess.run(["plagbench", *map(str, words)], capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stderr
    return done


def command_json(*words):
    return json.loads(command(*words, "--format", "json").stdout)
