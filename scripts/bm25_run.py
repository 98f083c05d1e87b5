#!/usr/bin/env python3
"""Prints a TREC run by BM25, from the bm25s library, as the baseline of `bench_search.py`.

With --passage-words, both sides are cut into passages, and a source has the score of its best pair of passages.
"""

import argparse
from pathlib import Path

import bm25s
import Stemmer

TOP = 100
# Fewer would leave a short document with less than TOP sources.
PASSAGES_PER_QUERY = 200


def passages(path: Path, language: str, length: int | None) -> list[list[str]]:
    """The stems of each passage of a text. Without a length, the text is one passage."""
    stop_words = "english" if language == "english" else []
    text, stemmer = path.read_text("utf-8-sig"), Stemmer.Stemmer(language)
    [stems] = bm25s.tokenize(text, stopwords=stop_words, stemmer=stemmer, return_ids=False, show_progress=False)
    return [stems[start : start + length] for start in range(0, len(stems), length)] if length else [stems]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", type=Path)
    parser.add_argument("sources", type=Path)
    parser.add_argument("--language", default="english")
    parser.add_argument("--passage-words", type=int)
    args = parser.parse_args()

    names, indexed = [], []
    for path in sorted(args.sources.iterdir()):
        for passage in passages(path, args.language, args.passage_words):
            names.append(path.name)
            indexed.append(passage)
    index = bm25s.BM25()
    index.index(indexed, show_progress=False)

    for path in sorted(args.documents.iterdir()):
        queries = passages(path, args.language, args.passage_words)
        places, scores = index.retrieve(queries, k=min(PASSAGES_PER_QUERY, len(names)), show_progress=False)
        best: dict[str, float] = {}
        for place, score in zip(places.ravel().tolist(), scores.ravel().tolist(), strict=True):
            best[names[place]] = max(score, best.get(names[place], score))
        for rank, name in enumerate(sorted(best, key=best.__getitem__, reverse=True)[:TOP], 1):
            print(path.name, "Q0", name, rank, best[name], "bm25")


if __name__ == "__main__":
    main()
