"""The browser tests of the HTML report. `../report.py` runs every `check_` function of these modules."""

from . import address, layout, lists, scores, viewer, without_truth

MODULES = [scores, lists, viewer, address, layout, without_truth]
