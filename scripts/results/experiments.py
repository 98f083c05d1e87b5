"""Runs the experiment files of results/ with `plagbench bench`, and turns its JSON into rows."""

import json
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomllib
from tables import Row
from timing import ROOT

FIGURES = ["precision", "recall", "granularity", "plagdet"]
# A corpus of an experiment has this after its name where only its pairs with a case are taken.
WITH_CASES = "-with-cases"


@dataclass(frozen=True)
class Experiment:
    """`results/NAME.toml`, whose rows go into `results/TABLE.csv`."""

    name: str
    table: str
    measures: tuple[str, ...] = ("macro",)
    by_category: bool = True

    def text(self) -> str:
        return (ROOT / f"results/{self.name}.toml").read_text(encoding="utf-8")

    def paths(self) -> dict[str, str]:
        """Each corpus's path, as the file has it."""
        return {name: corpus["path"] for name, corpus in tomllib.loads(self.text())["corpora"].items()}

    def methods(self) -> dict[str, str]:
        """Each system's method."""
        return {name: system["method"] for name, system in tomllib.loads(self.text())["systems"].items()}

    def run(self, binary: Path, runs: Path, corpus: str, path: str, systems: list[str]) -> Iterator[Row]:
        """Runs or resumes some systems on one corpus, which is found at `path`. All experiments share their runs."""
        file = runs / f"{self.name}.toml"
        runs.mkdir(parents=True, exist_ok=True)
        given, found = (f"path = {json.dumps(text, ensure_ascii=False)}" for text in (self.paths()[corpus], path))
        file.write_text(self.text().replace(given, found), encoding="utf-8")
        flags = [f"--out={runs / 'out'}", f"--corpus={corpus}", *(f"--system={name}" for name in systems)]
        for measure in self.measures:
            words = [str(binary), "bench", str(file), *flags, f"--measure={measure}", "--format=json"]
            done = subprocess.run(words, stdout=subprocess.PIPE, check=False)
            if done.returncode:
                sys.exit(f"{self.name}.toml failed on {corpus}; the same command goes on from there")
            for row in rows(json.loads(done.stdout)["corpora"][corpus]):
                if self.by_category or row["category"] == "all":
                    yield {"corpus": corpus, "measure": measure} | row


CORPORA = Experiment("corpora", "corpora", by_category=False)
TEST = Experiment("pan13-test", "pan13-test", measures=("macro", "normalized"))
PAPER = [Experiment("paper-tables", "paper-tables"), Experiment("cheema-alvi", "paper-tables")]
EXPERIMENTS = [CORPORA, TEST, *PAPER]


def rows(comparison: Any) -> Iterator[Row]:
    """Each system's figures in each category of `compare`'s JSON."""
    names = [system["name"] for system in comparison["systems"]]
    for category, group in [*comparison["categories"].items(), ("all", comparison["all"])]:
        for system, score in zip(comparison["systems"], group["scores"], strict=True):
            evaluation = system["evaluation"]
            counts = evaluation["all"] if category == "all" else evaluation["categories"][category]
            row = {"category": category, "system": system["name"]} | {figure: score[figure] for figure in FIGURES}
            row |= {f"plagdet_{end}": value for end, value in score["intervals"]["plagdet"].items()}
            row |= {count: counts[count] for count in ("pairs", "clean_pairs", "false_alarms")}
            others = " ".join(name for name in names if name != system["name"])
            yield row | {
                "beats": " ".join(score["beats"]),
                "tested_against": others,
                "signature": evaluation["signature"],
            }
