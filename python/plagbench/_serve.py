"""The detector's side of `--stream`."""

import inspect
import json
import os
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from typing import Any, TextIO

from ._parameters import Value, from_text
from ._passages import PassageLike, to_json


def serve(detector: Callable[..., Iterable[PassageLike]]) -> None:
    """Answers the pairs of `plagbench run --stream` with `detector(susp, src)`, until standard input closes.

    Each `--set NAME=VALUE` becomes a keyword argument, which is converted to int, float or bool where the parameter's
    annotation or default has that type. A parameter named `seed` gets the run's seed. An exception fails only its pair,
    and whatever is printed from now on goes to standard error.
    """
    declared = inspect.signature(detector).parameters
    with _exclusive_stdout() as answers:
        for line in filter(bytes.strip, sys.stdin.buffer):
            request = json.loads(line)
            try:
                passages = detector(request["susp"], request["src"], **_keywords(request, declared))
                answer = f'"detections": {to_json(passages)}'
            except Exception as error:  # noqa: BLE001
                answer = f'"error": {json.dumps(_describe(error))}'
            print(f'{{"id": {json.dumps(request["id"])}, {answer}}}', file=answers, flush=True)


def _keywords(request: Mapping[str, Any], declared: Mapping[str, inspect.Parameter]) -> dict[str, Value]:
    keywords = {name: from_text(declared.get(name), text) for name, text in request.get("parameters", {}).items()}
    if "seed" in declared and "seed" in request:
        keywords["seed"] = request["seed"]
    return keywords


def _describe(error: Exception) -> str:
    """The cause comes first, since some messages quote only the first line."""
    return f"{type(error).__name__}: {error}\n{''.join(traceback.format_tb(error.__traceback__, -4))}".rstrip()


@contextmanager
def _exclusive_stdout() -> Iterator[TextIO]:
    """Keeps standard output for the caller. The descriptor is moved too, since C libraries and children print to it."""
    with open(os.dup(1), "w") as answers, redirect_stdout(sys.stderr):
        os.dup2(2, 1)
        try:
            yield answers
        finally:
            os.dup2(answers.fileno(), 1)
