#!/usr/bin/env python3
"""Measures the search of one collection: how its time grows, and how well it clusters.

    cargo build --release
    scripts/bench_collections.py growth FOLDER [--sizes 10000 100000 1000000]
    scripts/bench_collections.py duplicates FOLDER
    scripts/bench_collections.py clusters REPRINTS [--beside OLD_BINARY]

The first two make documents of 2 kB from the words of the `.txt` files in FOLDER. A million of them need 8 GB in the
temporary folder. REPRINTS has `pages.jsonl`, and `truth.jsonl` with each copy's `cluster`, `id`, `offset` and `length`.
Each part prints a Markdown table.
"""

import argparse
import csv
import json
import random
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from bench_search import print_head, print_row
from timing import BINARY, Cost, measure, run_part

# A document is this many runs of three words, drawn at random, so its words and short phrases recur as in real text.
RUNS_PER_DOCUMENT = 120
RUNS_PER_ITEM = 35
# One document in so many holds a copy of an item.
REPRINT_INTERVAL = 10
DUPLICATES = 1500

Row = dict[str, Any]


def runs_of_words(folder: Path) -> list[str]:
    texts = (path.read_text("utf-8-sig", "replace") for path in sorted(folder.rglob("*.txt")))
    words = [word for text in texts for word in text.split()]
    return [" ".join(words[start : start + 3]) for start in range(0, len(words), 3)]


def apart(function: Callable[..., Any], *arguments: object) -> Any:
    """Calls `function` in another process, since this one's memory would count as that of a search that it starts."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()


def different_texts(folder: Path, count: int) -> list[str]:
    runs, rng = runs_of_words(folder), random.Random(1)
    return [" ".join(rng.choices(runs, k=RUNS_PER_DOCUMENT)) for _ in range(count)]


def write_collection(path: Path, folder: Path, count: int) -> list[Row]:
    """Writes documents, and gives the copies in them. An item has 2 copies or more, and a few have thousands."""
    runs, rng, copies = runs_of_words(folder), random.Random(1), []
    items: list[tuple[int, str]] = []
    while len(items) < count // REPRINT_INTERVAL:
        item = (len(items), " ".join(rng.choices(runs, k=RUNS_PER_ITEM)))
        items += [item] * min(int(2 * rng.paretovariate(1.3)), count // 200)
    holders = dict(zip(rng.sample(range(count), len(items)), items, strict=True))
    with path.open("w") as file:
        for number in range(count):
            name, (cluster, text) = f"d{number}", holders.get(number, (None, ""))
            own = " ".join(rng.choices(runs, k=RUNS_PER_DOCUMENT - (RUNS_PER_ITEM if text else 0)))
            if text:
                copies.append({"cluster": cluster, "id": name, "offset": len(own) + 2, "length": len(text)})
            print(json.dumps({"id": name, "text": f"{own}\n\n{text}"}), file=file)
    return copies


def search(collection: Path, out: Path) -> tuple[Cost, list[Row]]:
    """The cost of a search, and the rows of its clusters."""
    rows = out.with_suffix(".csv")
    words = [BINARY, "search", collection, "--out", out, "--rows", "clusters", "--format", "csv"]
    cost = measure("sh", "-c", 'exec "$@" > "$0"', rows, *map(str, words))
    with rows.open(newline="") as file:
        return cost, list(csv.DictReader(file))


def b_cubed(copies: list[Row], occurrences: list[Row]) -> tuple[float, float, float]:
    """Precision, recall and F1. A copy is in the cluster of the occurrence that fits it best, if that fits by half."""
    by_document = defaultdict(list)
    for row in occurrences:
        by_document[row["id"]].append((int(row["begin"]), int(row["end"]), row["cluster"]))
    labels = []
    for number, copy in enumerate(copies):
        start, stop = copy["offset"], copy["offset"] + copy["length"]
        fits = [
            ((min(stop, end) - max(start, begin)) / (max(stop, end) - min(start, begin)), cluster)
            for begin, end, cluster in by_document[copy["id"]]
        ]
        fit, cluster = max(fits, default=(0, ""))
        labels.append((copy["cluster"], cluster if fit >= 0.5 else f"alone {number}"))
    both, true, found = Counter(labels), Counter(a for a, _ in labels), Counter(b for _, b in labels)
    precision = sum(both[label] / found[label[1]] for label in labels) / len(labels)
    recall = sum(both[label] / true[label[0]] for label in labels) / len(labels)
    return precision, recall, 2 * precision * recall / (precision + recall)


def alignments(run: Path) -> int:
    with (run / "pairs.csv").open() as file:
        return sum(float(row["seconds"]) > 0 for row in csv.DictReader(file))


def growth(args: argparse.Namespace, scratch: Path) -> None:
    seconds = []
    print_head("documents", "text", "alignments", "B-cubed F1", "run folder", "CPU time, memory", "ratio to the last")
    for count in args.sizes:
        collection, out = scratch / f"{count}.jsonl", scratch / str(count)
        copies = apart(write_collection, collection, args.folder, count)
        cost, rows = search(collection, out)
        seconds.append(cost.cpu)
        on_disk = sum(path.stat().st_blocks * 512 for path in out.rglob("*"))
        text, folder = (f"{size / 1e6:,.0f} MB" for size in (collection.stat().st_size, on_disk))
        ratio = f"{cost.cpu / seconds[-2]:.1f}" if len(seconds) > 1 else ""
        print_row(f"{count:,}", text, f"{alignments(out):,}", f"{b_cubed(copies, rows)[2]:.3f}", folder, cost, ratio)


def duplicates(args: argparse.Namespace, scratch: Path) -> None:
    different, seconds = apart(different_texts, args.folder, DUPLICATES), []
    print_head(f"{DUPLICATES:,} documents", "alignments", "largest cluster", "CPU time, memory", "ratio")
    for name, texts in {
        "different": different,
        "duplicates": [different[0]] * DUPLICATES,
        "duplicates under their own headings": [f"{text[:30]}\n\n{different[0]}" for text in different],
    }.items():
        collection = scratch / f"{name}.jsonl"
        lines = (json.dumps({"id": number, "text": text}) + "\n" for number, text in enumerate(texts))
        collection.write_text("".join(lines))
        cost, rows = search(collection, scratch / name)
        seconds.append(cost.cpu)
        largest = rows[0]["size"] if rows else 0
        print_row(name, f"{alignments(scratch / name):,}", largest, cost, f"{cost.cpu / seconds[0]:.1f}")


def clusters(args: argparse.Namespace, scratch: Path) -> None:
    pages = args.folder / "pages.jsonl"
    cost, rows = search(pages, scratch / "run")
    copies = [json.loads(line) for line in (args.folder / "truth.jsonl").read_text().splitlines()]
    print_head("B-cubed precision", "recall", "F1", "alignments", "CPU time, memory")
    print_row(*(f"{score:.3f}" for score in b_cubed(copies, rows)), f"{alignments(scratch / 'run'):,}", cost)
    if args.beside:
        other = measure(args.beside, "search", pages, "--out", scratch / "other")
        print(f"\n{args.beside.name} takes {other}, which is {other.cpu / cost.cpu:.1f} times as long.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000], help="the numbers of documents")
    parser.add_argument("--beside", type=Path, help="another plagbench, to time on the same pages")
    run_part(parser, {"growth": growth, "duplicates": duplicates, "clusters": clusters})


if __name__ == "__main__":
    main()
