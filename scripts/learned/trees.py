"""Fits one question's trees with LightGBM, and writes them as aligner/src/learned/forest.rs reads them."""

import struct
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import lightgbm as lgb
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]

LEAF = 255
PARAMETERS: dict[str, Any] = {
    "max_depth": 6,
    "num_leaves": 32,
    "max_bin": 63,
    "feature_fraction": 0.4,
    "lambda_l2": 10.0,
    "min_data_in_leaf": 20,
    "max_delta_step": 3.0,
    "seed": 1,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbosity": -1,
}


@dataclass(frozen=True)
class Question:
    """One of the aligner's questions, and the size of its forest."""

    name: str
    trees: int
    learning_rate: float
    # Whether the rows of a table are rival places for one border.
    choice: bool = False


@dataclass(frozen=True)
class Rows:
    """The records that `learn rows` writes."""

    folds: Floats
    tables: Floats
    labels: Floats
    weights: Floats
    features: Floats

    @staticmethod
    def parse(values: Floats, width: int) -> "Rows":
        records = values.reshape(-1, 4 + width)
        folds, tables, labels, weights = np.ascontiguousarray(records[:, :4].T)
        return Rows(folds, tables, labels, weights, records[:, 4:])


def softmax_loss(tables: Floats, labels: Floats, weights: Floats) -> Callable[[Floats, Any], tuple[Floats, Floats]]:
    """Cross-entropy between the labels and the softmax over each table's rows."""
    starts = np.flatnonzero(np.diff(tables, prepend=-1))
    sizes = np.diff(starts, append=len(tables))

    def derivatives(scores: Floats, _: Any) -> tuple[Floats, Floats]:
        odds = np.exp(scores.astype(np.float32)) * weights
        chances = odds / np.repeat(np.add.reduceat(odds, starts), sizes)
        return chances - labels, chances * (1 - chances)

    return derivatives


def fit(question: Question, rows: Rows, held_out: list[int | None]) -> list[bytes]:
    """A forest for each held-out fold. `None` holds out nothing."""
    parameters = PARAMETERS | {"learning_rate": question.learning_rate}
    if question.choice:
        # Most places are plainly wrong, and need not all be looked at for every tree.
        parameters |= {"data_sample_strategy": "goss", "top_rate": 0.12, "other_rate": 0.06}
    weights = None if question.choice else rows.weights
    everything = lgb.Dataset(rows.features, rows.labels, weight=weights, params=parameters).construct()
    forests = []
    for fold in held_out:
        kept = np.flatnonzero(rows.folds != fold)
        loss = softmax_loss(rows.tables[kept], rows.labels[kept], rows.weights[kept])
        objective = {"objective": loss if question.choice else "cross_entropy"}
        booster = lgb.train(parameters | objective, everything.subset(kept.tolist()), question.trees)
        forests.append(encode(booster))
    return forests


def encode(booster: lgb.Booster) -> bytes:
    trees = [tree["tree_structure"] for tree in booster.dump_model()["tree_info"]]
    return struct.pack("<HH", booster.num_feature(), len(trees)) + b"".join(map(encode_node, trees))


def encode_node(node: dict[str, Any]) -> bytes:
    if "leaf_value" in node:
        return struct.pack("<Bf", LEAF, node["leaf_value"])
    # Rounding down keeps every single-precision value on its side of the threshold.
    threshold = np.float32(node["threshold"])
    if float(threshold) > node["threshold"]:
        threshold = np.nextafter(threshold, np.float32("-inf"))
    children = encode_node(node["left_child"]) + encode_node(node["right_child"])
    return struct.pack("<Bf", node["split_feature"], threshold) + children
