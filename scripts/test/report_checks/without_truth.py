"""The pages that show detections and no scores: of a corpus without truth, and of `align`."""

import re

from playwright.sync_api import expect

from .browsing import beside, marks, open_pair, open_report, pane
from .pages import MARKUP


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
    expect(page.locator("#legend mark.found").first).to_be_visible()
    expect(page.locator("#pairs")).to_be_hidden()
