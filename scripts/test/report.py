#!/usr/bin/env python3
"""Makes reports of an awkward little corpus with BINARY, and tests them in headless Chromium.

It needs `pip install playwright`, `chromium` on the PATH or in $CHROMIUM, and Poppler's `pdftotext` and `pdftoppm`.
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
WINDOW = {"width": 1280, "height": 900}


def launch(playwright):
    chromium = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    if chromium is None:
        sys.exit("Chromium is neither on the PATH nor in $CHROMIUM")
    return playwright.chromium.launch(executable_path=chromium, args=FLAGS)


def run_checks(desk, word):
    """Runs the checks whose names hold `word`, and gives the number that failed."""
    checks = {name: check for module in MODULES for name, check in vars(module).items() if name.startswith("check_")}
    faults, failed = [], 0
    with sync_playwright() as playwright:
        page = launch(playwright).new_page(offline=True)
        page.on("pageerror", lambda error: faults.append(error.stack))
        # The browser reports here whatever the page tried to load.
        page.on("console", lambda message: faults.append(message.text))
        for name in [name for name in checks if word in name]:
            faults.clear()
            page.set_viewport_size(WINDOW)
            page.goto((desk / "report.html").as_uri() + f"?{name}")
            try:
                checks[name](page)
                assert not faults
                print(f"ok {name}", flush=True)
            except (AssertionError, Error):
                failed += 1
                print(f"FAILED {name}", traceback.format_exc(), *faults, sep="\n", flush=True)
    return failed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", metavar="BINARY", type=Path)
    parser.add_argument("--only", metavar="WORD", default="", help="run the checks whose names hold WORD")
    args = parser.parse_args()
    expect.set_options(timeout=30_000)
    with tempfile.TemporaryDirectory() as scratch:
        make_pages(args.binary.resolve(), Path(scratch))
        sys.exit(run_checks(Path(scratch), args.only) > 0)


if __name__ == "__main__":
    main()
