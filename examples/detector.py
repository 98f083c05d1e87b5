#!/usr/bin/env python3
"""A small detector to copy from: it chains the word n-grams that two texts share.

It takes PAN's classic arguments or TIRA's:

    plagbench run sample --command 'python3 examples/detector.py {pairs} {src} {susp} {out}'
    plagbench run sample --command 'python3 examples/detector.py {input} {out}'
    plagbench tune sample --command 'python3 examples/detector.py {input} {out} --n {n}' --grid n=1,2,4
"""

import argparse
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

DEFAULT_N = 4
MAX_GAP = 300
MIN_LENGTH = 150


@dataclass
class Passage:
    start: int
    end: int
    source_start: int
    source_end: int


def ngrams(text: str, n: int) -> Iterator[tuple[tuple[str, ...], int, int]]:
    words = list(re.finditer(r"\w+", text))
    for first in range(len(words) - n + 1):
        ngram = words[first : first + n]
        yield tuple(word[0].lower() for word in ngram), ngram[0].start(), ngram[-1].end()


def align(susp: str, src: str, n: int) -> list[Passage]:
    places = {ngram: (start, end) for ngram, start, end in ngrams(src, n)}
    passages: list[Passage] = []
    for ngram, start, end in ngrams(susp, n):
        if ngram not in places:
            continue
        source_start, source_end = places[ngram]
        last = passages[-1] if passages else None
        if last and start - last.end < MAX_GAP and abs(source_start - last.source_end) < MAX_GAP:
            last.end = end
            last.source_start = min(last.source_start, source_start)
            last.source_end = max(last.source_end, source_end)
        else:
            passages.append(Passage(start, end, source_start, source_end))
    return [passage for passage in passages if passage.end - passage.start >= MIN_LENGTH]


def read(path: Path) -> str:
    # read_text() would drop each CR, and so shift the offsets.
    return path.read_bytes().decode()


def detect(pairs: Path, src: Path, susp: Path, out: Path, n: int) -> None:
    for line in read(pairs).splitlines():
        susp_name, src_name = line.split()
        document = ElementTree.Element("document", reference=susp_name)
        for passage in align(read(susp / susp_name), read(src / src_name), n):
            ElementTree.SubElement(
                document,
                "feature",
                name="detected-plagiarism",
                this_offset=str(passage.start),
                this_length=str(passage.end - passage.start),
                source_reference=src_name,
                source_offset=str(passage.source_start),
                source_length=str(passage.source_end - passage.source_start),
            )
        ElementTree.ElementTree(document).write(out / f"{Path(susp_name).stem}-{Path(src_name).stem}.xml")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("paths", nargs="+", type=Path, help="PAIRS SRC SUSP OUT, or INPUT OUT")
    parser.add_argument("--n", type=int, default=DEFAULT_N, help="the words in an n-gram")
    arguments = parser.parse_args()
    match arguments.paths:
        case [pairs, src, susp, out]:
            detect(pairs, src, susp, out, arguments.n)
        case [folder, out]:
            detect(folder / "pairs", folder / "src", folder / "susp", out, arguments.n)
        case _:
            parser.error("give two paths or four")
