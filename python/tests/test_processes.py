import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import plagbench
from conftest import command

KEYS = ["this_offset", "this_length", "source_offset", "source_length"]
SERVED = """
from __future__ import annotations
import os, plagbench

def detect(susp, src, length: int | None = None, share=0.5, skip=True, label="", seed=None):
    print("a stray line")
    os.system("echo a stray line of a child")
    return [] if skip else [(seed, length, len(label), length, share)]

plagbench.serve(detect)
"""


def test_serve_converts_parameters_and_keeps_prints_and_exceptions_out_of_the_answers():
    settings = [{"length": "x"}, {"length": "3", "share": "0.25", "skip": "false", "label": "12"}, {"size": "3"}]
    requests = [{"id": "é", "susp": "", "src": "", "parameters": parameters, "seed": 7} for parameters in settings]
    lines = "".join(json.dumps(request) + "\n" for request in requests)
    done = subprocess.run([sys.executable, "-c", SERVED], input=lines, capture_output=True, text=True, check=True)
    wrong_type, answer, unknown = map(json.loads, done.stdout.splitlines())
    passage = {"this_offset": 7, "this_length": 3, "source_offset": 2, "source_length": 3, "confidence": 0.25}
    assert answer == {"id": "é", "detections": [passage]}
    assert "`length` must be of type int" in wrong_type["error"] and "'size'" in unknown["error"]
    assert done.stderr.count("stray line") == 2


def test_the_command_keeps_its_exit_statuses_and_ignores_modules_in_the_current_folder():
    Path("json.py").write_text("raise SystemExit(9)")
    assert "plagdet" in command("run", "sample", "--method", "pan-baseline").stdout
    command("eval", "sample", "nowhere", status=1)
    command("run", "sample", "--method", "best", status=2)
    assert plagbench.__version__ in command("--version").stdout


def test_ctrl_c_stops_a_method_that_has_released_the_gil():
    # The timer's thread can send the signal only while the GIL is free, and the method would take hours.
    script = """
import os, signal, threading, plagbench
pair = plagbench.Corpus("sample")[0]
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
plagbench.align(pair.susp * 200, pair.src * 200, "topic", parameters={"sweeps": 100_000})
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120, check=False)
    assert done.stderr.rstrip().endswith("KeyboardInterrupt")


def test_ctrl_c_stops_a_run_and_its_detector():
    Path("hang.sh").write_text(
        f"echo $$ > {Path('pid.new').resolve()}; mv {Path.cwd()}/pid.new {Path.cwd()}/pid; exec sleep 600"
    )
    script = """
import signal, plagbench
signal.signal(signal.SIGINT, signal.default_int_handler)
plagbench.run("sample", stream="sh hang.sh", workers=1)
"""
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE, text=True) as python:
        try:
            until(Path("pid").exists)
        finally:
            python.send_signal(signal.SIGINT)
        assert python.communicate(timeout=120)[1].rstrip().endswith("KeyboardInterrupt")
    until(lambda: is_gone(Path("pid").read_text().strip()))


def is_gone(pid):
    """A zombie counts as gone: in a container nothing may be there to reap it."""
    try:
        return "State:\tZ" in Path("/proc", pid, "status").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return True


FORKED = """
import multiprocessing, pickle, os, plagbench

corpus = plagbench.Corpus("corpus.jsonl", limit=8)

def work(corpus):
    systems = {"learned": plagbench.align, "topic": lambda susp, src: plagbench.align(susp, src, "topic")}
    return plagbench.compare(corpus, systems)["all"], list(corpus)

expected = work(corpus)
os.chdir("/")
with multiprocessing.get_context("fork").Pool(2) as pool:
    assert pool.map_async(work, [corpus, corpus]).get(timeout=100) == [expected, expected]
assert pickle.loads(pickle.dumps(corpus[0])).id.lengths == corpus[0].id.lengths
"""


def test_a_corpus_and_a_comparison_survive_fork_and_pickle():
    with Path("corpus.jsonl").open("w") as lines:
        for pair in plagbench.Corpus("sample"):
            cases = [{key: getattr(case, key) for key in KEYS} for case in pair.cases]
            print(json.dumps({"id": pair.id, "susp": pair.susp, "src": pair.src, "cases": cases}), file=lines)
    subprocess.run([sys.executable, "-c", FORKED], timeout=120, check=True)


def until(holds):
    deadline = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)
