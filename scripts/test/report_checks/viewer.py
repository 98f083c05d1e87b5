"""The side-by-side view."""

from playwright.sync_api import expect

from .browsing import control, expect_open, line_at_pointer, marks, open_pair, pane, passage
from .pages import ARABIC, MARKUP_NAME, TEXTS


def check_marks_count_code_points_in_the_exact_text(page):
    open_pair(page, "odd")
    assert tuple(page.locator("#panes .text").all_text_contents()) == TEXTS["odd"]
    assert marks(page, 0) == [["miss", "missed|"], ["hit", "found"], ["alarm", "|stray"]]
    assert marks(page, 1) == [["miss", "missed|"], ["hit", "found"], ["alarm", "\r\nstray"]]
    expect(page.locator("#panes br")).to_have_count(2)
    page.locator("#maps .system").last.click()
    assert marks(page, 0) == [["hit", "missed|found"]]


def check_a_click_brings_the_counterpart_into_view(page):
    open_pair(page, "long")
    for side in (0, 1):
        other = pane(page, 1 - side)
        other.evaluate("pane => pane.scrollTo(0, 0)")
        expect(other.locator("mark")).not_to_be_in_viewport()
        pane(page, side).locator("mark").click()
        expect(other.locator("mark")).to_be_in_viewport()


def check_arabic_runs_right_to_left_and_a_wrong_source_is_no_hit(page):
    open_pair(page, "arabic")
    expect(pane(page, 0)).to_have_css("direction", "rtl")
    assert marks(page, 0) == [["alarm miss", ARABIC[6:26]]]
    for counterpart in ("miss selected", "alarm selected"):
        pane(page, 0).locator("mark").click()
        expect(pane(page, 1).locator(".selected")).to_have_class(counterpart)


def check_passages_are_stepped_through_and_errors_alone(page):
    open_pair(page, "many")
    expect(page.locator("#passage-count")).to_have_text("201 of 470 passages")
    page.click("#next-passage")
    expect(passage(page)).to_contain_text("case 102: 100% found")
    control(page, "steps").select_option("errors")
    pane(page, 0).press("n")
    expect(page.locator("#passage-count")).to_have_text("2 of 2 errors")
    assert line_at_pointer(page, 1) == "Line 200 of the copy."
    page.click("#previous-passage")
    assert line_at_pointer(page, 1) == "Line 100 of the copy."
    expect(page.locator("#previous-passage")).to_be_disabled()


def check_n_and_p_work_before_any_click_and_in_a_menu_but_not_while_typing(page):
    page.keyboard.press("n")
    expect(page.locator("#passage-count")).to_have_text("2 of 2 passages")
    expect(pane(page, 0)).to_be_in_viewport()
    control(page, "show").press("p")
    expect(page.locator("#passage-count")).to_have_text("1 of 2 passages")
    expect(control(page, "show")).to_have_value("")
    control(page, "search").press_sequentially("plain")
    expect(control(page, "search")).to_have_value("plain")


def check_focus_follows_the_view_and_the_text_is_a_few_tabs_away(page):
    control(page, "search").fill("many")
    page.locator("#pair-table td button").first.press("Enter")
    expect(page.locator("#viewer-heading")).to_be_focused()
    for _ in range(11):
        page.keyboard.press("Tab")
    expect(pane(page, 0)).to_be_focused()


def check_a_click_in_the_map_goes_to_that_place(page):
    open_pair(page, "many")
    drawing = page.locator("#maps svg").last
    drawing.click(position={"x": drawing.bounding_box()["width"] * 180.5 / 236, "y": 4})
    expect_open(page, "many", MARKUP_NAME)
    assert line_at_pointer(page, 0) == line_at_pointer(page, 1) == "Line 180 of the copy."
    page.locator("#maps .system").first.click()
    expect_open(page, "many", "rough")
    assert line_at_pointer(page, 0) == "Line 180 of the copy."


def check_a_click_in_a_long_passage_goes_to_that_place(page):
    open_pair(page, "verse")
    pane(page, 0).evaluate("pane => pane.scrollTo(0, 5000)")
    pane(page, 0).click(position={"x": 60, "y": 200})
    assert pane(page, 0).evaluate("pane => pane.scrollTop") == 5000
    assert line_at_pointer(page, 0) == line_at_pointer(page, 1) == "Line 203 of the copy."
