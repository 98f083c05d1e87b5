"""The list of pairs."""

from playwright.sync_api import expect

from .browsing import control, expect_open, line_at_pointer, listed, marks, open_pair, open_report, passage
from .pages import MARKUP_NAME


def check_pairs_come_worst_first_and_can_be_sorted_and_paged(page):
    assert listed(page)[:5] == ["arabic", "plain01", "clean03", "odd", "plain00"]
    page.locator("#pairs").get_by_label("Next page").click()
    expect(page.locator("#pairs .pager")).to_contain_text("11–20 of 29")
    for expected in (["arabic", "clean00"], ["verse", "plain11"]):
        page.click("#pair-table th button:text-is('suspicious')")
        assert listed(page)[:2] == expected


def check_filters_find_each_kind_of_error(page):
    for show, expected in {
        "errors": ["arabic", "clean03", "odd", "plain00", "many"],
        "misses": ["arabic", "odd", "many"],
        "whole-misses": ["arabic", "many"],
        "false-alarms": ["arabic", "clean03", "odd"],
        "whole-false-alarms": ["arabic", "clean03"],
        "splits": ["plain00"],
        "wins": ["plain01"],
    }.items():
        control(page, "show").select_option(show)
        assert listed(page) == expected, (show, listed(page))
    control(page, "show").select_option("clean")
    expect(page.locator("#pairs .pager")).to_contain_text("1–10 of 12")


def check_a_pair_opens_at_the_kind_of_error_that_is_listed(page):
    for show, expected in [("misses", "case 1: 41% found"), ("false-alarms", "detection 1: 43% right")]:
        control(page, "show").select_option(show)
        open_pair(page, "odd")
        expect(passage(page)).to_contain_text(expected)


def check_the_losses_of_one_system_to_another_are_listed_with_the_difference(page):
    control(page, "show").select_option("losses")
    assert listed(page) == ["arabic", "clean03", "odd", "plain00", "many"]
    # One case in two pieces has the plagdet 1 / log2(3).
    expect(page.locator("#pair-table [data-label=difference]").nth(3)).to_have_text("−0.369")
    page.click("#next-pair")
    expect_open(page, "clean03", "rough")
    page.locator("#maps .system").last.click()
    assert len(listed(page)) == 5
    control(page, "system").select_option(MARKUP_NAME)
    expect(control(page, "against")).to_have_value("rough")
    assert listed(page) == ["plain01"]


def check_another_system_keeps_the_open_pair_only_if_it_is_still_listed(page):
    page.locator("#pair-table td.suspicious", has_text="many").click()
    control(page, "system").select_option(MARKUP_NAME)
    expect_open(page, "many", MARKUP_NAME)
    expect(page.locator("#pair-table [aria-current=true]")).to_contain_text("many.txt")
    control(page, "system").select_option("rough")
    control(page, "show").select_option("errors")
    expect_open(page, "arabic")
    control(page, "system").select_option(MARKUP_NAME)
    expect_open(page, "plain01")
    control(page, "search").fill("arabic")
    expect(page.locator("#viewer")).to_be_hidden()


def check_where_it_loses_opens_on_the_case_that_was_lost(page):
    open_report(page, "losses.html")
    # Five blanks are an error too, but nothing to look at.
    open_pair(page, "lost")
    expect(passage(page)).to_contain_text("case 2: miss")
    for system, show, expected in [("loser", "losses", "case 3: miss"), ("winner", "wins", "case 3: 100% found")]:
        control(page, "system").select_option(system)
        control(page, "against").select_option("winner" if system == "loser" else "loser")
        control(page, "show").select_option(show)
        open_pair(page, "lost")
        expect(passage(page)).to_contain_text(expected)
        assert line_at_pointer(page, 0) == "Line 050 of the copy."


def check_a_click_on_a_score_opens_that_system_at_its_first_error(page):
    page.locator("#score-table .total button").last.click()
    expect_open(page, "plain01", MARKUP_NAME)
    control(page, "show").select_option("")
    page.locator("#pair-table tr", has_text="many").locator("td.group").first.click()
    expect_open(page, "many", "rough")
    expect(passage(page)).to_contain_text("case 101: miss")
    assert line_at_pointer(page, 0) == line_at_pointer(page, 1) == "Line 100 of the copy."


def check_a_pair_is_found_by_the_name_of_its_file(page):
    for query in ["odd-odd-src", "ODD-odd-src.xml", "runs/x/odd-odd-src.xml", "odd.txt odd-src.txt"]:
        control(page, "search").fill(query)
        assert listed(page) == ["odd"], query
    control(page, "search").fill("odd-long-src")
    expect(page.locator("#pairs .pager")).to_contain_text("no such pair")


def check_a_loss_through_granularity_is_shown(page):
    open_pair(page, "plain00")
    expect(page.locator("#pair-table td[data-system=rough]")).to_have_text(["0.63", "1.00", "1.00", "2.00"])
    expect(page.locator("#maps .card").first).to_contain_text("plagdet 0.63, granularity 2.00")
    expect(passage(page)).to_contain_text("100% found, in 2 pieces")


def check_a_run_that_searched_lists_its_findings_and_the_sources_that_it_missed(page):
    open_report(page, "searched.html")
    expect(page.locator("#document-table tbody tr")).to_have_count(2)
    expect(page.locator("#score-table .total")).to_contain_text("retrieval recall 0.0000")
    assert set(listed(page)) == {MARKUP_NAME, "half", "honest"}
    control(page, "show").select_option("not-retrieved")
    assert listed(page) == ["honest"]
    expect(page.locator("#status")).to_contain_text("did not retrieve the source")
    assert [kind for kind, _ in marks(page, 1)] == ["miss"]
    control(page, "document").fill("half")
    expect(page.locator("#whole h2")).to_have_text("half.txt")
    expect(page.locator("#viewer")).to_be_hidden()
