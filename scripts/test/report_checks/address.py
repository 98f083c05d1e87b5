"""Back, Forward, reloading and bookmarks."""

from playwright.sync_api import expect

from .browsing import (
    address,
    beside,
    control,
    drawn,
    expect_open,
    line_at_pointer,
    listed,
    open_pair,
    pane,
    passage,
    reload,
    travel,
    visit,
)


def choose_recall_and_misses(page):
    control(page, "figure").select_option("recall")
    control(page, "show").select_option("misses")


def expect_recall_and_misses(page):
    expect(control(page, "show")).to_have_value("misses")
    expect(control(page, "figure")).to_have_value("recall")
    expect(page.locator("#score-caption")).to_contain_text("macro recall")
    expect(page.locator("#pair-table td.suspicious")).to_have_text(["arabic.txt", "odd.txt", "many.txt"])


def check_back_and_forward_restore_the_controls_with_what_they_show(page):
    choose_recall_and_misses(page)
    travel(page, -1)
    expect(control(page, "show")).to_have_value("")
    assert len(listed(page)) == 10
    travel(page, -1)
    expect(control(page, "figure")).to_have_value("plagdet")
    expect(page.locator("#score-caption")).to_contain_text("macro plagdet")
    travel(page, 1)
    travel(page, 1)
    expect_recall_and_misses(page)


def check_coming_back_from_another_page_restores_the_view(page):
    choose_recall_and_misses(page)
    drawn(page).goto("about:blank")
    page.go_back()
    expect_recall_and_misses(page)


def check_back_returns_to_the_last_pair_at_its_passage(page):
    page.locator("#pair-table td.suspicious", has_text="many").click()
    expect_open(page, "many")
    page.click("#next-passage")
    page.click("#next-passage")
    page.locator("#pair-table td.suspicious", has_text="odd").click()
    expect_open(page, "odd")
    travel(page, -1)
    expect_open(page, "many")
    expect(passage(page)).to_contain_text("detection 101")
    expect(page.locator("#viewer-heading")).to_be_focused()
    travel(page, -1)
    expect_open(page, "arabic")


def check_a_typed_word_is_one_step_back(page):
    control(page, "search").press_sequentially("verse")
    expect_open(page, "verse")
    travel(page, -1)
    expect(control(page, "search")).to_have_value("")


def check_a_bookmark_holds_in_a_report_with_other_pairs_and_another_order_of_systems(page):
    page.get_by_text("All measures").click()
    open_pair(page, "many")
    page.locator("#maps .system").first.click()
    control(page, "steps").select_option("errors")
    page.click("#next-passage")
    page.goto(address(page).replace("report.html", "regenerated.html"))
    expect_open(page, "many", "rough")
    assert line_at_pointer(page, 0) == "Line 200 of the copy."
    expect(page.locator("#measure-table")).to_be_visible()
    expect(page.locator("#unknown li")).to_have_count(0)


def check_a_bookmark_names_the_systems_and_the_pair_that_were_shown_by_default(page):
    control(page, "show").select_option("losses")
    page.goto(address(page).replace("report.html", "regenerated.html"))
    expect_open(page, "arabic", "rough")
    assert listed(page) == ["arabic", "odd", "plain00", "many"]


def check_a_bookmark_of_a_pair_that_is_gone_opens_no_other(page):
    open_pair(page, "clean07")
    page.goto(f"{beside(page, 'regenerated.html').as_uri()}#{address(page).partition('#')[2]}&category=gone")
    expect(page.locator("#unknown li")).to_contain_text(["category “gone”", "clean07.txt"])
    expect(page.locator("#viewer")).to_be_hidden()


def check_a_reload_or_a_bookmark_while_reading_a_pair_lands_on_that_pair(page):
    open_pair(page, "many")
    page.keyboard.press("n")
    top = pane(page, 0).bounding_box()["y"]
    reload(page)
    assert abs(pane(page, 0).bounding_box()["y"] - top) < 2
    assert line_at_pointer(page, 0) == "Line 101 of the copy."
    visit(page, address(page))
    expect(pane(page, 0)).to_be_in_viewport(ratio=0.9)


def check_a_reload_lands_on_the_pair_that_was_scrolled_to(page):
    pane(page, 0).evaluate("pane => pane.scrollIntoView()")
    page.wait_for_function("() => location.hash.includes('section=viewer')")
    reload(page)
    expect(pane(page, 0)).to_be_in_viewport(ratio=0.9)


def check_a_bookmark_of_the_scores_lands_on_the_scores(page):
    open_pair(page, "many")
    page.locator("#scores").evaluate("section => section.scrollIntoView()")
    control(page, "figure").select_option("recall")
    visit(page, address(page))
    expect(page.locator("#score-table")).to_be_in_viewport(ratio=0.9)
    expect_open(page, "many")
