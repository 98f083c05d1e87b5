import datetime
import doctest
import os

import pandas
import plagbench
import pytest
from conftest import REPOSITORY, command, command_json

SAMPLE = REPOSITORY / "corpora/sample"
PASSAGE = (
    "=The mill pond freezes from its northern bank first,\nbecause the alders keep the low winter sun away from the "
    "shallows, and the ducks gather where the stream comes in and holds a patch of water open until February."
)
PAGES = [
    {"id": "007", "text": f"Swifts nest under the station roof.\n\n{PASSAGE}", "date": datetime.date(1965, 1, 4)},
    {"id": "008", "text": PASSAGE, "date": datetime.date(1835, 12, 7), "author": float("nan")},
    {"id": "009", "text": "Fog lies in the orchard on cold mornings.", "date": datetime.date(1900, 1, 1)},
]


def test_a_search_of_paths_gives_what_the_command_prints_and_leaves_no_folder():
    found = plagbench.search(SAMPLE / "susp", SAMPLE / "src")
    assert os.listdir() == []
    line = ("search", SAMPLE / "susp", SAMPLE / "src", "--out", "run")
    for rows in ("documents", "passages", "clusters"):
        table = getattr(found, rows)
        assert dict(table) == command_json(*line, "--rows", rows)
        assert table.render("csv") == command(*line, "--rows", rows, "--format", "csv").stdout
        assert len(table.to_pandas()) >= 5


@pytest.mark.parametrize("form", [list, iter, pandas.DataFrame])
def test_documents_in_memory_keep_their_names_texts_and_metadata(form):
    found = plagbench.search(form(PAGES), order_by="date")
    [row] = found.passages.to_pandas().to_dict("records")
    assert (row["document"], row["source"], row["source_date"]) == ("007", "008", "1835-12-07")
    assert row["source_text"] == PASSAGE[row["source_offset"] :][: row["source_length"]] and "\n" in row["source_text"]
    assert list(found.clusters.to_pandas()["id"]) == ["008", "007"]
    assert list(found.documents.to_pandas()["document"]) == ["007"]


def test_no_findings_are_a_table_with_its_columns_and_a_mistake_is_named():
    found = plagbench.search(PAGES, exclude_text=[{"id": "question", "text": PASSAGE}])
    assert found.passages.to_pandas().empty and "this_text" in found.passages.to_pandas()
    with pytest.raises(plagbench.Error, match="`year`"):
        plagbench.search(PAGES, order_by="year")
    with pytest.raises(TypeError, match="dicts"):
        plagbench.search(["one text", "another"])


def test_the_docstring():
    failed, attempted = doctest.testmod(plagbench._search)
    assert attempted and not failed
