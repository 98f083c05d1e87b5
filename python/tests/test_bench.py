"""`plagbench.bench`."""

from pathlib import Path

import plagbench
import pytest
from conftest import command_json


def experiment(systems):
    Path("paper").mkdir(exist_ok=True)
    Path("paper/x.toml").write_text(f"[corpora]\n01 = 'sample'\n[systems]\nBase = 'pan-baseline'\n{systems}\n")
    return "paper/x.toml"


def test_the_table_is_that_of_the_command_and_the_current_folder_stays():
    start = Path.cwd()
    table = plagbench.bench(experiment("Rival = 'sanchez-perez-2015'"))
    assert dict(table) == command_json("bench", "paper/x.toml")
    assert list(table.to_pandas()["corpus"]) == ["01", "01", "mean", "mean"]
    assert "(b) Rival &" in table.render("latex") and Path.cwd() == start
    assert list(plagbench.bench("paper/x.toml", systems="Rival", by="length", out="elsewhere")["mean"]) == ["Rival"]


def test_a_fault_raises_with_its_line_and_so_does_a_failed_cell_unless_that_is_allowed():
    with pytest.raises(plagbench.Error, match="^paper/x.toml, line 5: unknown key `metod`"):
        plagbench.bench(experiment("Rival.metod = 'topic'"))
    with pytest.raises(plagbench.Error, match="FAILED"):
        plagbench.bench(experiment("Dead.stream = 'false'"))
    assert plagbench.bench("paper/x.toml", allow_incomplete=True)["cells"]["01"]["Dead"]["status"] == "failed"
