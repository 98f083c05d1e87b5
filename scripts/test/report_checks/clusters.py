"""A search's clusters, and the filters of its findings."""

from playwright.sync_api import expect

from .browsing import address, control, drawn, export_button, marks, open_report, saved_rows, texts, visit
from .pages import CHANGED, NEWS, NEWS_BY_DATE, TALE


def occurrences(page):
    return texts(page, "#occurrence-table td[data-label=document]")


def documents(page):
    return sorted(texts(page, "#document-table td:first-child button"))


def sizes(page):
    return texts(page, "#cluster-table td[data-label=documents]")


def check_clusters_come_largest_first_with_their_occurrences_in_order_of_date(page):
    # The second search was not told about the dates.
    for report in ("pages.html", "unordered.html"):
        open_report(page, report)
        page.click("#list-clusters")
        assert sizes(page) == ["12", "3"]
        expect(page.locator("#cluster-table tbody td")).to_contain_text(["1840-01-15", "1851-01-15", NEWS[20:100]])
        assert occurrences(page) == NEWS_BY_DATE[:10]
    rows = saved_rows(page, export_button(page, "#occurrence-table", "Save CSV"))
    assert [row["id"] for row in rows] == NEWS_BY_DATE
    page.locator("#cluster-table .opening").last.click()
    assert occurrences(page) == ["tale-a", "tale-b", "tale-c"]


def check_any_two_occurrences_stand_side_by_side(page):
    open_report(page, "pages.html")
    page.click("#list-clusters")
    expect(page.locator("#panes .name")).to_have_text(NEWS_BY_DATE[:2])
    # These two are of one series, so the search did not align them.
    left, right = NEWS_BY_DATE[2], NEWS_BY_DATE[11]
    page.get_by_label(f"{left} on the left").click()
    page.locator("#cluster").get_by_label("Next page").click()
    page.get_by_label(f"{right} on the right").click()
    visit(page, address(page))
    expect(page.locator("#panes .name")).to_have_text([left, right])
    expect(page.get_by_label(f"{right} on the right")).to_be_checked()
    for side in (0, 1):
        [[_, text]] = marks(page, side)
        assert NEWS[20:-20] in text and len(text) < len(NEWS) + 20
    expect(page.locator("#verdict [value=right]")).to_be_disabled()


def check_findings_are_filtered_by_metadata(page):
    open_report(page, "pages.html")
    control(page, "is:series").select_option("Courier")
    assert documents(page) == sorted(NEWS_BY_DATE[1::3])
    control(page, "from:date").fill("1844")
    control(page, "to:date").fill("1847")
    assert documents(page) == sorted([NEWS_BY_DATE[4], NEWS_BY_DATE[7]])
    page.click("#list-clusters")
    assert sizes(page) == ["12"] and occurrences(page) == [NEWS_BY_DATE[4], NEWS_BY_DATE[7]]
    expect(page.locator("#cluster-facts")).to_contain_text("2 of 12 occurrences")
    control(page, "to:date").fill("31/12/1847")
    expect(page.locator("#filter-notes")).to_contain_text("date to is left out")


def check_the_text_of_passages_is_searched_and_no_other_text(page):
    open_report(page, "pages.html")
    own_words = texts(page, "#whole .text")[0][:40]
    # The phrase runs over the end of a sentence.
    control(page, "text").fill(" ".join(TALE.replace(".", "").upper().split()[28:32]))
    assert documents(page) == ["tale-b", "tale-c"]
    page.click("#list-clusters")
    assert sizes(page) == ["3"]
    control(page, "text").fill(CHANGED[1])
    assert sizes(page) == ["3"]
    control(page, "text").fill(own_words)
    assert sizes(page) == []
    expect(page.locator("#viewer")).to_be_hidden()
    page.click("#list-documents")
    assert documents(page) == []


def check_shared_words_stand_out_from_those_that_differ(page):
    open_report(page, "pages.html")
    control(page, "document").fill("tale-b")
    row = drawn(page).locator("#document-table tr", has=page.locator("td:first-child", has_text="tale-b"))
    row.get_by_text("tale-a").click()
    # `tale-b` has one other word, one in capitals, and a second of a word that both have.
    assert texts(page, "#panes .differs") == [CHANGED[1], TALE.split()[2], CHANGED[0]]
    paint = "node => [getComputedStyle(node).color, getComputedStyle(node).backgroundColor]"
    shared, differing = (page.locator(f"#panes {part}").first.evaluate(paint) for part in ("mark", ".differs"))
    assert shared[0] != differing[0] and differing[1] != "rgba(0, 0, 0, 0)"
