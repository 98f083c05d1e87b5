"""The page on paper, and on a phone."""

import subprocess

from playwright.sync_api import expect

from .browsing import beside, open_pair, pane


def check_a_printout_has_both_texts_whole_and_their_marks(page):
    open_pair(page, "many")
    # As a browser's print dialogue does by default, this leaves out backgrounds that the page does not insist on.
    page.pdf(path=beside(page, "printed.pdf"))

    def poppler(*command):
        return subprocess.run(command, cwd=beside(page, "plots").parent, check=True, capture_output=True).stdout

    text = poppler("pdftotext", "-layout", "printed.pdf", "-").decode()
    assert [n for n in range(236) if text.count(f"Line {n:03} of the copy.") != 2] == []
    assert text.count("[case 101]") == 2

    number = str(next(n for n, sheet in enumerate(text.split("\f"), 1) if "[case 101]" in sheet))
    image = poppler("pdftoppm", "-r", "40", "-f", number, "-l", number, "printed.pdf").split(b"\n", 3)[3]
    tints = [blue - red for red, blue in zip(image[::3], image[2::3], strict=True)]
    # Blue hits fill much of the sheet, and one line is the yellow of a miss.
    assert sum(tint > 20 for tint in tints) > len(tints) / 10
    assert sum(tint < -20 for tint in tints) > 100


def check_a_phone_shows_the_scores_and_one_text_above_the_other(page):
    page.set_viewport_size({"width": 420, "height": 800})
    for summary in page.locator("summary").all():
        summary.click()
    open_pair(page, "odd")
    cut_off = """cells => cells.filter(cell => cell.getBoundingClientRect().right > 420).map(cell => cell.outerHTML)"""
    assert page.locator("td, th, figure, select, button").evaluate_all(cut_off) == []
    assert page.evaluate("document.documentElement.scrollWidth") == 420
    for score in page.locator(":is(#score-table, #pair-table) td.group").all():
        expect(score).to_be_visible()
    upper, lower = (pane(page, side).bounding_box() for side in (0, 1))
    assert upper["width"] > 380 and lower["y"] > upper["y"] + upper["height"]
