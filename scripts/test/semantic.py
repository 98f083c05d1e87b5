#!/usr/bin/env python3
"""Tests `--method semantic` with its real model, which BINARY downloads into the folder CACHE."""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

# All texts are model-written. Each source has a sentence before the translation, the translation, and one after it.
ESSAY = [
    "Our choir meets on Tuesdays in the old library. New members need not be able to read music.",
    (
        "When the river froze in January, the ferry stopped running. The villagers had to carry their goods across the ice. "
        "In spring the council finally decided to build a bridge."
    ),
    "The next concert will raise money for the hospital. Tickets are sold at the door.",
]
SOURCES = {
    "German, with two sentences merged": [
        "Die Kartoffel kam im sechzehnten Jahrhundert nach Europa.",
        (
            "Als der Fluss im Januar zufror, stellte die Fähre den Betrieb ein, und die Dorfbewohner mussten ihre Waren "
            "über das Eis tragen. Im Frühjahr beschloss der Gemeinderat endlich, eine Brücke zu bauen."
        ),
        "Katzen schlafen bis zu sechzehn Stunden am Tag.",
    ],
    "Russian": [
        "Картофель попал в Европу в шестнадцатом веке.",
        (
            "Когда в январе река замёрзла, паром перестал ходить. Жителям деревни пришлось носить свои товары по льду. "
            "Весной совет наконец решил построить мост."
        ),
        "Кошки спят до шестнадцати часов в сутки.",
    ],
    "Arabic": [
        "وصلت البطاطس إلى أوروبا في القرن السادس عشر.",
        (
            "عندما تجمد النهر في يناير توقفت العبارة عن العمل. اضطر سكان القرية إلى حمل بضائعهم عبر الجليد. "
            "وفي الربيع قرر المجلس أخيرا بناء جسر."
        ),
        "تنام القطط حتى ست عشرة ساعة في اليوم.",
    ],
    "Chinese": [
        "马铃薯在十六世纪传入欧洲。",
        "一月河水结冰后，渡船停运了。村民们只好把货物从冰上运过去。到了春天，议会终于决定修建一座桥。",
        "猫每天最多能睡十六个小时。",
    ],
}


def plagbench(*words, status=0, **variables):
    environment = {**os.environ, **variables}
    done = subprocess.run([BINARY, *words], check=False, capture_output=True, text=True, env=environment, timeout=900)
    assert done.returncode == status, f"{words} ended with {done.returncode}:\n{done.stderr}"
    return done


def write_corpus():
    """A pair for each translation, and a clean pair of the same texts without it."""
    with open("translations.jsonl", "w", encoding="utf-8") as corpus:
        for number, (before, translation, after) in enumerate(SOURCES.values()):
            case = {
                "this_offset": len(ESSAY[0]) + 1,
                "this_length": len(ESSAY[1]),
                "source_offset": len(before) + 1,
                "source_length": len(translation),
            }
            for name, source, cases in [("case", [before, translation, after], [case]), ("clean", [before, after], [])]:
                pair = {"id": f"{name}{number}", "susp": " ".join(ESSAY), "src": " ".join(source), "cases": cases}
                print(json.dumps(pair), file=corpus)


def translations_are_found_exactly():
    plagbench("run", "translations.jsonl", "--method", "semantic", "--threads", "1", "--out", "local")
    scores = json.loads(plagbench("eval", "translations.jsonl", "local", "--format", "json").stdout)["all"]
    assert scores["macro"]["plagdet"] == 1, scores


def align_names_the_method_and_the_method_needs_no_network():
    Path("essay.txt").write_text(" ".join(ESSAY), encoding="utf-8")
    Path("source.txt").write_text(" ".join(SOURCES["Russian"]), encoding="utf-8")
    by_words = plagbench("align", "essay.txt", "source.txt")
    assert "--method semantic" in by_words.stdout + by_words.stderr
    found = plagbench("align", "essay.txt", "source.txt", "--method", "semantic", "--explain", HF_HUB_OFFLINE="1")
    assert "When the river froze" in found.stdout and "candidates" in found.stdout, found.stdout


def neither_capitals_nor_disguised_letters_hide_a_translation():
    essay = " ".join(ESSAY)
    for changed in essay.upper(), essay.replace("e", "\u00ade"), essay.replace("o", "\u043e"):
        Path("changed.txt").write_text(changed, encoding="utf-8")
        found = json.loads(
            plagbench("align", "changed.txt", "source.txt", "--method", "semantic", "--format", "json").stdout
        )
        assert [passage["source_text"] for passage in found["detections"]] == [SOURCES["Russian"][1]], found


def a_cached_model_needs_neither_certificates_nor_the_hub():
    broken = {"SSL_CERT_FILE": "none.pem", "SSL_CERT_DIR": "", "HF_ENDPOINT": "no address"}
    plagbench("align", "essay.txt", "source.txt", "--method", "semantic", **broken)


def a_model_that_cannot_be_had_stops_the_run_before_any_work():
    run = ["run", "sample", "--method", "semantic", "--out", "never"]
    error = plagbench(*run, status=1, HF_HUB_OFFLINE="YES", HF_HUB_CACHE="empty").stderr
    assert "hf download" in error, error
    error = plagbench(*run, "--set", "model=sentence-transformers/all-mpnet-base-v2", status=1).stderr
    assert "the architecture `mpnet`" in error, error
    assert not Path("never").exists()


def a_worker_with_other_weights_is_refused(cache):
    model = next(cache.glob("*paraphrase-multilingual*/snapshots/*"))
    Path("model").symlink_to(model)
    shutil.copytree(model, "elsewhere/model")
    with open("elsewhere/model/model.safetensors", "r+b") as weights:
        weights.seek(-4, os.SEEK_END)
        weights.write(bytes(4))
    join = ["--join-file", str(Path("join").resolve())]
    job = ["sample", "--method", "semantic", "--set", "model=model", "--out", "refused", "--listen", "127.0.0.1:0"]
    coordinator = subprocess.Popen([BINARY, "coordinator", *job, *join], stderr=subprocess.DEVNULL)
    try:
        worker = subprocess.run(
            [BINARY, "worker", *join], cwd="elsewhere", check=False, capture_output=True, text=True, timeout=300
        )
    finally:
        coordinator.kill()
        coordinator.wait()
    assert worker.returncode != 0 and "this worker's model has the digest" in worker.stderr, worker.stderr


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("cache", type=Path)
    arguments = parser.parse_args()
    BINARY, cache = arguments.binary.resolve(), arguments.cache.resolve()
    os.environ["HF_HUB_CACHE"] = str(cache)
    with tempfile.TemporaryDirectory() as work:
        os.chdir(work)
        write_corpus()
        translations_are_found_exactly()
        align_names_the_method_and_the_method_needs_no_network()
        neither_capitals_nor_disguised_letters_hide_a_translation()
        a_cached_model_needs_neither_certificates_nor_the_hub()
        a_model_that_cannot_be_had_stops_the_run_before_any_work()
        a_worker_with_other_weights_is_refused(cache)
    print("the real model finds translations in four scripts, and is refused where it should be")
