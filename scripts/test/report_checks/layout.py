"""The page on paper, and on a phone."""

import re

from playwright.sync_api import expect

from .browsing import control, drawn, open_pair, open_report, pane, poppler, printed_sheets


def check_a_printout_has_both_texts_whole_and_their_marks(page):
    open_pair(page, "many")
    sheets = printed_sheets(page)
    text = "".join(sheets)
    assert [n for n in range(236) if text.count(f"Line {n:03} of the copy.") != 2] == []
    assert text.count("[case 101]") == 2

    number = str(next(n for n, sheet in enumerate(sheets, 1) if "[case 101]" in sheet))
    image = poppler(page, "pdftoppm", "-r", "40", "-f", number, "-l", number, "printed.pdf").split(b"\n", 3)[3]
    tints = [blue - red for red, blue in zip(image[::3], image[2::3], strict=True)]
    # Blue hits fill much of the sheet, and one line is the yellow of a miss.
    assert sum(tint > 20 for tint in tints) > len(tints) / 10
    assert sum(tint < -20 for tint in tints) > 100


def check_a_printed_table_has_its_heading_on_every_sheet(page):
    # Where ten rows meet the end of a sheet depends on the fonts, and a hundred always do.
    page.locator("#pair-table tbody").evaluate("body => body.innerHTML = body.innerHTML.repeat(10)")
    sheets = [sheet for sheet in printed_sheets(page) if "plain00-src.txt" in sheet]
    assert len(sheets) > 1 and all(re.search("cases +mean.* difference", sheet) for sheet in sheets), sheets


def cut_off(page):
    beyond = "all => all.filter(one => one.getBoundingClientRect().right > 420).map(one => one.outerHTML)"
    return drawn(page).locator("td, th, figure, select, input, button").evaluate_all(beyond)


def check_a_phone_shows_the_findings_of_a_search(page):
    page.set_viewport_size({"width": 420, "height": 800})
    open_report(page, "pages.html")
    expect(control(page, "from:date")).to_be_visible()
    assert cut_off(page) == []
    page.click("#list-clusters")
    assert cut_off(page) == []


def check_a_phone_shows_the_scores_and_one_text_above_the_other(page):
    page.set_viewport_size({"width": 420, "height": 800})
    for summary in page.locator("summary").all():
        summary.click()
    open_pair(page, "odd")
    assert cut_off(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 420
    for score in page.locator(":is(#score-table, #pair-table) td.group").all():
        expect(score).to_be_visible()
    upper, lower = (pane(page, side).bounding_box() for side in (0, 1))
    assert upper["width"] > 360 and lower["y"] > upper["y"] + upper["height"]
