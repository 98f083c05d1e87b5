#!/usr/bin/env python3
"""Strikes real runs with a fault at a random moment, and checks that each ends with the undisturbed run's bytes.

Usage, as root: faults.py PLAGBENCH [--faults 100] [--seed 1]

The coordinator and one worker live in this network namespace, and another worker in a second one, over TLS.
"""

import argparse
import contextlib
import os
import random
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from fault_workloads import Workload, write_workloads

LEASE = 1.0
PATIENCE = 120
NEAR, FAR = "192.0.2.1", "192.0.2.2"


class TooLate(Exception):
    """The run ended before the fault could touch it, so the trial shows nothing."""


def check(holds: bool, complaint: str) -> None:
    if not holds:
        raise RuntimeError(complaint)


def call(*words: str | Path) -> None:
    subprocess.run(words, check=True, stdout=subprocess.DEVNULL)


def results(run: Path) -> dict[str, bytes]:
    files = [*(run / "detections").iterdir(), run / "scores.csv", run / "run.json"]
    return {file.name: file.read_bytes() for file in files}


class Trial:
    def __init__(self, binary: Path, work: Path, workload: Workload, far: list[str], rng: random.Random) -> None:
        self.binary, self.work, self.workload, self.rng = binary, work, workload, rng
        self.out, self.log = work / "disk/run", work / "log"
        shutil.rmtree(self.out, ignore_errors=True)
        self.log.write_text("")
        (work / "join").unlink(missing_ok=True)
        self.processes: list[subprocess.Popen[bytes]] = []
        self.worker_words = [str(binary), "worker", "--join-file", "join", "--threads", "1"]
        self.workers = [self.start(self.worker_words), self.start([*far, *self.worker_words])]
        self.coordinator = self.start_coordinator()

    def start(self, words: list[str]) -> subprocess.Popen[bytes]:
        with self.log.open("a") as log:
            self.processes.append(subprocess.Popen(words, cwd=self.work, stdout=subprocess.DEVNULL, stderr=log))
        return self.processes[-1]

    def start_coordinator(self) -> subprocess.Popen[bytes]:
        flags = ["--out", str(self.out), "--listen", f"{NEAR}:0", "--join-file", "join", "--lease", str(LEASE)]
        return self.start([str(self.binary), "coordinator", *self.workload.arguments, *flags])

    def recorded(self) -> int:
        return len(list(self.out.glob("detections/*")))

    def run(self, fault: Callable[["Trial"], None]) -> dict[str, bytes]:
        try:
            deadline = time.monotonic() + PATIENCE
            while self.log.read_text().count("joined;") < len(self.workers):
                if self.coordinator.poll() == 0:
                    raise TooLate
                check(time.monotonic() < deadline, "the run did not start")
                time.sleep(0.01)
            time.sleep(self.rng.uniform(0, self.workload.seconds))
            if "the run is over" in self.log.read_text() or (self.out / "scores.csv").exists():
                raise TooLate
            fault(self)
            check(self.coordinator.wait(PATIENCE) == 0, "the coordinator failed")
            for worker in self.workers:
                check(worker.wait(PATIENCE) == 0, "a worker failed")
            return results(self.out)
        finally:
            for process in self.processes:
                process.kill()
                process.wait()

    def outage(self) -> None:
        """Ends before the lease does, or after."""
        time.sleep(self.rng.uniform(0.2, 3) * LEASE)

    def resume(self) -> None:
        if self.coordinator.wait(PATIENCE) == 0:
            raise TooLate
        # A detection file is written only once its result is durable.
        durable = self.recorded()
        self.coordinator = self.start_coordinator()
        deadline = time.monotonic() + PATIENCE
        while self.coordinator.poll() is None and time.monotonic() < deadline:
            # A fault at the very end leaves no worker to recheck the detector, so one is started as a scheduler would.
            if all(worker.poll() == 0 for worker in self.workers):
                self.workers.append(self.start(self.worker_words))
            time.sleep(0.02)
        kept = re.search(r"resuming: (\d+) of \d+ pairs", self.log.read_text())
        check((int(kept[1]) if kept else 0) >= durable, "a recorded pair was computed again")


def kill_a_worker(trial: Trial) -> None:
    trial.workers.pop(trial.rng.randrange(2)).kill()


def stop_a_worker(trial: Trial) -> None:
    worker = trial.rng.choice(trial.workers)
    worker.send_signal(signal.SIGSTOP)
    trial.outage()
    worker.send_signal(signal.SIGCONT)


def kill_the_coordinator(trial: Trial) -> None:
    trial.coordinator.kill()
    trial.resume()


def cut_the_link(trial: Trial) -> None:
    call("ip", "link", "set", "near", "down")
    trial.outage()
    call("ip", "link", "set", "near", "up")


def fill_the_disk(trial: Trial) -> None:
    ballast = trial.out.with_name("ballast")
    with contextlib.suppress(OSError), ballast.open("wb", buffering=0) as file:
        while True:
            file.write(bytes(1 << 20))
    status = trial.coordinator.wait(PATIENCE)
    ballast.unlink()
    check(status == 0 or (status == 1 and "No space left" in trial.log.read_text()), "no clear error")
    trial.resume()


FAULTS = [kill_a_worker, stop_a_worker, kill_the_coordinator, cut_the_link, fill_the_disk]


def connect_far_host(stack: contextlib.ExitStack) -> list[str]:
    """Makes the second namespace, and gives the words that run a command in it."""
    words = ["unshare", "--net", "sh", "-c", "echo; read -r _"]
    holder = stack.enter_context(subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
    check(holder.stdout is not None and holder.stdout.readline() == b"\n", "no second namespace")
    far = ["nsenter", f"--net=/proc/{holder.pid}/ns/net"]
    call("ip", "link", "add", "near", "type", "veth", "peer", "name", "far", "netns", str(holder.pid))
    for prefix, link, address in ([], "near", NEAR), (far, "far", FAR):
        call(*prefix, "ip", "addr", "add", f"{address}/24", "dev", link)
        call(*prefix, "ip", "link", "set", link, "up")
        call(*prefix, "ip", "link", "set", "lo", "up")
    return far


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=lambda text: Path(text).resolve())
    parser.add_argument("--faults", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    if "ISOLATED" not in os.environ:
        # Namespaces of its own keep the test's links and mounts from the rest of the machine.
        words = ["unshare", "--net", "--pid", "--mount-proc", "--kill-child", sys.executable, *sys.argv]
        os.execvpe(words[0], words, os.environ | {"ISOLATED": "1"})
    rng = random.Random(args.seed)
    passed: Counter[str] = Counter()
    with contextlib.ExitStack() as stack:
        work = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        far = connect_far_host(stack)
        (work / "disk").mkdir()
        call("mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", work / "disk")
        stack.callback(call, "umount", work / "disk")
        workloads = write_workloads(work)
        for workload in workloads:
            words = [args.binary, "run", *workload.arguments, "--out", f"calm-{workload.name}"]
            subprocess.run(words, check=True, cwd=work, stdout=subprocess.DEVNULL)
        for _ in range(args.faults * 5):
            # The two lengths have no common divisor, so every fault meets every workload.
            fault, workload = FAULTS[passed.total() % len(FAULTS)], workloads[passed.total() % len(workloads)]
            trial = Trial(args.binary, work, workload, far, rng)
            try:
                check(trial.run(fault) == results(work / f"calm-{workload.name}"), "the bytes differ")
            except TooLate:
                workload.seconds *= 0.7
                continue
            except (RuntimeError, subprocess.TimeoutExpired) as error:
                sys.exit(f"{fault.__name__} in {workload.name}: {error}\n{trial.log.read_text()}")
            workload.seconds *= 1.05
            passed[f"{fault.__name__} in {workload.name}"] += 1
            if passed.total() == args.faults:
                print(f"{args.faults} faults, each ending in the undisturbed run's bytes: {dict(passed)}")
                return
    sys.exit("the runs end too soon for faults to strike them")


if __name__ == "__main__":
    main()
