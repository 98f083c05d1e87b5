"""Tables on their way into a spreadsheet."""

from playwright.sync_api import expect

from .browsing import control, export_button, open_report, saved_rows
from .pages import MARKUP_NAME


def pasted(page):
    page.evaluate("document.body.append(document.createElement('textarea'))")
    page.locator("textarea").press("ControlOrMeta+v")
    expect(page.locator("textarea")).not_to_have_value("")
    return [line.split("\t") for line in page.locator("textarea").input_value().splitlines()]


def expect_the_scores(rows):
    assert rows[0] == ["category", "pairs", "cases", "b", "b note", "b interval", "b beats", *rows[0][7:]], rows[0]
    assert [len(row) for row in rows] == [len(rows[0])] * 5, rows
    assert rows[4][:3] == ["all", "29", "252"] and 0.9 < float(rows[4][3]) < 1 and rows[4][6] == "a", rows[4]


def check_a_copied_table_has_a_line_for_each_row_and_a_cell_for_each_score(page):
    open_report(page, "failed.html")
    export_button(page, "#score-table", "Copy").click()
    expect(page.get_by_text("Copied 4 rows.")).to_be_visible()
    expect_the_scores(pasted(page))


def check_a_selected_table_is_copied_by_rows_too(page):
    open_report(page, "failed.html")
    page.click("#scores h2")
    page.locator("#score-table").evaluate("table => getSelection().selectAllChildren(table)")
    page.keyboard.press("ControlOrMeta+c")
    expect_the_scores(pasted(page))


def check_every_table_has_copy_and_save_and_a_list_is_saved_with_all_its_pages(page):
    expect(page.locator("table:has(tr)")).to_have_count(page.locator(".card:has(table tr) + .export").count())
    control(page, "show").select_option("cases")
    rows = saved_rows(page, export_button(page, "#pair-table", "Save CSV"))
    assert len(rows) == 17
    split = next(row for row in rows if row["suspicious"] == "plain00.txt")
    assert (split["plagdet of rough"], split["difference"]) == ("0.63093", "-0.36907"), split
    assert split[f"granularity of {MARKUP_NAME}"] == "1"
