#!/usr/bin/env python3
"""Makes reports of an awkward little corpus with BINARY, and tests them in headless Chromium and Firefox.

It needs the Playwright of `.ci/requirements.txt`, Poppler's `pdftotext` and `pdftoppm`, and `chromium` and `firefox-esr`
on the PATH or in $CHROMIUM and $FIREFOX.
"""

import argparse
import os
import shutil
import sys
import tempfile
import traceback
from pathlib import Path

from playwright.sync_api import Error, expect, sync_playwright
from report_checks import MODULES
from report_checks.browsing import drawn
from report_checks.pages import make_pages

# These keep Chromium from calling any host of its own.
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PREFERENCES = {
    # These keep Firefox from calling any host of its own.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    # These keep the focus in the page after a download.
    "browser.download.alwaysOpenPanel": False,
    "focusmanager.testmode": True,
    # Playwright loses a page that Back takes from Firefox's cache.
    "browser.sessionhistory.max_total_viewers": 0,
}
PROGRAMS = {"chromium": "chromium", "firefox": "firefox-esr"}
WINDOW = {"width": 1280, "height": 900}


def launch(playwright, browser, downloads):
    program = shutil.which(os.environ.get(browser.upper(), PROGRAMS[browser]))
    if program is None:
        sys.exit(f"{PROGRAMS[browser]} is neither on the PATH nor in ${browser.upper()}")
    downloads.mkdir(exist_ok=True)
    common = {"executable_path": program, "downloads_path": downloads}
    if browser == "chromium":
        return playwright.chromium.launch(args=FLAGS, **common)
    # This channel drives an ordinary Firefox by WebDriver BiDi, where the default needs Playwright's own build.
    return playwright.firefox.launch(channel="moz-firefox", firefox_user_prefs=PREFERENCES, **common)


def run_checks(desk, browser, word):
    """Runs the checks whose names hold `word`, and gives the number that failed."""
    checks = {name: check for module in MODULES for name, check in vars(module).items() if name.startswith("check_")}
    faults, failed = [], 0
    with sync_playwright() as playwright:
        page = launch(playwright, browser, desk / "downloads").new_page(offline=True)
        page.on("pageerror", lambda error: faults.append(error.stack))
        # The browser reports here whatever the page tried to load.
        page.on("console", lambda message: faults.append(message.text))
        for name in [name for name in checks if word in name]:
            faults.clear()
            page.set_viewport_size(WINDOW)
            page.goto((desk / "report.html").as_uri() + f"?{name}")
            try:
                checks[name](drawn(page))
                assert not faults
                print(f"ok {browser} {name}", flush=True)
            except (AssertionError, Error):
                failed += 1
                print(f"FAILED {browser} {name}", traceback.format_exc(), *faults, sep="\n", flush=True)
    return failed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", metavar="BINARY", type=Path)
    parser.add_argument("--only", metavar="WORD", default="", help="run the checks whose names hold WORD")
    parser.add_argument("--browser", choices=PROGRAMS, help="run them in this browser alone")
    args = parser.parse_args()
    expect.set_options(timeout=30_000)
    with tempfile.TemporaryDirectory() as scratch:
        make_pages(args.binary.resolve(), Path(scratch))
        browsers = [args.browser] if args.browser else PROGRAMS
        sys.exit(sum(run_checks(Path(scratch), browser, args.only) for browser in browsers) > 0)


if __name__ == "__main__":
    main()
