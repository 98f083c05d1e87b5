#!/usr/bin/env python3
"""Makes reports of an awkward little corpus with BINARY, and tests them in headless Chromium.

It needs `pip install playwright`, and `chromium` on the PATH or in $CHROMIUM.
"""

import argparse
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from playwright.sync_api import Page, expect, sync_playwright

Annotation = tuple[int, int, int, int]

MARKUP = "</script><!--<script><img src=x onerror=alert(1)>&amp;"
MARKUP_NAME = "<img src=x onerror=alert(1)>"
LEAD = f"𝒜😀\r\n\0a\rb {MARKUP} "
FILLER = "A line that only takes up room.\n"
ARABIC = "كتب الباحث مقالة قصيرة عن تاريخ المدينة. "
COPIED = "The kettle was on the stove, and nobody watched it. "
CLEAN_PAIRS = 12

TEXTS = {
    "odd": (LEAD + "missed|found|stray" + LEAD, "😀missed|found\r\nstray"),
    "long": (FILLER * 300 + COPIED + FILLER * 300, FILLER * 9000 + COPIED + FILLER * 300),
    "arabic": (ARABIC * 9, ARABIC * 9),
} | {f"clean{n:02}": (f"Own words {n}.", f"Other words {n}.") for n in range(CLEAN_PAIRS)}
LONG_CASE = (len(FILLER) * 300, len(COPIED), len(FILLER) * 9000, len(COPIED))
TRUTH = {"odd": [(len(LEAD), 12, 1, 12)], "long": [LONG_CASE], "arabic": [(6, 20, 6, 20)]}
# In `arabic` it marks the right text, but traces it to the wrong place.
ROUGH = {"odd": [(len(LEAD) + 7, 11, 8, 12)], "long": [LONG_CASE], "arabic": [(6, 20, 90, 20)]}


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


def write_xml(folder: Path, feature: str, annotations: dict[str, list[Annotation]]) -> None:
    for name in TEXTS:
        features = "".join(
            f'<feature name="{feature}" this_offset="{a}" this_length="{b}" '
            f'source_reference="{name}.txt" source_offset="{c}" source_length="{d}"/>'
            for a, b, c, d in annotations.get(name, [])
        )
        xml = f'<document reference="{name}.txt">{features}</document>'
        write(folder / f"{name}-{name}.xml", xml)


def make_pages(binary: Path, desk: Path) -> None:
    for name, (susp, src) in TEXTS.items():
        write(desk / f"corpus/susp/{name}.txt", susp)
        write(desk / f"corpus/src/{name}.txt", src)
    write(desk / "corpus/pairs", "".join(f"{name}.txt {name}.txt\n" for name in TEXTS))
    shutil.copytree(desk / "corpus", desk / "truthless")
    write_xml(desk / "corpus" / f"02-{MARKUP_NAME}", "plagiarism", TRUTH)
    write_xml(desk / "rough", "detected-plagiarism", ROUGH)
    write_xml(desk / MARKUP_NAME, "detected-plagiarism", TRUTH)
    write(desk / "essay.txt", f"{LEAD}.\n\n{COPIED * 9}")
    write(desk / "article.txt", COPIED * 9)

    def run(*args: str) -> bytes:
        return subprocess.run([binary, *args], cwd=desk, check=True, stdout=subprocess.PIPE).stdout

    run("report", "corpus", "rough", MARKUP_NAME, "--out", "report.html")
    run("report", "truthless", "rough", "--out", "truthless.html")
    (desk / "align.html").write_bytes(run("align", "essay.txt", "article.txt", "--format", "html"))


def open_pair(page: Page, name: str) -> None:
    page.fill("#search", name)
    page.click("#pair-table tbody tr")
    expect(page.locator("#panes .name").first).to_have_text(f"{name}.txt")


def marks(page: Page, side: int) -> Any:
    script = "marks => marks.map(m => [m.className.replace(' selected', ''), m.textContent])"
    return page.locator(".text").nth(side).locator("mark").evaluate_all(script)


def first_names(page: Page, count: int) -> list[str]:
    return page.locator("#pair-table tbody td:first-child").all_text_contents()[:count]


def check_scores_have_intervals_and_plots(page: Page) -> None:
    expect(page.locator("#score-table .total .group").last).to_have_text("1.0000[1.000, 1.000]")
    expect(page.locator("#plots figure")).to_have_count(2)
    expect(page.locator("#plots figure").last.locator(".range")).to_have_count(2)
    page.select_option("#figure", "recall")
    # The mean of 10/24, 1 and 0.
    expect(page.locator("#score-table .total .group").first).to_contain_text("0.4722")


def check_names_stay_text(page: Page) -> None:
    expect(page.locator("#score-table th").last).to_have_text(f"(b) {MARKUP_NAME}")
    expect(page.locator("#score-table td").first).to_have_text(f"02-{MARKUP_NAME}")
    open_pair(page, "odd")
    expect(page.locator("img")).to_have_count(0)


def check_pairs_come_worst_first_and_can_be_sorted_filtered_and_paged(page: Page) -> None:
    assert first_names(page, 2) == ["arabic.txt", "odd.txt"]
    page.click("#next")
    expect(page.locator("#page")).to_have_text("11–15 of 15")
    for expected in (["arabic.txt", "clean00.txt"], ["odd.txt", "long.txt"]):
        page.click("#pair-table th button:text-is('suspicious')")
        assert first_names(page, 2) == expected
    page.select_option("#kind", "clean")
    expect(page.locator("#page")).to_have_text(f"1–10 of {CLEAN_PAIRS}")


def check_marks_count_code_points_in_the_exact_text(page: Page) -> None:
    open_pair(page, "odd")
    assert tuple(page.locator(".text").all_text_contents()) == TEXTS["odd"]
    assert marks(page, 0) == [["miss", "missed|"], ["hit", "found"], ["alarm", "|stray"]]
    assert marks(page, 1) == [["miss", "missed|"], ["hit", "found"], ["alarm", "\r\nstray"]]
    expect(page.locator(".text br")).to_have_count(2)
    page.locator("#maps button").last.click()
    assert marks(page, 0) == [["hit", "missed|found"]]


def check_a_click_brings_the_counterpart_into_view(page: Page) -> None:
    open_pair(page, "long")
    panes = page.locator(".text")
    for side in (0, 1):
        other = panes.nth(1 - side)
        other.evaluate("pane => pane.scrollTo(0, 0)")
        expect(other.locator("mark")).not_to_be_in_viewport()
        panes.nth(side).locator("mark").click()
        expect(other.locator("mark")).to_be_in_viewport()


def check_arabic_runs_right_to_left_and_a_wrong_source_is_no_hit(page: Page) -> None:
    open_pair(page, "arabic")
    expect(page.locator(".text").first).to_have_css("direction", "rtl")
    assert marks(page, 0) == [["alarm miss", ARABIC[6:26]]]
    for counterpart in ("miss selected", "alarm selected"):
        page.locator(".text mark").first.click()
        expect(page.locator(".text").last.locator(".selected")).to_have_class(counterpart)


def check_the_address_leads_back_to_the_pair(page: Page) -> None:
    open_pair(page, "clean07")
    page.reload()
    expect(page.locator(".text").first).to_have_text("Own words 7.")


def check_without_truth_detections_are_not_judged(page: Page) -> None:
    page.goto(page.url.replace("report.html", "truthless.html"))
    open_pair(page, "odd")
    assert marks(page, 0) == [["found", "found|stray"]]
    expect(page.locator("#scores")).to_be_hidden()


def check_align_writes_the_same_view(page: Page) -> None:
    page.goto(page.url.replace("report.html", "align.html"))
    expect(page.locator(".text").first).to_contain_text(MARKUP)
    expect(page.locator(".text").last.locator("mark.found").first).to_contain_text("kettle")
    expect(page.locator("#pairs")).to_be_hidden()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", metavar="BINARY", type=Path)
    binary = parser.parse_args().binary.resolve()
    chromium = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    if chromium is None:
        parser.error("Chromium is neither on the PATH nor in $CHROMIUM")

    faults: list[object] = []
    expect.set_options(timeout=30_000)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        make_pages(binary, Path(scratch))
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(offline=True)
        page.on("pageerror", lambda error: faults.append(error))
        # The browser reports here whatever the page tried to load.
        page.on("console", lambda message: faults.append(message.text))
        for name, check in list(globals().items()):
            if name.startswith("check_"):
                page.goto(Path(scratch, "report.html").as_uri())
                check(page)
                assert not faults, faults
                print(f"ok {name}")


if __name__ == "__main__":
    main()
