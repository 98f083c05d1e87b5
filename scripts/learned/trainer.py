"""Trains the forests of `learned` one question after another, with the Rust driver in aligner/examples/learn."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from trees import Question, Rows, fit

ROOT = Path(__file__).resolve().parents[2]
FOLDS = 3
# In the order of the aligner's `Question`.
QUESTIONS = [
    Question("reuse", trees=160, learning_rate=0.1),
    Question("link", trees=128, learning_rate=0.12),
    Question("extent", trees=128, learning_rate=0.12, choice=True),
    Question("susp-border", trees=112, learning_rate=0.15, choice=True),
    Question("src-border", trees=160, learning_rate=0.12, choice=True),
    Question("verdict", trees=160, learning_rate=0.07),
]


def build_driver() -> Path:
    command = "cargo build --release -p plagbench-aligner --example learn --message-format json-render-diagnostics"
    messages = subprocess.run(command.split(), cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    return Path(next(path for message in messages if (path := json.loads(message).get("executable"))))


@dataclass(frozen=True)
class Trainer:
    """`without` names what an ablation leaves out: families of features, or `variants`."""

    driver: Path
    corpora: list[str]
    work: Path
    without: tuple[str, ...] = ()

    def call(self, command: str, value: object, models: list[bytes]) -> str:
        for fold in range(FOLDS):
            (self.work / f"fold-{fold}.bin").write_bytes(models[fold])
        arguments = [self.driver, command, value, self.work, FOLDS, *self.corpora]
        return subprocess.run(list(map(str, arguments)), stdout=subprocess.PIPE, text=True, check=True).stdout

    def rows(self, number: int, models: list[bytes]) -> Rows:
        """A question's rows. The earlier questions are answered by models that have not seen the pair."""
        names = self.call("original-rows" if "variants" in self.without else "rows", number, models).split()
        rows = Rows.parse(np.fromfile(self.work / "rows.f32", dtype="<f4"), len(names))
        rows.features[:, [name.split(".")[0] in self.without for name in names]] = 0
        return rows

    def train(self, *, whole: bool) -> list[bytes]:
        """For each fold a model that has not seen it and then, if `whole`, one that has seen them all."""
        held_out = [*range(FOLDS), *([None] if whole else [])]
        models = [b""] * len(held_out)
        for number, question in enumerate(QUESTIONS):
            rows = self.rows(number, models)
            print(f"{question.name}: {len(rows.labels)} rows", file=sys.stderr)
            models = [model + forest for model, forest in zip(models, fit(question, rows, held_out), strict=True)]
        return models

    def score(self, models: list[bytes], threshold: str = "default") -> dict[str, Any]:
        """By corpus, the JSON of `plagbench eval`."""
        return dict(json.loads(self.call("score", threshold, models)))
