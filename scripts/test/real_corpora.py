#!/usr/bin/env python3
"""Runs BINARY on the zips in CORPORA as they are, and checks scores that others have published or that we rely on."""

import argparse
import json
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "examples/detector.py"
SUMMARIES = ["--category", "05-summary-obfuscation"]


def near(published, tolerance):
    return published - tolerance, published + tolerance


# Corpus, the flags of `run`, and the range of macro plagdet.
EXPECTED = [
    ("pan13-test", ["--method", "sanchez-perez-2014"], near(0.87820, 0.005)),
    ("pan13-test", ["--method", "sanchez-perez-2015"], near(0.90103, 0.005)),
    ("pan13-test", ["--method", "pan-baseline"], near(0.42191, 0.005)),
    ("pan13-test", ["--method", "sanchez-perez-2014", *SUMMARIES], near(0.5638, 0.015)),
    ("pan13-train", ["--method", "sanchez-perez-2014", *SUMMARIES], near(0.5761, 0.015)),
    ("pan13-train", ["--method", "topic", *SUMMARIES, "--pairs", "with-cases"], (0.78, 1)),
    ("pan13-train", ["--method", "topic-refined", *SUMMARIES, "--limit", "300"], (0.8, 1)),
    # The default method's scores are cross-validated, and a retraining moves those of the small corpora by a few points.
    ("pan13-train", ["--method", "learned"], (0.965, 1)),
    ("reworded", ["--method", "learned"], (0.9, 1)),
    ("excerpts", ["--method", "learned"], (0.95, 1)),
    ("student", ["--method", "learned"], (0.81, 1)),
    ("retold", ["--method", "learned"], (0.985, 1)),
    ("pan25-sample", ["--method", "learned"], (0.57, 1)),
    ("exara-sample", ["--method", "learned", "--pairs", "with-cases"], (0.985, 1)),
    # These have no `pairs` file, so the run must find the sources itself.
    ("exara-search", ["--method", "learned"], (0.95, 1)),
    ("pan09-sample", ["--method", "learned"], (0.8, 1)),
]

# One corpus shows a shift by its verbatim cases, one by its paragraphs, and one only by where its cases end.
SHIFTED = ["exara-sample", "pan25-sample", "student"]


def copy_with_crlf(source, target):
    with zipfile.ZipFile(source) as original, zipfile.ZipFile(target, "w") as copy:
        for name in original.namelist():
            copy.writestr(name, original.read(name).replace(b"\n", b"\r\n"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in "binary", "corpora":
        parser.add_argument(name, metavar=name.upper(), type=lambda text: Path(text).resolve())
    args = parser.parse_args()
    verdicts = []

    def check(holds, what):
        verdicts.append(holds)
        print("ok    " if holds else "FAILED", what, flush=True)

    with tempfile.TemporaryDirectory() as work:

        def call(command, corpus, *words):
            words = [args.binary, command, args.corpora / f"{corpus}.zip", *words, "--format", "json"]
            return json.loads(subprocess.run(words, cwd=work, check=True, stdout=subprocess.PIPE).stdout)

        for corpus, flags, (low, high) in EXPECTED:
            plagdet = call("run", corpus, *flags)["all"]["macro"]["plagdet"]
            check(low <= plagdet <= high, f"{corpus} {' '.join(flags)}: {plagdet:.5f}")

        def outcome(*words):
            done = subprocess.run([args.binary, *words], cwd=work, check=False, capture_output=True, text=True)
            return done.returncode, done.stdout + done.stderr

        # `reprints` is a collection to search, and has no pairs to check.
        for corpus in sorted(path for path in args.corpora.glob("*.zip") if path.stem != "reprints"):
            status, said = outcome("corpus", "check", corpus)
            if corpus.stem == "pan25-sample":
                check("020515.txt: 37 of 52 borders" in said, "pan25-sample: the pair that is out of line is named")
            else:
                check(status == 0, f"{corpus.stem} has no flaws")
        for corpus in SHIFTED:
            copy_with_crlf(args.corpora / f"{corpus}.zip", Path(work, "crlf.zip"))
            status, said = outcome("run", "crlf.zip", "--method", "pan-baseline", "--limit", "1")
            check(status == 1 and "from LF to CRLF" in said, f"{corpus} has no score once its line ends are converted")

        sample = ["pan13-train", "--limit", "200"]
        call("run", *sample, "--command", f"python3 '{EXAMPLE}' {{input}} {{out}}", "--workers", "2", "--out", "mine")
        rivals = ["sanchez-perez-2015", "pan-baseline"]
        for rival in rivals:
            call("run", *sample, "--method", rival, "--out", rival)
        scores = {
            score["system"]: score["plagdet"] for score in call("compare", *sample, "mine", *rivals)["all"]["scores"]
        }
        check(0.3 < scores["mine"] < scores[rivals[0]], f"the example detector beside the rivals: {scores}")

    print(f"{sum(verdicts)} passed, {verdicts.count(False)} failed")
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
