"""What the checks do with a page, again and again."""

from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

from playwright.sync_api import expect


def beside(page, name):
    """The path of a file in the folder of the open report."""
    return Path(url2pathname(urlparse(page.url).path)).with_name(name)


def open_report(page, name):
    page.goto(beside(page, name).as_uri())


def control(page, key):
    return page.locator(f"[name={key}]:visible")


def expect_open(page, name, system=None):
    expect(page.locator("#viewer")).to_have_attribute("data-pair", f"{name}-{name}-src.xml")
    if system:
        expect(page.locator("#viewer")).to_have_attribute("data-system", system)


def open_pair(page, name):
    control(page, "search").fill(name)
    page.click("#pair-table td.suspicious")
    expect_open(page, name)
    expect(page.locator("#viewer-heading")).to_be_focused()


def listed(page):
    return [name.removesuffix(".txt") for name in page.locator("#pair-table td.suspicious").all_text_contents()]


def pane(page, side):
    return page.locator(".text").nth(side)


def marks(page, side):
    script = "marks => marks.map(m => [m.className.replace(' selected', ''), m.textContent])"
    return pane(page, side).locator("mark").evaluate_all(script)


def passage(page):
    return page.locator("#passage option:checked")


def line_at_pointer(page, side):
    """The line of text beside the pointer in a pane's margin, which must be in view."""
    return pane(page, side).evaluate("""pane => {
        const frame = pane.getBoundingClientRect();
        const y = frame.top + parseFloat(pane.style.getPropertyValue("--pointer")) - pane.scrollTop + 8;
        const { startContainer: node, startOffset: at } = document.caretRangeFromPoint(frame.left + 40, y);
        return pane.contains(node) && node.data.slice(node.data.lastIndexOf("\\n", at) + 1).split("\\n")[0];
    }""")
