"""A search's documents, each whole with all its sources."""

import json

from playwright.sync_api import expect

from .browsing import address, beside, control, drawn, open_report, pane, printed_sheets, reload, texts, travel
from .pages import ESSAYS, MARKUP_NAME, story

ESSAY = f"{MARKUP_NAME}.txt"


def parts(page):
    """Each marked part of the whole document: its class, its numbers and its text."""
    numbers = "[...m.querySelectorAll('.number')].map(label => label.dataset.number)"
    return (
        drawn(page).locator("#whole mark").evaluate_all(f"all => all.map(m => [m.className, {numbers}, m.textContent])")
    )


def check_a_search_shows_documents_by_share_and_holds_only_their_texts(page):
    open_report(page, "search.html")
    printed = json.loads(beside(page, "search.json").read_text())["documents"]
    rows = page.locator("#document-table tbody tr")
    expect(rows.locator("td:first-child")).to_have_text([ESSAY, "half.txt"])
    expect(rows.locator("td:nth-child(2)")).to_have_text([f"{found['share']:.1%}" for found in printed])
    assert sorted(rows.first.locator("li button").all_text_contents()) == ["moon.txt", "sea.txt"]
    rows.first.get_by_text("sea.txt").click()
    expect(page.locator("#panes .name")).to_have_text([ESSAY, "sea.txt"])
    expect(pane(page, 1).locator("mark")).to_contain_text(story("mar")[50:-50])
    control(page, "document").fill("half")
    expect(rows).to_have_count(1)
    expect(page.locator("#whole h2")).to_have_text("half.txt")
    expect(page.locator("#viewer")).to_be_hidden()
    held = {document["name"] for document in json.loads(page.locator("#data").text_content())["documents"]}
    assert held == {ESSAY, "half.txt", "moon.txt", "sea.txt"}


def check_a_whole_document_shows_each_source_and_leads_to_it(page):
    open_report(page, "search.html")
    found = json.loads(beside(page, "search.json").read_text())["documents"][0]
    names = [source["name"] for source in found["sources"]]
    assert texts(page, "#whole .text") == [ESSAYS[MARKUP_NAME]]
    assert texts(page, "#sources button bdi") == names
    expect(page.locator("#whole-facts")).to_contain_text(f"{found['share']:.1%} reused, from 2 sources")
    for (kind, numbers, text), name, seed in zip(parts(page), ["sea.txt", "moon.txt"], ["mar", "crat"], strict=True):
        rank = names.index(name)
        assert (kind, numbers) == (f"source-{rank}", [str(rank + 1)]) and story(seed)[20:-20] in text

    page.locator("#whole mark").last.click()
    expect(page.locator("#panes .name")).to_have_text([ESSAY, "moon.txt"])
    expect(pane(page, 1).locator("mark.selected")).to_be_in_viewport()
    own = found["sources"][names.index("moon.txt")]["share"]
    expect(page.locator("#panes h3").first).to_contain_text(f"{found['share']:.1%} reused · {own:.1%} from this source")
    travel(page, -1)
    expect(page.locator("#whole mark").last).to_be_in_viewport()
    page.keyboard.press("p")
    assert "at=susp-" in address(page)
    page.locator("#sources button").first.click()
    page.click("#to-whole")
    expect(page.locator("#whole h2")).to_be_focused()


def check_each_of_several_sources_of_one_part_is_reached_by_its_number(page):
    open_report(page, "pages.html")
    control(page, "document").fill("tale-c")
    [[_, numbers, _]] = [part for part in parts(page) if len(part[2]) > 100]
    names = texts(page, "#sources button bdi")
    assert sorted(names) == ["tale-a", "tale-b"] and numbers[0] == "1"
    page.locator("#whole mark [data-number='2']").click()
    expect(page.locator("#panes .name")).to_have_text(["tale-c", names[1]])


def check_a_printed_document_is_whole_and_names_nobody_else(page):
    open_report(page, "pages.html")
    control(page, "document").fill("tale-a")
    drawn(page).locator("#document-table td:first-child button", has_text="tale-c").click()
    [own] = texts(page, "#whole .text")
    # The header and the footer have the page's title and address.
    text = "".join(printed_sheets(page, display_header_footer=True))
    assert all(word in text for word in [*own.split(), "tale-c", "Source 1", "Source 2"]), text
    assert not any(word in text for word in ["tale-a", "tale-b", "news", "Almanac"]), text
    reload(page)
    expect(control(page, "document")).to_have_value("tale-a")
    control(page, "paper").select_option("names")
    text = "".join(printed_sheets(page))
    assert "tale-a" in text and "tale-b" in text and "news" not in text
