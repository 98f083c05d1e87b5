#!/usr/bin/env python3
"""Compares our embeddings with those of sentence-transformers: do they agree, and which is faster on one core?

Usage: bench_embedding.py [--model NAME_OR_FOLDER]... [--rounds N]. It needs `pip install sentence-transformers`.
It fails if a cosine is below 0.999, or if we embed fewer than 0.8 times as many tokens a second.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import numpy.typing as npt
import torch
from sentence_transformers import SentenceTransformer

ROOT = Path(__file__).resolve().parent.parent
DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
EXAMPLE = ["--package", "plagbench-embedding", "--example", "embed"]
MIN_COSINE = 0.999
MIN_SPEED_RATIO = 0.8

# Model-written, with the forms that tokenizers treat specially: accents, ligatures, full-width signs, odd spaces.
SENTENCES = {
    "Latin": [
        "The ferry stopped running when the river froze, so the villagers crossed on foot.",
        "Die Fähre fuhr nicht mehr, als der Fluss zufror, und die Dorfbewohner gingen zu Fuß hinüber.",
        "L’e\u0301te\u0301 dernier, la ﬁlle du meunier a payé 3,50\u00a0€ pour «\u202fl’œuvre\u202f».",
        "  A line\r\nbroken\tin   odd places, with $\\frac{a}{b}$, a soft\u00adhyphen and an emoji 🙂. ",
        "OK",
    ],
    "Cyrillic": [
        "Паром перестал ходить, когда река замёрзла, и жители деревни переходили её пешком.",
        "Їжак знайшов під яблунею ґудзик № 7.",
    ],
    "Arabic": ["توقفت العبّارة عندما تجمد النهر، فعبر أهل القرية سيرًا على الأقدام.", "هَلْ وَصَلَ القِطَارُ رقم ٤٢؟"],
    "Han": ["河水结冰后渡船停运了，村民们只好步行过河。", "２０１９年、図書館は（午前９時に）開きました！"],
}


class Ours:
    """The `embed` example, kept running so that loading is not timed."""

    def __init__(self, program: Path, model: str) -> None:
        self.process = subprocess.Popen([program, model], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        assert self.process.stdin and self.process.stdout
        self.requests, self.answers = self.process.stdin, self.process.stdout
        if not self.answers.readline():
            sys.exit(f"we cannot load {model}")

    def encode(self, sentences: list[str]) -> npt.NDArray[np.float64]:
        print(json.dumps(sentences), file=self.requests, flush=True)
        return np.array(json.loads(self.answers.readline()))

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def sample_sentences() -> list[str]:
    texts = (path.read_text(encoding="utf-8") for path in sorted(ROOT.glob("corpora/sample/src/*.txt")))
    return [sentence for text in texts for sentence in re.split(r"(?<=[.?!])\s+", text.strip())]


def agrees(ours: Ours, theirs: SentenceTransformer) -> bool:
    lowest = {}
    for script, sentences in SENTENCES.items():
        cosines = (ours.encode(sentences) * theirs.encode(sentences, normalize_embeddings=True)).sum(axis=1)
        lowest[script] = cosines.min()
    print("  lowest cosine:", ", ".join(f"{script} {cosine:.6f}" for script, cosine in lowest.items()))
    return all(cosine >= MIN_COSINE for cosine in lowest.values())


def keeps_up(ours: Ours, theirs: SentenceTransformer, rounds: int) -> bool:
    sentences = sample_sentences()
    tokens = sum(len(ids) for ids in theirs.tokenizer(sentences)["input_ids"])
    our_speeds, their_speeds = [], []
    # The two take turns, so that other load on the machine slows both alike.
    for _ in range(rounds):
        start = ours.cpu_seconds()
        ours.encode(sentences)
        our_speeds.append(tokens / (ours.cpu_seconds() - start))
        start = time.process_time()
        theirs.encode(sentences)
        their_speeds.append(tokens / (time.process_time() - start))
    our_speed, their_speed = statistics.median(our_speeds), statistics.median(their_speeds)
    ratio = our_speed / their_speed
    print(f"  tokens a CPU second: ours {our_speed:.0f}, sentence-transformers {their_speed:.0f}, ratio {ratio:.2f}")
    return ratio >= MIN_SPEED_RATIO


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", action="append", help="a model to compare; the default is that of `semantic`")
    parser.add_argument("--rounds", type=int, default=3, help="timed rounds; 0 checks only the agreement")
    parser.add_argument("--embed", type=Path, help="a build of the `embed` example, in place of building it")
    arguments = parser.parse_args()
    if not arguments.embed:
        subprocess.run(["cargo", "build", "--release", *EXAMPLE], cwd=ROOT, check=True)
    torch.set_num_threads(1)
    passed = True
    for model in arguments.model or [DEFAULT_MODEL]:
        print(model)
        theirs = SentenceTransformer(model, device="cpu")
        ours = Ours(arguments.embed or ROOT / "target/release/examples/embed", model)
        passed &= agrees(ours, theirs)
        if arguments.rounds:
            passed &= keeps_up(ours, theirs, arguments.rounds)
        ours.process.communicate()
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
