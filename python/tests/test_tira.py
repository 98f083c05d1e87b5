"""TIRA's own client, on local folders. A detector's client is refused every network connection."""

import gzip
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import plagbench
import pytest
from conftest import REPOSITORY, command_json

OFFLINE = """
import sys

def refuse_network(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        raise RuntimeError(f"no network: {event}")

sys.addaudithook(refuse_network)
"""

DETECTOR = """
import gzip
import json
import os
from pathlib import Path
from tira.io_utils import dataset_as_iterator
import plagbench

window = int(Path("settings.txt").read_text())
for pair in dataset_as_iterator(sys.argv[1], "text-alignment-corpus"):
    susp, src = pair["suspicious_document_id"], pair["source_document_id"]
    texts = pair["suspicious_document_text"], pair["source_document_text"]
    features = "".join(
        f'<feature name="detected-plagiarism" source_reference="{src}.txt" this_offset="{it.this_offset}" '
        f'this_length="{it.this_length}" source_offset="{it.source_offset}" source_length="{it.source_length}"/>'
        for it in plagbench.align(*texts, "pan-baseline", parameters={"window": window})
    )
    Path(os.environ["TIRA_OUTPUT_DIR"], f"{susp}-{src}.xml").write_text(f'<document reference="{susp}.txt">{features}</document>')
"""


@pytest.fixture
def environment():
    """The sample without its truth and an output folder, named as TIRA names them."""
    for folder in ["input/susp", "input/src", "output"]:
        Path(folder).mkdir(parents=True)
    corpus = plagbench.Corpus("sample")
    for pair in corpus:
        for folder, name, text in zip(["susp", "src"], pair.id.names, [pair.susp, pair.src], strict=True):
            Path("input", folder, name).write_bytes(text.encode())
    Path("input/pairs").write_text("".join(" ".join(pair.id.names) + "\n" for pair in corpus))
    # TIRA's tracker may have written its file before the command starts.
    Path("output/.tracking-results.yml").touch()
    return {**os.environ, "inputDataset": "input", "outputDir": "output", "TIRA_OUTPUT_DIR": "output"}


def test_a_detector_with_tiras_client_and_a_settings_file_scores_as_by_hand(environment):
    Path("detect.py").write_text(OFFLINE + DETECTOR)
    Path("settings.txt").write_text("30")
    line = "python3 detect.py $inputDataset"
    subprocess.run(line, shell=True, env=environment, check=True)
    by_hand = command_json("eval", "sample", "output")["all"]
    assert by_hand["macro"]["plagdet"] > 0.1
    assert command_json("run", "sample", "--command", line, "--workers=1")["all"] == by_hand

    two_pairs = command_json("run", "sample", "--command", line, "--workers=1", "--limit=2", "--pairs=with-cases")
    assert two_pairs["all"] == command_json("eval", "sample", "output", "--limit=2", "--pairs=with-cases")["all"]


def test_the_recipe_for_a_submission_writes_what_tira_accepts(environment):
    [line] = re.findall(r"--command '(plagbench run .*)'", (REPOSITORY / "docs/detectors.md").read_text())
    subprocess.run(["sh", "-c", line], env=environment, check=True)
    check = """
from pathlib import Path
from tira.check_format import lines_if_valid
features = lines_if_valid(Path("output"), "text-alignment-features")
print(sum(feature["type"] == "detected-plagiarism" for feature in features))
"""
    accepted = subprocess.run([sys.executable, "-c", OFFLINE + check], stdout=subprocess.PIPE, check=True)
    direct = plagbench.evaluate("sample", plagbench.align)["all"]
    assert int(accepted.stdout) == sum(len(plagbench.align(pair.susp, pair.src)) for pair in plagbench.Corpus("sample"))
    assert command_json("eval", "sample", "output")["all"] == direct


def test_the_recipe_for_source_retrieval_writes_a_run_that_tira_accepts(environment):
    pairs = [pair for pair in plagbench.Corpus("sample") if pair.cases]
    queries, sources = {pair.id.names[0]: pair.susp for pair in pairs}, {pair.id.names[1]: pair.src for pair in pairs}
    Path("input/queries.jsonl").write_text(
        "".join(json.dumps({"qid": name, "query": text}) + "\n" for name, text in queries.items())
    )
    with gzip.open("input/corpus.jsonl.gz", "wt") as corpus:
        corpus.writelines(json.dumps({"doc_id": name, "default_text": text}) + "\n" for name, text in sources.items())
    [line] = re.findall(r"--command '(plagbench search .*)'", (REPOSITORY / "docs/detectors.md").read_text())
    subprocess.run(["sh", "-c", line], env=environment, check=True)
    check = """
from pathlib import Path
from tira.check_format import lines_if_valid
for line in lines_if_valid(Path("output"), "run.txt"):
    print(line["qid"], line["docno"])
"""
    accepted = subprocess.run([sys.executable, "-c", OFFLINE + check], stdout=subprocess.PIPE, text=True, check=True)
    assert {" ".join(pair.id.names) for pair in pairs} <= set(accepted.stdout.splitlines())
