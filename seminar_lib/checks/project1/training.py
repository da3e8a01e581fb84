"""Mini-batch SGD, and the choice of its hyperparameters."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from seminar_lib.language import tr_later
from seminar_lib.maths.arrays import Array, Indices

from ..engine import Case, Formula, Mistake
from .losses import softmax_loss
from .shared import READY_MADE_FITS, Described, DescribedInWords, sample

SOFTMAX = DescribedInWords(
    tr_later("the gradient from softmax_loss"), lambda W, X, y, lam: softmax_loss(W, X, y, lam)[1]
)
SQUARES = Described(
    "lambda W, X, y, lam: X.T @ (X @ W - y) + lam * W",
    lambda W, X, y, lam: X.T @ (X @ W - y) + lam * W,
)
LINEAR = Described("lambda W, X, y, lam: y @ X + lam * W", lambda W, X, y, lam: y @ X + lam * W)


def _sgd_cases(rng: np.random.Generator) -> Iterator[Case]:
    start = {"gradient": SOFTMAX, "W": np.zeros((2, 2))}
    data = {"X": np.array([[1.0, 1.0], [-2.0, 1.0]]), "y": np.array([0, 1])}
    yield start | data | {"eta": 1.0, "lam": 0.0, "size": 1, "orders": [np.array([1, 0])]}
    for gradient, shape, count, size, epochs in [
        (SOFTMAX, (3, 2), 4, 2, 2),
        (SOFTMAX, (3, 4), 11, 4, 3),
        (SOFTMAX, (3, 3), 5, 8, 2),
        (LINEAR, (3, 2), 4, 3, 1),
        (SQUARES, (3,), 7, 3, 2),
    ]:
        yield {
            "gradient": gradient,
            "W": rng.normal(size=shape),
            **sample(rng, count, shape[-1] - 1, 3),
            "eta": rng.uniform(0.05, 0.15),
            "lam": rng.uniform(0.5, 2),
            "size": size,
            "orders": [rng.permutation(count) for _ in range(epochs)],
        }


def sgd(
    gradient: Callable[..., Array],
    W: Array,
    X: Array,
    y: Indices,
    eta: float,
    lam: float,
    size: int,
    orders: Sequence[Indices],
    slip: str = "",
) -> list[Array]:
    """The weights after each epoch; `slip` names a mistake to make."""
    history = []
    for order in orders:
        for batch in np.split(order, range(size, len(y), size)):
            if slip == "last-batch-dropped" and len(batch) < size:
                continue
            counted = {"whole-penalty": len(y), "short-batch-share": size}.get(slip, len(batch))
            step = eta / len(batch) if slip == "mean-not-sum" else eta
            W = W - step * gradient(W, X[batch], y[batch], lam * counted / len(y))
        history.append(W)
    return history


def _slip(name: str, why: str) -> Mistake:
    return Mistake(name, why, partial(sgd, slip=name))


def _with_orders(change: Callable[[list[Indices]], list[Indices]]) -> Callable[..., list[Array]]:
    return lambda gradient, W, X, y, eta, lam, size, orders: sgd(
        gradient, W, X, y, eta, lam, size, change(orders)
    )


def _each_from_the_start(*case: Any) -> list[Array]:
    return [partial(sgd, orders=[order])(*case[:-1])[0] for order in case[-1]]


def _always_softmax(error: type[Exception], gradient: Any, W: Array, *rest: Any) -> list[Array]:
    """A softmax fails on a vector of weights, with an `error` that depends on its code."""
    if W.ndim == 1:
        raise error("The weights must be a matrix.")
    return sgd(SOFTMAX, W, *rest)


mini_batches = Formula(
    id="P1.4",
    title="Mini-batch SGD",
    name="sgd",
    points=4,
    section="4: Three ways down",
    solution=sgd,
    cases=_sgd_cases,
    ready_made=READY_MADE_FITS,
    moral="This loop knows nothing about the model. It will train the neural network too.",
    hints=[
        "You need two loops: one over the orders, and inside it one over the batches.",
        "A batch is `order[first : first + size]`, for `first` in `range(0, len(y), size)`. Its "
        "objects are `X[batch]`, and its labels are `y[batch]`.",
        "Pass `lam * len(batch) / len(y)` to `gradient`. Write `W = W - ...`, which makes a new "
        "array, and append W to a list at the end of each epoch.",
    ],
    mistakes=[
        _slip(
            "whole-penalty",
            "Every batch carries the whole penalty, so an epoch counts it many times. Give each "
            "batch its share of λ.",
        ),
        _slip(
            "short-batch-share",
            "A short batch gets as large a share of λ as a full one. Use the number of objects "
            "that the batch really has.",
        ),
        _slip("last-batch-dropped", "The last batch is left out when it is shorter than `size`."),
        _slip(
            "mean-not-sum",
            "The step is divided by the size of the batch. The loss of a batch is a sum here.",
        ),
        Mistake(
            "one-array-in-history",
            "Every entry of the list holds the final weights. `W -= ...` writes into one array, "
            "and the list holds that same array many times. Write `W = W - ...`.",
            lambda *case: sgd(*case)[-1:] * len(case[-1]),
        ),
        Mistake(
            "gradient-ignored",
            "The steps follow the softmax's gradient, whichever function is passed in. Call the "
            "argument `gradient`, so that the same loop can train other models.",
            *(
                partial(_always_softmax, error)
                for error in (np.exceptions.AxisError, IndexError, TypeError, ValueError)
            ),
        ),
        Mistake(
            "order-ignored",
            "The objects are not taken in the order that is given for each epoch.",
            _with_orders(lambda orders: [np.sort(order) for order in orders]),
            _with_orders(lambda orders: orders[:1] * len(orders)),
        ),
        Mistake(
            "epochs-restart",
            "Every epoch begins at the starting weights. It should begin where the last one ended.",
            _each_from_the_start,
        ),
        Mistake(
            "not-one-entry-an-epoch",
            "The steps are right. Return a list with one entry for each epoch: the weights at "
            "its end. The start is not in the list.",
            lambda *case: sgd(*case)[-1],
            lambda *case: [case[1], *sgd(*case)],
        ),
    ],
)


def _train(X: Array, y: Indices, eta: float, lam: float) -> Callable[[Array], Indices]:
    """A quick stand-in for training, whose result depends on all four arguments."""
    W = np.eye(3)[y].T @ X
    W = W / len(y) + np.sin(np.arange(W.size).reshape(W.shape) * (50 * eta + 7 * lam))
    return lambda X: np.argmax(X @ W.T, axis=1)


def _tuning_cases(rng: np.random.Generator) -> Iterator[Case]:
    train = DescribedInWords(tr_later("a function that trains a small classifier"), _train)
    first: Case = {"train": train, "etas": [0.1, 1.0], "lams": [0.0]}
    first |= {"X": np.array([[-2.0, 1.0], [0.0, 1.0], [2.0, 1.0]]), "y": np.array([0, 1, 2])}
    yield first | {"X_val": np.array([[-3.0, 1.0], [3.0, 1.0]]), "y_val": np.array([0, 2])}
    for etas, lams, count, tie in [
        ([0.01, 0.1], [0.0, 1.0, 10.0], 10, False),
        ([1.0, 0.01, 0.1], [3.0, 0.0, 0.3], 5, True),
        ([0.3, 0.03, 1.0, 0.1], [0.1, 2.0], 30, False),
    ]:
        while True:
            held_out = sample(rng, count, 1, 3)
            case = {"train": train, "etas": etas, "lams": lams, **sample(rng, 6, 1, 3)}
            case |= {"X_val": held_out["X"], "y_val": held_out["y"]}
            if _tells_the_rules_apart(_tune(*case.values())[0], tie):
                break
        yield case


def _tells_the_rules_apart(table: Array, tie: bool) -> bool:
    """The best is off the diagonal. In a tie, reading by columns would find another one first."""
    rows, columns = np.nonzero(table == table.max())
    return rows[0] != columns[0] and (columns[0] > columns.min() if tie else len(rows) == 1)


def _tune(*case: Any, pick: Callable[[Array], Any] = np.argmax) -> tuple[Array, float, float]:
    train, etas, lams, X, y, X_val, y_val = case
    table = np.array(
        [[np.mean(train(X, y, eta, lam)(X_val) == y_val) for lam in lams] for eta in etas]
    )
    row, column = divmod(pick(table), len(lams))
    return table, etas[row], lams[column]


def _first_by_columns(table: Array) -> int:
    column, row = divmod(int(np.argmax(table.T)), len(table))
    return row * table.shape[1] + column


tuning = Formula(
    id="P1.5",
    title="Tuning on a validation set",
    name="tune",
    points=3,
    section="1: Real data: a wine from nowhere",
    solution=_tune,
    cases=_tuning_cases,
    ready_made=READY_MADE_FITS,
    moral="The training set chooses the weights, and the validation set chooses how to train.",
    hints=[
        "For each pair, `predict = train(X, y, eta, lam)`. The accuracy is the mean of "
        "`predict(X_val) == y_val`.",
        "`table.argmax()` counts the entries row by row, and finds the first of the largest. "
        "`np.unravel_index` turns that count into a row and a column.",
    ],
    mistakes=[
        Mistake(
            "scored-on-training-set",
            "The accuracy is measured on the training set, whose labels the model has seen. "
            "Measure it on the validation set.",
            lambda *case: _tune(*case[:5], *case[3:5]),
        ),
        Mistake(
            "trained-on-validation-set",
            "The model is trained on the validation objects, so they are no longer new to it. "
            "Train on X and y alone.",
            lambda *case: _tune(*case[:3], *case[5:], *case[5:]),
            lambda *case: _tune(
                *case[:3], np.vstack(case[3::2]), np.concatenate(case[4::2]), *case[5:]
            ),
        ),
        Mistake(
            "worst-chosen",
            "The table is right, but the pair with the lowest accuracy is returned.",
            partial(_tune, pick=np.argmin),
        ),
        Mistake(
            "tie-broken-otherwise",
            "This is right except when several pairs are equally good. Take the first of them, "
            "reading the table row by row.",
            partial(_tune, pick=lambda table: np.flatnonzero(table == table.max())[-1]),
            partial(_tune, pick=_first_by_columns),
        ),
    ],
)
