"""The accuracy on held-out digits, and what a gap between two accuracies shows."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from seminar_lib.language import tr
from seminar_lib.maths.arrays import Array, Indices

from ..engine import Case, Formula, Mistake, MultipleChoice
from .shared import NUMPY_ALONE, with_constant
from .training import SOFTMAX, sgd

SHAPE = 10, 65


class Folds(list[tuple[Array, Indices, Array, Indices]]):
    """X, y, X_held_out and y_held_out for each fold of a cross-validation on `count` digits."""

    def __init__(self, count: int, n_folds: int, seed: int) -> None:
        from seminar_lib.data.real import digits  # This loads scikit-learn.

        self.text = tr(
            "{count} images in {folds} folds, shuffled with the seed {seed}",
            count=count,
            folds=n_folds,
            seed=seed,
        )
        (pixels, digit), rng = digits(), np.random.default_rng(seed)
        chosen = rng.permutation(len(digit))[:count]
        for held_out in np.array_split(chosen, n_folds):
            kept = chosen[~np.isin(chosen, held_out)]
            X = with_constant((pixels - pixels[kept].mean(axis=0)) / 16)
            # Renamed classes make weights useless if they were learnt from other data.
            y = rng.permutation(10)[digit]
            self.append((X[kept], y[kept], X[held_out], y[held_out]))

    def __repr__(self) -> str:
        return self.text


def _digit_cases(rng: np.random.Generator) -> Iterator[Case]:
    # Two quick trials come first. Then every digit is held out once: the accuracy of a single
    # split varies so much that a good answer would sometimes miss the target.
    for count, n_folds, target in (600, 2, 0.5), (700, 2, 0.5), (1797, 5, 0.95):
        yield {"folds": Folds(count, n_folds, int(rng.integers(10**6))), "target": target}


def _fit_each(fit: Callable[..., Any], folds: Folds, target: float) -> Any:
    fitted = [fit(X, y) for X, y, _, _ in folds]
    return fitted[0] if fitted[0] is ... or fitted[0] is None else fitted


def _held_out_result(fitted: list[Any], folds: Folds, target: float) -> str:
    """In words, which are the same for all the weights that reach the target."""
    weights = np.array(fitted, dtype=float)
    if weights.shape[1:] != SHAPE:
        return tr("an array of shape {shape}", shape=weights.shape[1:])
    if not np.isfinite(weights).all():
        return tr("weights that are infinite or not numbers")
    if not weights.any():
        return tr("weights that are all zero")
    pairs = zip(weights, folds, strict=True)
    right = np.concatenate([np.argmax(X @ W.T, axis=1) == y for W, (_, _, X, y) in pairs])
    if right.mean() >= target:
        return tr("at least {target:.0%} correct", target=target)
    return tr(
        "{right} of {total} correct, which is {share:.2%}",
        right=right.sum(),
        total=len(right),
        share=right.mean(),
    )


def _fit(X: Array, y: Indices) -> Array:
    rng = np.random.default_rng(0)
    orders = [rng.permutation(len(y)) for _ in range(15)]
    return sgd(SOFTMAX, np.zeros(SHAPE), X, y, 0.07, 0.1, 64, orders)[-1]


read_the_digits = Formula(
    id="P1.6",
    title="Read the digits",
    name="fit_digits",
    points=2,
    section="1: Real data: a wine from nowhere",
    solution=_fit,
    cases=_digit_cases,
    call=_fit_each,
    measure=_held_out_result,
    measured="the accuracy on the images that were held out",
    ready_made=[*NUMPY_ALONE, "seminar_lib.data.*"],
    patience=10,
    moral="Your own code reads at least 95% of the digits that it has never seen.",
    hints=[
        "Call your `sgd` as `train_softmax` does, and return the last entry of its list.",
        "An accuracy near 10% is that of guessing. Train on the arguments X and y, and not on the "
        "notebook's variables: the check gives the classes new numbers.",
        "If you are a little below the target, take η and λ from the middle of the good region "
        "of your table, and train for at least 20 epochs.",
    ],
    mistakes=[
        Mistake(
            "start-returned",
            "All the weights are still zero. `sgd` does not change the array that it is given: "
            "return the last entry of its result.",
            lambda X, y: np.zeros(SHAPE),
        ),
        Mistake(
            "weights-transposed",
            "The result has shape (65, 10). Give each class a row, as in the lesson.",
            lambda X, y: np.zeros(SHAPE).T,
        ),
        Mistake(
            "weights-not-finite",
            "Some weights are infinite, or are not numbers. Steps that are too long can cause "
            "this: try a smaller η or a smaller λ.",
            lambda X, y: np.full(SHAPE, np.nan),
        ),
    ],
)

read_the_gap = MultipleChoice(
    id="P1.9",
    title="Which model is better?",
    name="conclusion",
    points=1,
    section="1: Real data: a wine from nowhere",
    solution="e",
    moral="A gap within the noise shows neither that one model is better, nor that they are equal.",
    hints=[
        "Only the images that exactly one model reads correctly can tell the two apart. How many "
        "are there?",
        "If the models were equally good, each of those images would be like the toss of a coin. "
        "Would a result of 7 to 3 surprise you?",
    ],
    mistakes=[
        Mistake(
            "noise-taken-for-a-gap",
            "That is true of these 360 images. But the gap is 4 images, and its standard error is "
            "about √10. Other images could easily reverse it.",
            "a",
        ),
        Mistake(
            "no-evidence-taken-for-equality",
            "The gap could be zero, but it could also be twice what she saw. A test that cannot "
            "show a difference has not shown that there is none.",
            "b",
        ),
        Mistake(
            "training-error-trusted",
            "A model with more weights can fit its training set better, and still be worse on new "
            "images.",
            "c",
        ),
        Mistake(
            "tuned-on-the-test-set",
            "The best of many runs on the test set is partly the luckiest. The test set would "
            "become a validation set, and its accuracy would be too optimistic.",
            "d",
        ),
    ],
)
