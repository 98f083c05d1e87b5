"""What the checks do with a page, again and again."""

import csv
import io
import subprocess
import unicodedata
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

from playwright.sync_api import expect


def beside(page, name):
    """The path of a file in the folder of the open report."""
    return Path(url2pathname(urlparse(page.url).path)).with_name(name)


def drawn(page):
    """The page, once it has drawn all that it was asked to."""
    page.wait_for_function("() => document.getElementById('title')?.textContent && !document.body.ariaBusy", polling=10)
    return page


def address(page):
    return drawn(page).evaluate("location.href")


def visit(page, url):
    """Opens an address as a bookmark does, without the history's memory of the page."""
    page.goto("about:blank")
    page.goto(url)
    drawn(page)


def open_report(page, name):
    page.goto(beside(page, name).as_uri())
    drawn(page)


def reload(page):
    drawn(page).reload()
    drawn(page)


def travel(page, steps):
    """Goes back or forward within the page. In Firefox, Playwright's own `go_back` waits for a new page."""
    script = "steps => new Promise(done => { addEventListener('popstate', () => done()); history.go(steps) })"
    drawn(page).evaluate(script, steps)
    drawn(page)


def control(page, key):
    return page.locator(f'[name="{key}"]:visible')


def expect_open(page, name, system=None):
    expect(drawn(page).locator("#viewer:visible")).to_have_attribute("data-pair", f"{name}-{name}-src.xml")
    if system:
        expect(page.locator("#viewer")).to_have_attribute("data-system", system)


def open_pair(page, name):
    control(page, "search").fill(name)
    drawn(page).click("#pair-table td.suspicious")
    expect_open(page, name)
    expect(page.locator("#viewer-heading")).to_be_focused()


def texts(page, selector):
    return drawn(page).locator(selector).all_text_contents()


def listed(page):
    return [name.removesuffix(".txt") for name in texts(page, "#pair-table td.suspicious")]


def pane(page, side):
    return drawn(page).locator("#panes .text").nth(side)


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
        const { offsetNode, offset } = document.caretPositionFromPoint(frame.left + 40, y);
        const before = new Range();
        before.setStart(pane, 0);
        before.setEnd(offsetNode, offset);
        const start = before.toString().lastIndexOf("\\n") + 1;
        return pane.contains(offsetNode) && pane.textContent.slice(start).split("\\n")[0];
    }""")


def downloaded(page, button):
    """The bytes of the file that a click saves. Playwright misses some downloads in Firefox, so the folder is watched."""
    folder = beside(page, "downloads")
    before = set(folder.iterdir())
    button.click()
    for _ in range(600):
        new = set(folder.iterdir()) - before
        if new and not any(path.suffix in (".part", ".crdownload") for path in new):
            [path] = new
            if content := path.read_bytes():
                return content
        page.wait_for_timeout(50)
    raise AssertionError("nothing was saved")


def saved_rows(page, button):
    return list(csv.DictReader(io.StringIO(downloaded(page, button).decode("utf-8-sig"), newline="")))


def export_button(page, table, name):
    return page.locator(f".card:has(> {table}) + .export").get_by_text(name, exact=True)


def poppler(page, *command):
    return subprocess.run(command, cwd=beside(page, "plots").parent, check=True, capture_output=True).stdout


def printed_sheets(page, **options):
    """Prints to `printed.pdf`, and gives the text of each sheet."""
    # Playwright gives the paper's size in inches, and Firefox takes it for centimetres.
    unit = "in" if page.context.browser.browser_type.name == "firefox" else "cm"
    # As a browser's print dialogue does by default, this leaves out backgrounds that the page does not insist on.
    drawn(page).pdf(path=beside(page, "printed.pdf"), width=f"21{unit}", height=f"29.7{unit}", **options)
    text = poppler(page, "pdftotext", "-layout", "printed.pdf", "-").decode()
    # Firefox prints ligatures as characters of their own.
    return unicodedata.normalize("NFKC", text).split("\f")[:-1]
