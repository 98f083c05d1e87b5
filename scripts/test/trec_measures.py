#!/usr/bin/env python3
"""Holds `eval`'s ranking measures to ir_measures, on random runs with ties, grades and missing queries.

Usage: trec_measures.py PLAGBENCH
"""

import gzip
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import ir_measures
from ir_measures import RR, R, nDCG

MEASURES = {"ndcg_at_10": nDCG @ 10, "recall_at_10": R @ 10, "recall_at_100": R @ 100, "reciprocal_rank": RR}
ROUNDS = 40


def random_files(rng):
    """The texts of qrels and of a run. They always share the query 0."""
    documents = [f"{rng.choice(['d', 'D', 'hep-ph/', 'é'])}{number}" for number in range(rng.choice([15, 300]))]
    # Whole numbers tie often. No scores tie in single precision alone, in which ir_measures compares them.
    score = rng.choice([lambda: round(rng.random(), 5), lambda: rng.randint(-3, 3)])
    qrels, run = [], []
    for query in range(8):
        if query == 0 or rng.random() < 0.8:
            judged = rng.sample(documents, rng.randint(1, len(documents) // 3))
            qrels += [f"{query} 0 {name} {rng.choice([-1, 0, 0, 1, 1, 2, 3])}\n" for name in judged]
        if query == 0 or rng.random() < 0.8:
            ranked = rng.sample(documents, rng.randint(1, len(documents)))
            run += [f"{query} Q0 {name} {rank} {score()} tag\n" for rank, name in enumerate(ranked, 1)]
    return "".join(qrels), "".join(run)


def main():
    with tempfile.TemporaryDirectory() as folder:
        qrels_file, run_file = Path(folder, "qrels.txt"), Path(folder, "run.txt.gz")
        for seed in range(ROUNDS):
            qrels, run = random_files(random.Random(seed))
            qrels_file.write_bytes(qrels.encode())
            run_file.write_bytes(gzip.compress(run.encode()))
            command = [sys.argv[1], "eval", qrels_file, run_file, "--format", "json"]
            ours = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
            theirs = ir_measures.calc_aggregate(
                MEASURES.values(), ir_measures.read_trec_qrels(qrels), ir_measures.read_trec_run(run)
            )
            for name, measure in MEASURES.items():
                assert abs(ours[name] - theirs[measure]) < 1e-9, (seed, name, ours[name], theirs[measure])
    print(f"{len(MEASURES)} measures agree with ir_measures on {ROUNDS} runs")


if __name__ == "__main__":
    main()
