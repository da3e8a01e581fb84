"""Every method on the same folds, so that each row is predicted by models that never saw it."""

import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from seminar_lib.maths.arrays import Array, Indices, Mask, row_blocks

from .dataset import Dataset, SurveyError, deal_folds, subsample
from .methods import KERNEL_ROWS, METHODS, Method
from .preparation import Preparation, row_span

Progress = Callable[[float, str], None]  # the share that is done, and what is being done


@dataclass(eq=False)
class Trial:
    """A method's held-out classes (ℓ,) and, if it has them, probabilities (ℓ, K).

    `remarks` counts the folds that each applies to. With an `obstacle` there is no result.
    """

    method: Method
    predicted: Indices
    probabilities: Array | None = None
    remarks: Counter[str] = field(default_factory=Counter)
    obstacle: str | None = None


@dataclass(frozen=True, eq=False)
class Comparison:
    """The rows compared, their folds (ℓ,), the trials by name, and the classes left out."""

    data: Dataset
    folds: Indices
    trials: dict[str, Trial]
    lone_classes: tuple[str, ...]

    @property
    def n_folds(self) -> int:
        return int(self.folds.max()) + 1

    @property
    def finished(self) -> dict[str, Trial]:
        return {name: trial for name, trial in self.trials.items() if not trial.obstacle}


def compare(
    data: Dataset, progress: Progress = lambda *_: None, methods: Sequence[Method] = METHODS
) -> Comparison:
    """Cross-validate every method that applies."""
    lone = tuple(name for name, n in zip(data.classes, data.counts, strict=True) if n == 1)
    data = data.without_lone_classes()
    trials = {method.name: Trial(method, np.zeros_like(data.labels)) for method in methods}
    comparison = Comparison(data, deal_folds(data.labels), trials, lone)
    for fold in range(comparison.n_folds):
        split = _Split(data, comparison.folds == fold)
        for number, trial in enumerate(trials.values()):
            done = (fold + number / len(trials)) / comparison.n_folds
            trial.obstacle = trial.obstacle or trial.method.obstacle(
                len(split.train), split.train.shape[1], len(data.classes)
            )
            if not trial.obstacle:
                progress(done, f"Fold {fold + 1} of {comparison.n_folds}: {trial.method.name}")
                _attempt(trial, split, fold)
    return comparison


class _Split:
    """One fold, prepared from its training rows alone."""

    def __init__(self, data: Dataset, held_out: Mask) -> None:
        try:
            preparation = Preparation(data.X[~held_out])
        except SurveyError as error:
            raise SurveyError(f"In the training rows of a fold: {error}") from None
        self.train, self.labels = preparation.design, data.labels[~held_out]
        self.test, self.rows = preparation.apply(data.X[held_out]), np.flatnonzero(held_out)


def _attempt(trial: Trial, split: _Split, fold: int) -> None:
    """Whatever goes wrong in one method is reported beside it, and stops no other."""
    try:
        with warnings.catch_warnings(action="ignore"):  # an overflow is caught by its result
            _predict_fold(trial, split)
    except Exception as error:
        trial.obstacle = f"Failed in fold {fold + 1}. {type(error).__name__}: {error}"


def _predict_fold(trial: Trial, split: _Split) -> None:
    method, train, labels, test = trial.method, split.train, split.labels, split.test
    if method.kernel and len(train) > KERNEL_ROWS:
        rows = subsample(labels, KERNEL_ROWS)
        train, labels = train[rows], labels[rows]
        trial.remarks[f"Trained on a subsample of {len(rows):,} rows"] += 1
    if method.isotropic and train.shape[1] > len(train):
        axes = row_span(train)
        train, test = train @ axes, test @ axes
    model, remarks = method.fit(train, labels)
    trial.remarks.update(remarks)
    if hasattr(model, "predict_proba") and trial.probabilities is None:
        trial.probabilities = np.zeros((len(trial.predicted), len(model.classes_)))
    for block in row_blocks(len(test)):
        rows = split.rows[block]
        if trial.probabilities is None:
            trial.predicted[rows] = model.predict(test[block])
            continue
        p = model.predict_proba(test[block])
        if not np.isfinite(p).all():
            raise OverflowError("a held-out row is too far from the training rows to be scored.")
        trial.probabilities[rows], trial.predicted[rows] = p, p.argmax(axis=1)
