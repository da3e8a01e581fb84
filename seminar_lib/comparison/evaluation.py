"""One split of one task: every method at every setting, validated, fitted and tested."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from math import nan, sqrt
from time import process_time
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from seminar_lib.comparison.methods import METHODS, functions_kept, settings
from seminar_lib.comparison.protocol import Protocol, Split
from seminar_lib.maths.arrays import Array, Indices


class Fold(NamedTuple):
    """Rows to train on and rows to judge by, both imputed and scaled as the former dictate."""

    X: Array
    y: Indices
    X_held: Array
    y_held: Indices


@dataclass
class Cost:
    """The processor time that a piece of work took, and the class of each warning that it gave."""

    seconds: float = 0.0
    warnings: list[str] = field(default_factory=list)


def evaluate_split(
    X: Array, y: Indices, split: int, protocol: Protocol, methods: Iterable[str] = METHODS
) -> pd.DataFrame:
    """A row for each method and setting. `chosen` marks the one that the training half picks."""
    train, test = protocol.splits(y)[split]
    outer = _prepare(X, y, (train, test))
    inner = [_prepare(X[train], y[train], rows) for rows in protocol.inner_splits(y[train])]
    rows = []
    with threadpool_limits(1):
        for method in methods:
            for width, C in settings(method, protocol):
                model = METHODS[method](width * sqrt(X.shape[1]), C, protocol.floor)
                setting = {"split": split, "method": method, "width": width, "C": C}
                rows.append(setting | _measure(model, inner, outer))
    table = pd.DataFrame(rows)
    table["chosen"] = table.index.isin(table.groupby("method").validation_mistakes.idxmin())
    return table


def _prepare(X: Array, y: Indices, split: Split) -> Fold:
    train, held = split
    prepare = make_pipeline(SimpleImputer(keep_empty_features=True), StandardScaler())
    return Fold(prepare.fit_transform(X[train]), y[train], prepare.transform(X[held]), y[held])


def _measure(model: BaseEstimator, inner: list[Fold], outer: Fold) -> dict[str, Any]:
    with _watch() as validation:
        missed = sum(_mistakes(model.fit(fold.X, fold.y), fold) for fold in inner)
    with _watch() as fit:
        model.fit(outer.X, outer.y)
    with _watch() as test:
        test_mistakes, log_loss = _mistakes(model, outer), _log_loss(model, outer)
    return {
        "train_rows": len(outer.y),
        "validation_mistakes": missed,
        "test_rows": len(outer.y_held),
        "test_mistakes": test_mistakes,
        "log_loss": log_loss,
        "log_evidence": getattr(model, "log_evidence_", nan),
        "kept": functions_kept(model),
        "validation_seconds": validation.seconds,
        "fit_seconds": fit.seconds,
        "test_seconds": test.seconds,
        "validation_warnings": " ".join(validation.warnings),
        "warnings": " ".join(fit.warnings + test.warnings),
    }


def _mistakes(model: BaseEstimator, fold: Fold) -> int:
    return int(np.sum(model.predict(fold.X_held) != fold.y_held))


def _log_loss(model: BaseEstimator, fold: Fold) -> float:
    """The mean of −ln p(y | x) over the held rows, or NaN for a model without probabilities."""
    if not hasattr(model, "predict_log_proba"):
        return nan
    is_label = fold.y_held[:, None] == model.classes_
    return -float(model.predict_log_proba(fold.X_held)[is_label].mean())


@contextmanager
def _watch() -> Iterator[Cost]:
    cost = Cost()
    with warnings.catch_warnings(record=True, action="always") as caught:
        start = process_time()
        yield cost
        cost.seconds = process_time() - start
    cost.warnings = [warning.category.__name__ for warning in caught]
