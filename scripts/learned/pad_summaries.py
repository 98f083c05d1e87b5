#!/usr/bin/env python3
"""Copies a PAN13 corpus's summary folder with unrelated text before and after each source, and the truth shifted.

Every PAN13 summary covers its whole source. The copy shows whether a method finds the source passage from the text.
"""

import argparse
import random
import re
import xml.etree.ElementTree as ET
import zipfile
from pathlib import Path

CATEGORY = "05-summary-obfuscation"
SEED = 1
# Texts whose long words overlap by more than this (Jaccard) may be about the same event.
MOST_OVERLAP = 0.04


def long_words(text: str) -> set[str]:
    return set(re.findall(r"\w{6,}", text.lower()))


def unrelated(text: str, pool: list[str], rng: random.Random) -> str:
    own = long_words(text)
    for other in rng.sample(pool, len(pool)):
        words = long_words(other)
        if len(own & words) <= MOST_OVERLAP * len(own | words):
            return other
    raise ValueError("the corpus has no unrelated source to pad with")


def pad(corpus: Path, out: Path) -> None:
    """`corpus` is a zip. Every source is padded, with a case or without, with other sources of the same folder."""
    with zipfile.ZipFile(corpus) as archive:
        listing = next(name for name in archive.namelist() if name.endswith(f"{CATEGORY}/pairs"))
        root = listing.removesuffix(f"{CATEGORY}/pairs")

        def read(name: str) -> str:
            return archive.read(root + name).decode("utf-8-sig")

        def write(name: str, text: str) -> None:
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            (out / name).write_bytes(text.encode())

        write(f"{CATEGORY}/pairs", read(f"{CATEGORY}/pairs"))
        pairs = [line.split() for line in read(f"{CATEGORY}/pairs").splitlines()]
        sources = {src: read(f"src/{src}") for _, src in pairs}
        pool = sorted(set(sources.values()))
        rng = random.Random(SEED)
        shifts = {}
        for name, text in sources.items():
            # One line break, as between the source's own paragraphs, so that the layout gives nothing away.
            before = unrelated(text, pool, rng).strip() + "\n"
            after = ("" if text.endswith("\n") else "\n") + unrelated(text, pool, rng).strip()
            shifts[name] = len(before)
            write(f"src/{name}", before + text + after)
        for susp, src in pairs:
            write(f"susp/{susp}", read(f"susp/{susp}"))
            name = f"{CATEGORY}/{Path(susp).stem}-{Path(src).stem}.xml"
            truth = ET.fromstring(read(name))
            for case in truth.iterfind("feature[@source_offset]"):
                case.set("source_offset", str(int(case.attrib["source_offset"]) + shifts[src]))
            write(name, ET.tostring(truth, encoding="unicode"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a PAN13 corpus, as a zip")
    parser.add_argument("out", type=Path, help="a folder that does not exist yet")
    arguments = parser.parse_args()
    if arguments.out.exists():
        parser.error(f"{arguments.out} exists")
    pad(arguments.corpus, arguments.out)


if __name__ == "__main__":
    main()
