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
from functools import partial
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from seminar_lib.maths.arrays import Array, Indices
from seminar_lib.maths.conditioning import Conditioned, standardise, whiten
from seminar_lib.maths.lasso import Lasso
from seminar_lib.maths.losses import LOGISTIC, MarginLoss
from seminar_lib.maths.objectives import (
    BinaryObjective,
    Penalised,
    SoftmaxObjective,
    contrast_coding,
)
from seminar_lib.maths.optimisers import Proposal, damped_steps, newton_step
from seminar_lib.maths.priors import Gaussian, Laplace, Prior, check_prior
from seminar_lib.maths.separation import Separation, find_separation
from seminar_lib.maths.validation import check_count, check_features, encode_labels

MAX_ITER = 200
STILL = 1e-6  # a relative change of margin; the last step squares the error that is left
FLAT = 1e-12  # a relative fall of the objective
SINGULAR = 1e-13  # a Hessian's conditioning, below which its step proves nothing

Likelihood = BinaryObjective | SoftmaxObjective
Steps = Iterator[tuple[Array, float, Proposal]]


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
    check_prior(prior)
    check_count("max_iter", max_iter)
    if prior is not None:
        return regularisation_path(X, y, [prior], loss, max_iter)[0]
    X = check_features(X)
    classes, labels = encode_labels(y, len(X))
    data = whiten(standardise(X))
    likelihood, start = _likelihood(data.design, labels, loss, prior)
    steps = _steps(likelihood, data, prior, start)
    fit = _converge(likelihood, steps, max_iter, partial(find_separation, X, labels, classes))
    return _in_original_units(fit, likelihood, data)


def regularisation_path(
    X: ArrayLike,
    y: ArrayLike,
    priors: Iterable[Prior],
    loss: MarginLoss = LOGISTIC,
    max_iter: int = MAX_ITER,
) -> list[Fit]:
    """`fit_linear` under each prior in turn, each fit starting from the one before.

    It is quickest from the strongest prior to the weakest.
    """
    X = check_features(X)
    _, labels = encode_labels(y, len(X))
    data = standardise(X)
    fits, latest = [], {}
    for prior in priors:
        if not isinstance(prior, Prior):
            raise TypeError(f"a path needs Gaussian(scale) or Laplace(scale), got {prior!r}")
        likelihood, zeros = _likelihood(data.design, labels, loss, prior)
        steps = _steps(likelihood, data, prior, latest.get(type(prior), zeros))
        fit = _converge(likelihood, steps, max_iter)
        latest[type(prior)] = fit.weights
        fits.append(_in_original_units(fit, likelihood, data))
    return fits


def _likelihood(
    design: Array, labels: Indices, loss: MarginLoss, prior: Prior | None
) -> tuple[Likelihood, Array]:
    """Minus the log-likelihood, and zero weights to start from."""
    n_classes = labels.max() + 1
    if n_classes == 2:
        return BinaryObjective(design, 2.0 * labels - 1, loss), np.zeros(design.shape[1])
    if loss != LOGISTIC:
        raise ValueError(f"only the logistic loss extends beyond two classes; y has {n_classes}")
    # The L1 penalty is not invariant to rotation, so it needs each class's own vector.
    coding = np.eye(n_classes) if isinstance(prior, Laplace) else contrast_coding(n_classes)
    return SoftmaxObjective(design, labels, coding), np.zeros(coding.shape[1] * design.shape[1])


def _steps(likelihood: Likelihood, data: Conditioned, prior: Prior | None, start: Array) -> Steps:
    """Damped Newton steps on minus the log-posterior."""
    if prior is None:
        return damped_steps(likelihood.value, partial(newton_step, likelihood), start)
    # The prior is on the original weights, which are the conditioned ones over the spread.
    with np.errstate(over="ignore", divide="ignore"):
        strength = np.minimum(1 / (prior.scale * data.spread), 1e150)
    strength = np.resize(np.append(strength, 0), len(start))
    if isinstance(prior, Gaussian):
        posterior = Penalised(likelihood, strength**2)
        return damped_steps(posterior.value, partial(newton_step, posterior), start)
    if isinstance(likelihood, SoftmaxObjective):
        strength[-1] = 1e150  # only differences of intercepts matter, so hold one at zero
    lasso = Lasso(likelihood, strength)
    return damped_steps(lasso.value, lasso.proximal_step, start)


def _converge(
    likelihood: Likelihood,
    steps: Steps,
    max_iter: int,
    detect: Callable[[Array], Separation] | None = None,
) -> Fit:
    """Follow the steps to the optimum. Without a prior, `detect` settles whether there is one."""
    separation, previous = None, 0.0
    for n_iter, (w, value, proposal) in enumerate(islice(steps, max_iter), start=1):
        margins = likelihood.margins(w)
        drift = likelihood.margins(proposal.step) / np.maximum(np.abs(margins), 1)
        flat = proposal.decrement <= FLAT * max(value, 1)
        moving = np.abs(drift) > STILL
        if detect and (proposal.conditioning < SINGULAR or (flat and moving.any())):
            separation, detect = _if_any(detect(margins)), None
        if separation:
            # Separated margins never stop; it is enough that they are far out.
            separated = separation.separated.ravel()
            if flat and not moving[~separated].any() and margins[separated].min() > 5:
                return Fit(w, n_iter, True, separation)
        elif flat and (not moving.any() or np.sum(drift * previous) < 0):
            # On flat ground, steps that turn back on themselves are rounding error.
            return Fit(w if moving.any() else w + proposal.step, n_iter, True)
        previous = drift
    if detect:
        separation = _if_any(detect(margins))
    return Fit(w, n_iter, False, separation)


def _if_any(separation: Separation) -> Separation | None:
    return None if separation.kind == "none" else separation


def _in_original_units(fit: Fit, likelihood: Likelihood, data: Conditioned) -> Fit:
    if isinstance(likelihood, BinaryObjective):
        return replace(fit, weights=data.original_weights(fit.weights))
    weights = data.original_weights(likelihood.class_weights(fit.weights))
    weights[:, -1] -= weights[:, -1].mean()
    return replace(fit, weights=weights)
