"""Marking findings right or false."""

import csv

from playwright.sync_api import expect

from .browsing import beside, control, drawn, marks, open_report, passage, reload, saved_rows
from .pages import FORMULA


def open_tales(page, document, source):
    control(page, "document").fill(f"{document} {source}")
    row = drawn(page).locator("#document-table tr", has=page.locator("td:first-child", has_text=document))
    row.get_by_text(source).click()
    expect(page.locator("#panes .name")).to_have_text([document, source])


def check_verdicts_survive_a_reload_and_are_saved_with_the_passages_of_the_command(page):
    open_report(page, "pages.html")
    for source, verdict in [("tale-a", "right"), ("tale-b", "false")]:
        open_tales(page, "tale-c", source)
        page.click(f"#verdict [value={verdict}]")
    reload(page)
    expect(page.locator("#verdict [aria-pressed=true]")).to_have_attribute("value", "false")
    assert [kind for kind, _ in marks(page, 0)] == ["false"]

    rows = saved_rows(page, page.locator("#save-verdicts"))
    given = {(row["document"], row["source"], verdict) for row in rows if (verdict := row.pop("verdict"))}
    assert given == {("tale-c", "tale-a", "right"), ("tale-c", "tale-b", "false")}
    with beside(page, "passages.csv").open(newline="") as file:
        printed = list(csv.DictReader(file))
    for row in rows + printed:
        row["confidence"] = float(row["confidence"])
    assert rows == printed
    assert f"'{FORMULA}" in {row["source_series"] for row in rows}

    page.click("#verdict [value=false]")
    expect(passage(page)).not_to_contain_text("marked")
    page.click("#to-whole")
    expect(page.locator("#sources li", has_text="marked")).to_contain_text(["1 marked right"])


def check_a_verdict_holds_under_both_documents_and_in_the_cluster(page):
    open_report(page, "unordered.html")
    open_tales(page, "tale-b", "tale-a")
    page.click("#verdict [value=false]")
    open_tales(page, "tale-a", "tale-b")
    expect(passage(page)).to_contain_text("marked false")
    control(page, "document").fill("tale")
    page.click("#list-clusters")
    expect(page.locator("#cluster")).to_be_visible()
    expect(passage(page)).to_contain_text("marked false")


def check_a_browser_that_stores_nothing_says_so_and_still_saves(page):
    open_report(page, "align.html")
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') } }")
    page.click("#verdict [value=right]")
    expect(page.locator("#unstored")).to_be_visible()
    assert saved_rows(page, page.locator("#save-verdicts"))[0]["verdict"] == "right"
