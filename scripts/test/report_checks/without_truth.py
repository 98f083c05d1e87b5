"""The pages that show detections and no scores: of a corpus without truth, of `align`, and of a search."""

import json
import re

from playwright.sync_api import expect

from .browsing import beside, control, marks, open_pair, open_report, pane
from .pages import MARKUP, MARKUP_NAME, story


def check_without_truth_detections_are_not_judged(page):
    open_report(page, "truthless.html")
    open_pair(page, "odd")
    assert marks(page, 0) == [["found", "found|stray"]]
    expect(page.locator("#scores")).to_be_hidden()
    # The source has 20 characters, and 12 of them are in the detection.
    expect(page.locator("#panes h3").last).to_contain_text("60.0% reused")


def check_align_shows_the_shares_of_the_terminal_with_a_legend(page):
    open_report(page, "align.html")
    expect(pane(page, 0)).to_contain_text(MARKUP)
    expect(pane(page, 1).locator("mark.found").first).to_contain_text("kettle")
    susp, src = re.findall(r"[\d.]+%", beside(page, "align.txt").read_text())
    expect(page.locator("#panes .length")).to_contain_text([f"{susp} reused", f"{src} reused"])
    expect(page.locator("#legend mark.found")).to_be_visible()
    expect(page.locator("#pairs")).to_be_hidden()


def check_a_search_shows_documents_by_share_and_holds_only_their_texts(page):
    open_report(page, "search.html")
    printed = json.loads(beside(page, "search.json").read_text())["documents"]
    rows = page.locator("#document-table tbody tr")
    expect(rows.locator("td:first-child")).to_have_text([f"{MARKUP_NAME}.txt", "half.txt"])
    expect(rows.locator("td:nth-child(2)")).to_have_text([f"{found['share']:.1%}" for found in printed])
    assert sorted(rows.first.locator("li button").all_text_contents()) == ["moon.txt", "sea.txt"]
    rows.first.get_by_text("sea.txt").click()
    expect(page.locator("#panes .name")).to_have_text([f"{MARKUP_NAME}.txt", "sea.txt"])
    expect(pane(page, 1).locator("mark")).to_contain_text(story("mar")[50:-50])
    control(page, "document").fill("half")
    expect(rows).to_have_count(1)
    held = {document["name"] for document in json.loads(page.locator("#data").text_content())["documents"]}
    assert held == {f"{MARKUP_NAME}.txt", "half.txt", "moon.txt", "sea.txt"}
