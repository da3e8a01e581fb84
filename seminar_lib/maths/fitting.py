"""Fit a logistic, probit or softmax model to working accuracy, or say why that cannot be done.

Newton's method stops when its step no longer moves the margins. A small gradient would not do:
the gradient also vanishes on the way to infinity.

Still margins also prove that the maximum-likelihood fit exists. Let αᵢ > 0 and hᵢ be minus the
slope and the curvature of the loss at margin i, and Δmᵢ the step's change to that margin. Then
Newton's equation reads Σ (αᵢ − hᵢΔmᵢ) yᵢxᵢ = 0. For small Δm every coefficient is positive, so
no direction can raise one margin without lowering another (Stiemke's lemma). Only a fit that
lacks this proof pays for a linear programme.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from seminar_lib.maths.arrays import Array, Indices, row_blocks
from seminar_lib.maths.conditioning import standardise
from seminar_lib.maths.head_start import head_start
from seminar_lib.maths.losses import LOGISTIC, MarginLoss
from seminar_lib.maths.objectives import (
    Likelihood,
    RememberingBinary,
    RememberingSoftmax,
    SoftmaxObjective,
    contrast_coding,
)
from seminar_lib.maths.priors import Laplace, Prior, check_prior
from seminar_lib.maths.separation import Separation, find_separation
from seminar_lib.maths.stepping import Iterate, lasso_iterates, newton_iterates
from seminar_lib.maths.validation import check_count, check_features, encode_labels

MAX_ITER = 200
STILL = 1e-6  # a relative change of margin; the last step squares the error that is left
RUNNING = 1e-3  # a relative change of margin that is less than any under separation
FLAT = 1e-12  # a relative fall of the objective
FAR = 5  # a margin that is safely on the right side


@dataclass(frozen=True, eq=False)
class Fit:
    """The weights, constant last: (M+1,) in favour of the second of two classes, or (K, M+1).

    `separation` is None unless the classes are separated. If they are, `converged` says that the
    log-likelihood has reached its supremum, and the size of the weights means nothing.
    """

    weights: Array
    n_iter: int
    converged: bool
    separation: Separation | None = None


def fit_linear(
    X: ArrayLike,
    y: ArrayLike,
    prior: Prior | None = None,
    loss: MarginLoss = LOGISTIC,
    max_iter: int = MAX_ITER,
) -> Fit:
    """Maximise the likelihood, times the prior if there is one. The intercept is free.

    X is (ℓ, M), without a constant column, and y (ℓ,) holds labels of any type. Nothing is
    warned of: the result says what happened.
    """
    return regularisation_path(X, y, [prior], loss, max_iter)[0]


def regularisation_path(
    X: ArrayLike,
    y: ArrayLike,
    priors: Iterable[Prior | None],
    loss: MarginLoss = LOGISTIC,
    max_iter: int = MAX_ITER,
) -> list[Fit]:
    """`fit_linear` under each prior in turn, each fit starting from the one before.

    It is quickest from the strongest prior to the weakest.
    """
    check_count("max_iter", max_iter)
    X = check_features(X)
    classes, labels = encode_labels(y, len(X))
    data = standardise(X)

    def detect(w: Array) -> Separation:
        return find_separation(X, data, labels, classes, _class_weights(likelihood, w))

    fits, starts = [], dict[type, Array]()
    for prior in priors:
        check_prior(prior)
        likelihood, zeros = _likelihood(data.design, labels, loss, prior)
        start = starts.get(type(prior), zeros) if prior else zeros
        strength = _strength(prior, data.spread)
        if isinstance(prior, Laplace):
            iterates = lasso_iterates(likelihood, strength, start)
        else:
            start = head_start(likelihood, strength**2, start) if prior else start
            iterates = newton_iterates(likelihood, data, strength, start)
        fit = _converge(
            likelihood, islice(iterates, max_iter), data.noise, None if prior else detect
        )
        if fit.converged and not fit.separation:
            fit = replace(fit, converged=_balanced(likelihood, fit.weights, prior, strength))
        starts[type(prior)] = fit.weights
        weights = data.original_weights(_class_weights(likelihood, fit.weights))
        if weights.ndim == 2:
            weights[:, -1] -= weights[:, -1].mean()
        fits.append(replace(fit, weights=weights))
    return fits


def _likelihood(
    design: Array, labels: Indices, loss: MarginLoss, prior: Prior | None
) -> tuple[Likelihood, Array]:
    """Minus the log-likelihood, and zero weights to start from."""
    n_classes = labels.max() + 1
    if n_classes == 2:
        return RememberingBinary(design, 2.0 * labels - 1, loss), np.zeros(design.shape[1])
    if loss != LOGISTIC:
        raise ValueError(f"only the logistic loss extends beyond two classes; y has {n_classes}")
    # The L1 penalty is not invariant to rotation, so it needs each class's own vector.
    coding = np.eye(n_classes) if isinstance(prior, Laplace) else contrast_coding(n_classes)
    return RememberingSoftmax(design, labels, coding), np.zeros(coding.shape[1] * design.shape[1])


def _class_weights(likelihood: Likelihood, w: Array) -> Array:
    return likelihood.class_weights(w) if isinstance(likelihood, SoftmaxObjective) else w


def _strength(prior: Prior | None, spread: Array) -> Array:
    """1 / (the prior's scale) for each standardised weight, (M+1,), and 0 where it is free."""
    strength = np.zeros(len(spread) + 1)
    if prior:
        with np.errstate(over="ignore", divide="ignore"):
            strength[:-1] = np.minimum(1 / (prior.scale * spread), 1e100)
    return strength


def _converge(
    likelihood: Likelihood,
    iterates: Iterator[Iterate],
    noise: float,
    detect: Callable[[Array], Separation] | None,
) -> Fit:
    """Follow the iterates to the optimum. With no prior, `detect` settles whether there is one."""
    separation, previous = None, np.zeros(1)
    # Past the `noise` of the data, Newton would go on to fit the rounding errors in their ties.
    tolerance = float(np.clip(100 * noise, FLAT, 1e-6))
    least_value = 1 if detect else 0  # separation takes the loss to 0, where nothing is relative
    for n_iter, (w, step, value, decrement, degraded) in enumerate(iterates, start=1):
        flat = abs(decrement) <= tolerance * max(value, least_value)
        if not flat:
            continue
        margins = likelihood.margins(w)
        drift = likelihood.margins(step) / np.maximum(np.abs(margins), 1)
        moving = np.abs(drift) > STILL
        if detect and (degraded or np.abs(drift).max() > RUNNING):
            separation, detect = _if_any(detect(w)), None
        if separation:
            # Separated margins never stop, so it is enough that they are far out.
            separated = separation.separated.ravel()
            if not moving[~separated].any() and margins[separated].min() > FAR:
                return Fit(w, n_iter, True, separation)
        elif not moving.any():
            return Fit(w + step, n_iter, True)
        elif np.sum(drift * previous) < 0 and np.abs(drift).max() > np.abs(previous).max() / 2:
            return Fit(w, n_iter, True)  # steps that turn back without shrinking are rounding error
        previous = drift
    return Fit(w, n_iter, False, _if_any(detect(w)) if detect else separation)


def _if_any(separation: Separation) -> Separation | None:
    return None if separation.kind == "none" else separation


def _balanced(likelihood: Likelihood, w: Array, prior: Prior | None, strength: Array) -> bool:
    """A check that trusts no Hessian: the objects' pulls on each weight cancel, up to the prior's.

    It fails when an outlier has pushed the other objects' digits out of a change of coordinates.
    """
    design = likelihood.design
    residuals = likelihood.residuals(w).reshape(len(design), -1).T
    net = np.abs(residuals @ design)
    # A Gaussian prior pulls in proportion to the weight, whose last digits move no margin.
    reach = np.abs(w).reshape(net.shape) + FLAT
    held = strength if isinstance(prior, Laplace) else strength**2 * reach
    sizes, gross = np.abs(residuals).sum(axis=0), np.zeros(design.shape[1])
    for rows in row_blocks(len(design)):  # The first rows nearly always settle it.
        gross += sizes[rows] @ np.abs(design[rows])
        if (net <= held + 1e-3 * gross).all():
            return True
    return False
