"""The browser tests of the HTML report. `../report.py` runs every `check_` function of these modules."""

from . import address, clusters, documents, layout, lists, scores, tables, verdicts, viewer, without_truth

MODULES = [scores, tables, lists, viewer, address, layout, without_truth, documents, clusters, verdicts]
