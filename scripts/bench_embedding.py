#!/usr/bin/env python3
"""Compares our 8-bit embeddings with the 32-bit model, and their speed on one core with ONNX Runtime's in 8 bits.

It needs `pip install huggingface_hub numpy onnxruntime safetensors 'tokenizers>=1'`.
It fails if a mean cosine is below 0.99, or if ONNX Runtime embeds more tokens a second.
"""

import argparse
import json
import math
import os
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

# Idle threads of NumPy would count towards the peer's CPU time.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
import numpy.typing as npt
import onnxruntime
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer

Floats = npt.NDArray[np.float32]

ROOT = Path(__file__).resolve().parent.parent
DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
TIMED_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
TIMED_MODEL_IN_ONNX = "Xenova/all-MiniLM-L6-v2"
EXAMPLE = ["--package", "plagbench-embedding", "--example", "embed"]
MIN_MEAN_COSINE = 0.99
PARAGRAPH_SENTENCES = 5
# The sample is embedded this often in a round, since it is too short to time.
REPEATS = 5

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

    def encode(self, sentences: list[str]) -> Floats:
        print(json.dumps(sentences), file=self.requests, flush=True)
        return np.array(json.loads(self.answers.readline()), dtype=np.float32)

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


class Reference:
    """The 32-bit model, by the formulas of BERT and of sentence-transformers' modules."""

    def __init__(self, model: str) -> None:
        self.model = model
        self.config, self.weights = self.read("config.json"), load_file(self.path("model.safetensors"))
        tokenizer = Tokenizer.from_file(self.path("tokenizer.json"))
        tokenizer.padding = tokenizer.truncation = None
        self.tokenizer = tokenizer.compile()
        self.takes_first_token = self.read("1_Pooling/config.json")["pooling_mode_cls_token"]
        folders = [module["path"] for module in self.read("modules.json") if module["type"].endswith("Dense")]
        self.dense = [
            (load_file(self.path(f"{folder}/model.safetensors")), self.read(f"{folder}/config.json"))
            for folder in folders
        ]

    def path(self, file: str) -> str:
        return str(Path(self.model, file) if Path(self.model).is_dir() else hf_hub_download(self.model, file))

    def read(self, file: str) -> Any:
        return json.loads(Path(self.path(file)).read_text())

    def linear(self, name: str, rows: Any) -> Any:
        return rows @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def norm(self, name: str, rows: Any) -> Any:
        deviation = np.sqrt(rows.var(-1, keepdims=True) + self.config["layer_norm_eps"])
        rows = (rows - rows.mean(-1, keepdims=True)) / deviation
        return rows * self.weights[f"{name}.LayerNorm.weight"] + self.weights[f"{name}.LayerNorm.bias"]

    def layer(self, name: str, rows: Any) -> Any:
        shape = (len(rows), self.config["num_attention_heads"], -1)
        projections = (self.linear(f"{name}.attention.self.{part}", rows) for part in ["query", "key", "value"])
        queries, keys, values = (projection.reshape(shape).swapaxes(0, 1) for projection in projections)
        scores = queries @ keys.swapaxes(1, 2) / math.sqrt(keys.shape[-1])
        weights = np.exp(scores - scores.max(-1, keepdims=True))
        context = (weights / weights.sum(-1, keepdims=True) @ values).swapaxes(0, 1).reshape(rows.shape)
        rows = self.norm(f"{name}.attention.output", rows + self.linear(f"{name}.attention.output.dense", context))
        inner = self.linear(f"{name}.intermediate.dense", rows)
        inner *= (1 + np.frompyfunc(math.erf, 1, 1)(inner / math.sqrt(2)).astype(np.float32)) / 2
        return self.norm(f"{name}.output", rows + self.linear(f"{name}.output.dense", inner))

    def embed(self, sentence: str) -> Any:
        ids = self.tokenizer.encode(sentence.strip()).ids
        words, positions, types = (
            self.weights[f"embeddings.{name}_embeddings.weight"] for name in ["word", "position", "token_type"]
        )
        rows = self.norm("embeddings", words[ids] + positions[: len(ids)] + types[0])
        for layer in range(self.config["num_hidden_layers"]):
            rows = self.layer(f"encoder.layer.{layer}", rows)
        vector = rows[0] if self.takes_first_token else rows.mean(0)
        for weights, config in self.dense:
            vector = weights["linear.weight"] @ vector + weights.get("linear.bias", 0)
            vector = np.tanh(vector) if config["activation_function"].endswith("Tanh") else vector
        return vector / np.linalg.norm(vector)


class Peer:
    """ONNX Runtime on one thread, with the published 8-bit model."""

    def __init__(self, tokenizer: Any) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(
            hf_hub_download(TIMED_MODEL_IN_ONNX, "onnx/model_quantized.onnx"), options
        )
        self.tokenizer = tokenizer

    def encode(self, texts: list[str], batch_size: int) -> Floats:
        tokens = [self.tokenizer.encode(text).ids for text in texts]
        # Texts of like length share a batch, so that little time goes to padding.
        order = sorted(range(len(texts)), key=lambda text: len(tokens[text]))
        vectors = []
        for start in range(0, len(order), batch_size):
            batch = [tokens[text] for text in order[start : start + batch_size]]
            ids = np.array([row + [0] * (len(batch[-1]) - len(row)) for row in batch])
            mask = (ids > 0).astype(np.int64)
            rows = self.session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})[0]
            vectors.extend((mask[:, None, :].astype(np.float32) @ rows)[:, 0])
        return np.array([vectors[rank] / np.linalg.norm(vectors[rank]) for rank in np.argsort(order)])


def sample_sentences() -> list[str]:
    texts = (path.read_text(encoding="utf-8") for path in sorted(ROOT.glob("corpora/sample/src/*.txt")))
    return [sentence for text in texts for sentence in re.split(r"(?<=[.?!])\s+", text.strip())]


def agrees(ours: Ours, reference: Reference) -> bool:
    means = {}
    for script, sentences in SENTENCES.items():
        means[script] = (ours.encode(sentences) * [reference.embed(sentence) for sentence in sentences]).sum(1).mean()
    print("  mean cosine with 32 bits:", ", ".join(f"{script} {cosine:.4f}" for script, cosine in means.items()))
    return all(cosine >= MIN_MEAN_COSINE for cosine in means.values())


def keeps_up(name: str, texts: list[str], ours: Ours, peer: Peer, reference: Reference, rounds: int) -> bool:
    def peer_seconds(batch_size: int) -> float:
        start = time.process_time()
        peer.encode(texts, batch_size)
        return time.process_time() - start

    tokens = sum(len(reference.tokenizer.encode(text).ids) for text in texts)
    expected = [reference.embed(text) for text in texts[:10]]
    our_cosine, peer_cosine = (
        (found * expected).sum(1).mean() for found in [ours.encode(texts[:10]), peer.encode(texts[:10], 1)]
    )
    batch_size = min([1, 4, 8, 16], key=peer_seconds)
    our_speeds, peer_speeds = [], []
    # The two take turns, so that other load on the machine slows both alike.
    for _ in range(rounds):
        start = ours.cpu_seconds()
        ours.encode(texts)
        our_speeds.append(tokens / (ours.cpu_seconds() - start))
        peer_speeds.append(tokens / peer_seconds(batch_size))
    our_speed, peer_speed = statistics.median(our_speeds), statistics.median(peer_speeds)
    print(
        f"  {name} of {tokens / len(texts):.0f} tokens, in tokens a CPU second: ours {our_speed:.0f} (cosine {our_cosine:.4f}), "
        f"ONNX Runtime {peer_speed:.0f} (cosine {peer_cosine:.4f}, batches of {batch_size}), ratio {our_speed / peer_speed:.2f}"
    )
    return bool(our_speed >= peer_speed and our_cosine >= MIN_MEAN_COSINE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", action="append", help="a model to check; the default is that of `semantic`")
    parser.add_argument("--rounds", type=int, default=3, help=f"timed rounds with {TIMED_MODEL}; 0 leaves them out")
    parser.add_argument("--embed", type=Path, help="a build of the `embed` example, in place of building it")
    arguments = parser.parse_args()
    if not arguments.embed:
        subprocess.run(["cargo", "build", "--release", *EXAMPLE], cwd=ROOT, check=True)
    program, passed = arguments.embed or ROOT / "target/release/examples/embed", True
    for model in arguments.model or [DEFAULT_MODEL]:
        print(model)
        ours = Ours(program, model)
        passed &= agrees(ours, Reference(model))
        ours.process.communicate()
    if arguments.rounds:
        print(TIMED_MODEL)
        ours, reference, sentences = Ours(program, TIMED_MODEL), Reference(TIMED_MODEL), sample_sentences()
        peer, starts = Peer(reference.tokenizer), range(0, len(sentences), PARAGRAPH_SENTENCES)
        paragraphs = [" ".join(sentences[start : start + PARAGRAPH_SENTENCES]) for start in starts]
        for name, texts in [("sentences", sentences), ("paragraphs", paragraphs)]:
            passed &= keeps_up(name, texts * REPEATS, ours, peer, reference, arguments.rounds)
        ours.process.communicate()
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
