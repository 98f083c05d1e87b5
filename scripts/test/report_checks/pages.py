"""An awkward little corpus, and the reports that the checks open."""

import json
import random
import shutil
import string
import subprocess
from pathlib import Path
from xml.sax.saxutils import quoteattr

MARKUP = "</script><!--<script><img src=x onerror=alert(1)>&amp;"
MARKUP_NAME = "<img src=x onerror=alert(1)>"
LEAD = f"𝒜😀\r\n\0a\rb {MARKUP} "
FILLER = "A line that only takes up room.\n"
ARABIC = "كتب الباحث مقالة قصيرة عن تاريخ المدينة. "
COPIED = "The kettle was on the stove, and nobody watched it. "
CLEAN = [f"clean{n:02}" for n in range(12)]
PLAIN = [f"plain{n:02}" for n in range(12)]


def lines(count):
    return "".join(f"Line {n:03} of the copy.\n" for n in range(count))


LINE = len(lines(1))
# The source of `verse` has further lines at the start of its passage, so a place is not equally far through both.
VERSE = (lines(400), FILLER * 200 + lines(400))
TEXTS = {
    "odd": (LEAD + "missed|found|stray" + LEAD, "😀missed|found\r\nstray"),
    "long": (FILLER * 300 + COPIED + FILLER * 300, FILLER * 9000 + COPIED + FILLER * 300),
    "arabic": (ARABIC * 9, ARABIC * 9),
    "many": (lines(236), lines(236)),
    "verse": VERSE,
}
TEXTS |= {name: (f"Own words {n}.", f"Other words {n}.") for n, name in enumerate(CLEAN)}
TEXTS |= dict.fromkeys(PLAIN, (COPIED, COPIED))

MANY = [(n * LINE, LINE - 1, n * LINE, LINE - 1) for n in range(236)]
TRUTH = {
    "odd": [(len(LEAD), 12, 1, 12)],
    "long": [(len(FILLER) * 300, len(COPIED), len(FILLER) * 9000, len(COPIED))],
    "arabic": [(6, 20, 6, 20)],
    "many": MANY,
    "verse": [(0, len(VERSE[0]), 0, len(VERSE[1]))],
} | {name: [(0, 20, 0, 20)] for name in PLAIN}
ROUGH = TRUTH | {
    "odd": [(len(LEAD) + 7, 11, 8, 12)],
    # The right text is traced to the wrong place.
    "arabic": [(6, 20, 90, 20)],
    "many": [case for n, case in enumerate(MANY) if n not in (100, 200)],
    "plain00": [(0, 10, 0, 10), (10, 10, 10, 10)],
    "clean03": [(0, 3, 0, 5)],
}
# The other system is right but for one pair, on which `rough` is right.
GOOD = TRUTH | {"plain01": []}

FAILING_DETECTOR = """#!/bin/sh
if grep -q Line "$1"/susp/*; then exit 1; fi
"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


def write_xml(folder, names, feature, annotations, more=lambda name: ""):
    for name in names:
        features = "".join(
            f'<feature name="{feature}" this_offset="{a}" this_length="{b}" '
            f'source_reference="{name}-src.txt" source_offset="{c}" source_length="{d}" {more(name)}/>'
            for a, b, c, d in annotations.get(name, [])
        )
        write(folder / f"{name}-{name}-src.xml", f'<document reference="{name}.txt">{features}</document>')


def write_corpus(desk):
    for name, (susp, src) in TEXTS.items():
        write(desk / f"corpus/susp/{name}.txt", susp)
        write(desk / f"corpus/src/{name}-src.txt", src)
    write(desk / "corpus/pairs", "".join(f"{name}.txt {name}-src.txt\n" for name in TEXTS))
    shutil.copytree(desk / "corpus", desk / "truthless")
    awkward = [name for name in TEXTS if name not in CLEAN + PLAIN]

    def llm(name):
        return f'llm="{"&lt;b&gt;" if name in ("odd", "arabic") else "Mistral"}"'

    for category, names in [("01-clean", CLEAN), (f"02-{MARKUP_NAME}", awkward), ("all", PLAIN)]:
        write_xml(desk / "corpus" / category, names, "plagiarism", TRUTH, llm)

    def confidence(name):
        return f'confidence="{({"clean03": 0.125, "arabic": 0.25, "odd": 0.875}).get(name, 0.75)}"'

    write_xml(desk / "rough", TEXTS, "detected-plagiarism", ROUGH, confidence)
    write_xml(desk / MARKUP_NAME, TEXTS, "detected-plagiarism", GOOD)


def story(seed):
    """A paragraph of made-up words, none of which is likely to be in that of another seed."""
    draw = random.Random(seed)

    def word():
        return "".join(draw.choices(string.ascii_lowercase, k=draw.randint(4, 8)))

    return " ".join(" ".join(word() for _ in range(10)).capitalize() + "." for _ in range(8))


ESSAYS = {
    "half": f"{story('own')}\n\n{story('lun')}",
    "honest": story("hon"),
    MARKUP_NAME: f"{story('mar')}\n\n{story('mid')[:200]}.\n\n{story('crat')}",
}


def write_collections(desk):
    write(desk / "sources/moon.txt", f"{story('lun')}\n\n{story('crat')}")
    write(desk / "sources/sea.txt", f"{story('mar')}\n\n{story('tid')}")
    write(desk / "sources/unused.txt", story("nul"))
    for name, text in ESSAYS.items():
        write(desk / f"essays/{name}.txt", text)


NEWS, TALE = story("news"), story("tale")
NEWS_BY_DATE = [f"news{5 * n % 12:02}" for n in range(12)]
CHANGED = (TALE.split()[14], "übermorgen")
FORMULA = '=SUM(1;2), "Almanac"'


def write_dated_pages(desk):
    """Twelve pages of three series reprint one passage, and three pages another."""
    words = TALE.split()
    words[14], words[24], words[44] = CHANGED[1], words[24].upper(), f"{words[44]} {words[2]}"
    series = ["Gazette", "Courier", "Herald"]
    pages = [(name, series[n % 3], f"{1840 + n}-01-15", NEWS) for n, name in enumerate(NEWS_BY_DATE)]
    pages += [
        ("tale-a", FORMULA, "1860", TALE),
        ("tale-b", "Almanac B", "1861-03", " ".join(words)),
        ("tale-c", "Mercury", "1862-03-04", TALE),
    ]
    rows = [
        {"id": name, "series": own, "date": date, "text": f"{story(name)}\n\n{text}"} for name, own, date, text in pages
    ]
    write(desk / "pages.jsonl", "".join(f"{json.dumps(row)}\n" for row in rows))


LONG_NAME = "learned-threshold-0.55-model-paraphrase-multilingual-MiniLM-L12-v2-trained-on-everything-seed-7"


def write_losses(desk):
    """Both systems miss the second case. `loser` also misses five blanks of the first, and all of the third."""
    text = "     " + lines(60)
    cases = [(0, 5 + LINE), (5 + 20 * LINE, 3 * LINE), (5 + 50 * LINE, LINE)]
    for side, name in [("susp", "lost"), ("src", "lost-src")]:
        write(desk / f"losses/{side}/{name}.txt", text)
    # A report of one pair has no list.
    write(desk / "losses/susp/clean.txt", FILLER)
    write(desk / "losses/src/clean-src.txt", COPIED)
    write(desk / "losses/pairs", "lost.txt lost-src.txt\nclean.txt clean-src.txt\n")
    for folder, spans in [("losses/truth", cases), ("winner", cases[::2]), ("loser", [(5, LINE)])]:
        feature = "plagiarism" if spans is cases else "detected-plagiarism"
        write_xml(
            desk / folder,
            ["lost", "clean"],
            feature,
            {"lost": [span * 2 for span in spans]},
            lambda _: 'confidence="1"',
        )


def make_pages(binary: Path, desk: Path):
    def run(*args, status=0):
        done = subprocess.run([binary, *args], cwd=desk, capture_output=True, text=True, check=False)
        assert done.returncode == status, (args, done.stderr)
        return done.stdout

    write_corpus(desk)
    run("report", "corpus", "rough", MARKUP_NAME, "--by", "llm", "--out", "report.html", "--plots", "plots")
    run("report", "corpus", MARKUP_NAME, "rough", "--pairs", "with-cases", "--out", "regenerated.html")
    run("report", "truthless", "rough", "--out", "truthless.html")

    write(desk / "fails.sh", FAILING_DETECTOR)
    run("run", "corpus", "--command", "sh fails.sh {input} {out}", "--out", "failing", status=1)
    run("report", "corpus", "b=rough", "a=failing", "--measure", "normalized", "--out", "failed.html", status=1)

    write(desk / "essay.txt", f"{LEAD}.\n\n{COPIED * 9}")
    write(desk / "article.txt", COPIED * 9)
    write(desk / "align.html", run("align", "essay.txt", "article.txt", "--format", "html"))
    write(desk / "align.txt", run("align", "essay.txt", "article.txt"))

    write_collections(desk)
    write(desk / "search.json", run("search", "essays", "sources", "--out", "found", "--format", "json"))
    run("report", "found", "--out", "search.html")

    write_dated_pages(desk)
    rules = ["--order-by", "date", "--skip-same", "series", "--rows", "passages", "--format", "csv"]
    write(desk / "passages.csv", run("search", "pages.jsonl", "--out", "dated", *rules))
    run("report", "dated", "--out", "pages.html")
    run("search", "pages.jsonl", "--out", "unordered")
    run("report", "unordered", "--out", "unordered.html")

    write_losses(desk)
    run("report", "losses", "loser", "winner", f"{LONG_NAME}=winner", "--out", "losses.html")

    # The truth traces a passage of `honest.txt` to a source with which it shares no word.
    shutil.copytree(desk / "essays", desk / "unpaired/susp")
    shutil.copytree(desk / "sources", desk / "unpaired/src")
    case = 'name="plagiarism" this_offset="0" this_length="50" source_offset="0" source_length="50"'
    truth = f'<document reference="honest.txt"><feature {case} source_reference="unused.txt"/></document>'
    write(desk / "unpaired/susp/honest.xml", truth)
    for name in ("half", MARKUP_NAME):
        write(desk / f"unpaired/susp/{name}.xml", f"<document reference={quoteattr(name + '.txt')}/>")
    run("run", "unpaired", "--out", "searched")
    run("report", "unpaired", "searched", "--by", "length", "--out", "searched.html")
