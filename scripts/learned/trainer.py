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
    Question("reuse", trees=96, learning_rate=0.12),
    Question("link", trees=96, learning_rate=0.12),
    Question("extent", trees=96, learning_rate=0.15, choice=True),
    Question("susp-border", trees=96, learning_rate=0.15, choice=True),
    Question("src-border", trees=96, learning_rate=0.15, choice=True),
    Question("verdict", trees=160, learning_rate=0.07),
]


def build_driver() -> Path:
    command = "cargo build --release --locked -p plagbench-aligner --example learn --message-format json-render-diagnostics"
    messages = subprocess.run(command.split(), cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    return Path(next(path for message in messages if (path := json.loads(message).get("executable"))))


@dataclass(frozen=True)
class Trainer:
    driver: Path
    corpora: list[str]
    work: Path

    def call(self, command: str, value: object, models: list[bytes]) -> str:
        for fold in range(FOLDS):
            (self.work / f"fold-{fold}.bin").write_bytes(models[fold])
        arguments = [self.driver, command, value, self.work, FOLDS, *self.corpora]
        return subprocess.run(list(map(str, arguments)), stdout=subprocess.PIPE, text=True, check=True).stdout

    def rows(self, number: int, models: list[bytes]) -> Rows:
        """A question's rows. The earlier questions are answered by models that have not seen the pair."""
        names = self.call("rows", number, models).split()
        return Rows.parse(np.fromfile(self.work / "rows.f32", dtype="<f4"), names)

    def train(self, held_out: list[int | None]) -> list[bytes]:
        """A model for each held-out fold, which start with all the folds in order."""
        models = [b""] * len(held_out)
        for number, question in enumerate(QUESTIONS):
            rows = self.rows(number, models)
            print(f"{question.name}: {len(rows.labels)} rows of {len(rows.names)} features", file=sys.stderr)
            models = [model + forest for model, forest in zip(models, fit(question, rows, held_out), strict=True)]
        return models

    def score(self, models: list[bytes], threshold: float) -> dict[str, Any]:
        """By corpus, the JSON of `plagbench eval`."""
        return dict(json.loads(self.call("score", threshold, models)))
