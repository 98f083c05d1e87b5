"""The tables of scores, and the plots."""

import re
from xml.etree import ElementTree

from playwright.sync_api import expect

from .browsing import beside, control, downloaded, expect_open, listed, marks, open_pair, open_report, passage
from .pages import LONG_NAME, MARKUP_NAME


def row(page, number):
    return page.locator("#score-table tbody tr").nth(number)


def check_scores_have_intervals_and_follow_the_chosen_figure(page):
    control(page, "figure").select_option("recall")
    # Of 252 cases, `rough` misses three, and finds 10/24 of another.
    expect(row(page, 3).locator(".group button").first).to_have_text(f"{(248 + 10 / 24) / 252:.4f}")
    expect(row(page, 1).locator(".group").last).to_have_text("1.0000[1.000, 1.000]")
    expect(page.locator("#plots svg > title").last).to_have_text("all: recall")


def check_a_single_pair_has_no_interval(page):
    open_report(page, "searched.html")
    expect(page.locator("#breakdowns td.group").first).to_have_text(re.compile(r"^0.0000granularity 1.000 [^[]*$"))
    expect(page.locator("#breakdowns .marker").first).to_be_visible()
    expect(page.locator("#breakdowns path.interval")).to_have_count(0)


def check_a_clean_category_shows_only_its_false_alarms(page):
    expect(row(page, 0).locator(".group")).to_have_text(["1 of 12false alarms", "0 of 12false alarms"])
    page.get_by_text("All measures").click()
    expect(page.locator("#measure-table tbody tr").first).to_have_text("01-cleanrough1 of 12")
    expect(page.locator("#test-table")).not_to_contain_text("01-clean")
    assert [path.name for path in beside(page, "plots").glob("*clean*")] == [
        "category-01-clean-share-of-pairs-with-a-false-alarm.svg"
    ]


def check_names_stay_text_and_a_category_named_all_is_its_own_row(page):
    expect(page.locator("#score-table th").last).to_have_text(MARKUP_NAME)
    names = ["01-clean", f"02-{MARKUP_NAME}", "all/", "all"]
    expect(page.locator("#score-table td:first-child")).to_have_text(names)
    expect(page.locator("#plots svg > title")).to_contain_text(names)
    open_pair(page, "odd")
    expect(page.locator("img, b")).to_have_count(0)


def check_a_saved_plot_is_the_file_that_the_command_writes(page):
    for link in ["#plots a >> nth=1", "#breakdowns a >> nth=0", "#curve a"]:
        written = beside(page, "plots") / page.get_attribute(link, "download")
        assert downloaded(page, page.locator(link)) == written.read_bytes()
        texts = [text.text for text in ElementTree.parse(written).findall("{*}text")]
        assert any(text.startswith(MARKUP_NAME) for text in texts), texts


def check_axes_fit_so_that_no_interval_hides_under_its_marker(page):
    plot = page.locator("#plots figure").nth(1)
    interval, marker = (plot.locator(part).first.bounding_box() for part in (".interval", ".marker"))
    assert interval["width"] > 100, interval
    narrowest = plot.locator(".interval").last.bounding_box()
    assert narrowest["height"] > 1.5 * marker["height"], (narrowest, marker)


def check_a_long_name_is_whole_in_a_plot_and_does_not_shrink_it(page):
    open_report(page, "losses.html")
    measure = """svg => {
        const frame = svg.getBoundingClientRect();
        const lines = [...svg.querySelectorAll("text")];
        const outside = lines.filter(line => line.getBoundingClientRect().right > frame.right + 1);
        return [frame.width / svg.viewBox.baseVal.width, outside.length, lines.map(line => line.textContent).join("")];
    }"""
    for plot in ("#plots svg", "#curve svg"):
        scale, outside, text = page.locator(plot).first.evaluate(measure)
        assert scale > 0.85 and outside == 0 and LONG_NAME in text, (plot, scale, outside, text)


def check_recall_by_an_attribute_leads_to_its_misses(page):
    cells = page.locator("#breakdowns tbody tr", has_text="<b>").first.locator("td")
    expect(cells.nth(2)).to_have_text("2")
    expect(cells.nth(3).locator("button")).to_have_text(f"{10 / 24 / 2:.4f}")
    cells.nth(3).locator("button").click()
    expect_open(page, "arabic", "rough")
    assert listed(page) == ["arabic", "odd"]
    expect(passage(page)).to_contain_text("llm: <b>")


def check_confidences_give_a_curve_and_show_in_the_viewer(page):
    # Leaving out the two detections that are wholly wrong is best.
    expect(page.locator("#threshold-table tbody td")).to_contain_text(["rough", "0.75"])
    expect(page.locator("#curve .caption")).to_contain_text("read off the scored corpus")
    expect(page.locator("#curve path.curve")).to_have_count(1)
    open_pair(page, "clean03")
    expect(passage(page)).to_contain_text("detection 1: false alarm, confidence 0.125")


def check_a_variant_of_plagdet_is_named_wherever_it_stands(page):
    open_report(page, "failed.html")
    page.get_by_text("All measures").click()
    open_pair(page, "odd")
    # Firefox runs the texts of a plot together.
    before = set(re.findall(r"([a-z]*)\W*plagdet", page.locator("body").inner_text().lower()))
    assert before == {"normalized", "macro", "micro"}, before


def check_wins_name_the_system_that_was_beaten(page):
    open_report(page, "failed.html")
    expect(page.locator("#score-table th.group")).to_have_text(["b", "a (INCOMPLETE)"])
    expect(row(page, 3).locator(".group").first.locator(".beats")).to_have_text("beats a")


def check_a_failed_pair_does_not_look_like_misses(page):
    open_report(page, "failed.html")
    control(page, "system").select_option("a")
    control(page, "show").select_option("misses")
    control(page, "search").fill("verse")
    assert listed(page) == []
    control(page, "search").fill("")
    control(page, "show").select_option("unfinished")
    assert sorted(listed(page)) == ["many", "verse"]
    page.locator("#pair-table tr", has_text="verse").get_by_text("failed").click()
    expect_open(page, "verse", "a")
    expect(page.locator("#status")).to_contain_text("a failed on this pair")
    assert [kind for kind, _ in marks(page, 0)] == ["case"]
