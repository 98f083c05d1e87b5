import dataclasses
import json
from pathlib import Path

import numpy
import plagbench
import pytest
from conftest import command, command_json


def baseline(susp, src):
    return plagbench.align(susp, src, "pan-baseline")


def write_lines(name, objects):
    Path(name).write_text("".join(json.dumps(it) + "\n" for it in objects))
    return name


def write_detections(name, corpus, detector):
    passages = lambda pair: [dataclasses.asdict(it) for it in detector(pair.susp, pair.src)]
    return write_lines(name, ({"id": pair.id, "detections": passages(pair)} for pair in corpus))


def test_python_and_the_command_give_the_same_figures():
    corpus = plagbench.Corpus("sample")
    folder = plagbench.run("sample")
    printed = command_json("eval", "sample", folder, "--by", "length")
    assert 0.5 < printed["all"]["macro"]["plagdet"] < 1
    assert dict(plagbench.evaluate("sample", folder, by="length")) == printed

    detections = {pair.id: plagbench.align(pair.susp, pair.src) for pair in corpus}
    assert plagbench.score({pair.id: pair.cases for pair in corpus}, detections) == printed["all"]
    of_function = plagbench.evaluate(corpus, plagbench.align)
    assert (of_function["all"], of_function["categories"]) == (printed["all"], printed["categories"])

    stored = {"baseline": write_detections("baseline.jsonl", corpus, baseline), "learned": folder}
    table = plagbench.compare("sample", stored, measure="normalized")
    words = ["compare", "sample", *(f"{name}={path}" for name, path in stored.items()), "--measure=normalized"]
    for format in ["table", "csv", "json", "markdown", "latex"]:
        assert table.render(format) == command(*words, "--format", format).stdout
    mixed = plagbench.compare("sample", {**stored, "baseline": baseline}, measure="normalized").to_pandas()
    assert mixed.drop(columns="seconds_per_pair").equals(table.to_pandas().drop(columns="seconds_per_pair"))
    assert (mixed[mixed.category == "all"].seconds_per_pair > 0).all()


def test_pairs_that_share_a_document_count_its_characters_once():
    for name in ["susp/a.txt", "susp/b.txt", "src/c.txt"]:
        Path("corpus", name).parent.mkdir(parents=True, exist_ok=True)
        Path("corpus", name).write_text("word " * 20)
    Path("corpus/pairs").write_text("a.txt c.txt\nb.txt c.txt\n")
    for name in "ab":
        case = 'this_offset="0" this_length="50" source_reference="c.txt" source_offset="0" source_length="50"'
        xml = f'<document reference="{name}.txt"><feature name="plagiarism" {case}/></document>'
        Path(f"corpus/{name}-c.xml").write_text(xml)
    truth = {pair.id: pair.cases for pair in plagbench.Corpus("corpus")}
    assert plagbench.score(truth, {"a-c": [(0, 50, 0, 50)]})["micro"]["recall"] == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    "passages",
    [
        [(0, 50, 40, 50)],
        [[0, 50, 40, 50, 0.9]],
        [{"this_offset": 0, "this_length": 50, "source_offset": 40, "source_length": 50, "note": object()}],
        [plagbench.Detection(0, 50, 40, 50, numpy.float32(0.5))],
        numpy.array([[0, 50, 40, 50]]),
        numpy.array([[0, 50, 40, 50, 0.9]]),
    ],
)
def test_a_passage_may_have_any_of_its_forms(passages):
    scores = plagbench.score({1: [plagbench.Case(0, 100, 40, 100)], 2: []}, {1: passages})
    assert (scores["macro"]["precision"], scores["macro"]["recall"], scores["normalized"]) == (1, 0.5, None)


@pytest.mark.parametrize(
    ("detections", "cause"),
    [
        ({"p2": []}, "no pair 'p2'"),
        ({"p1": None}, "list of passages"),
        ({"p1": (0, 5, 0, 5)}, "a passage is"),
        ({"p1": [(0, 5)]}, "a passage is"),
        ({"p1": [(0, 5.5, 0, 5)]}, "this_length"),
        ({"p1": [{"this_offset": 0}]}, "this_length"),
        ({"p1": [(0, 5, 0, 5, float("nan"))]}, "NaN"),
        ({"p1": [(0, -5, 0, 5)]}, "negative length"),
    ],
)
def test_detections_that_cannot_be_used_are_refused_with_the_cause(detections, cause):
    with pytest.raises(plagbench.Error, match=cause):
        plagbench.score({"p1": [(0, 5, 0, 5)]}, detections)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: plagbench.align("a", "b", "best"), "unknown method `best`"),
        (lambda: plagbench.align("a", "b", "pan-baseline", parameters={"window": "x"}), "`window`"),
        (lambda: plagbench.Corpus("nowhere"), "nowhere"),
        (lambda: plagbench.Corpus("sample", categories="none"), "none"),
        (lambda: plagbench.Corpus("sample", pairs="some"), "with-cases"),
        (lambda: plagbench.evaluate("sample", "no-run"), "no-run"),
        (lambda: plagbench.evaluate("sample", lambda susp, src: 1 / 0), "failed on the pair `.+`: ZeroDivisionError"),
        (lambda: plagbench.evaluate("sample", lambda susp, src: [(10**6, 5, 0, 5)]), "outside the text"),
        (lambda: plagbench.compare("sample", {"one": baseline}), "two or more"),
        (lambda: plagbench.run("sample", "learned", stream="true"), "only one of"),
    ],
)
def test_an_error_names_its_cause(call, cause):
    with pytest.raises(plagbench.Error, match=cause):
        call()


def test_truth_takes_whole_floats_and_refuses_negative_numbers():
    assert plagbench.score({"p": numpy.array([[0.0, 10, 0, 10]])}, {"p": [(0, 5, 0, 5)]})["macro"]["recall"] == 0.5
    with pytest.raises(plagbench.Error, match="cases for `p`.*from 0"):
        plagbench.score({"p": [(0, -5, 0, 5)]}, {})


def test_offsets_index_python_strings():
    shared = "barn owls hunt by ear 🦉 in the\r\ndark of a long winter night"
    susp, src = f"😀 é\r\n{shared}", f"ü {shared}"
    [found] = plagbench.align(susp, src, "pan-baseline", parameters={"window": 10})
    assert susp[found.susp_slice] == src[found.src_slice] == shared

    case = {"this_offset": 5, "this_length": len(shared), "source_offset": 2, "source_length": len(shared), "llm": "x"}
    [pair] = plagbench.Corpus(write_lines("c.jsonl", [{"id": "p", "susp": susp, "src": src, "cases": [case]}]))
    assert (pair.id, pair.susp[pair.cases[0].susp_slice], pair.cases[0].attributes) == ("p", shared, {"llm": "x"})


def test_an_incomplete_run_has_no_score_unless_asked():
    Path("some.py").write_text("import plagbench\nplagbench.serve(lambda susp, src: [][: 1 // (len(susp) % 2)])")
    with pytest.raises(plagbench.Error, match="(?s)pairs failed.*ZeroDivisionError"):
        plagbench.run("sample", stream="python3 some.py", out="run", workers=1)
    with pytest.raises(plagbench.Error, match="allow_incomplete"):
        plagbench.evaluate("sample", "run")
    assert "INCOMPLETE" in repr(plagbench.evaluate("sample", "run", allow_incomplete=True))


def test_a_table_shows_in_a_notebook_and_goes_into_pandas():
    table = plagbench.evaluate("sample", baseline)
    assert table._repr_markdown_().startswith("| ")
    frame = table.to_pandas().set_index("category")
    assert frame.loc["all", "macro_plagdet"] == pytest.approx(table["all"]["macro"]["plagdet"], abs=1e-12)
