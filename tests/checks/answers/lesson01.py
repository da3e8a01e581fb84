import numpy as np
from scipy.special import ndtr

SORTED = {
    "svm": "Discriminant",
    "Perceptron": "discriminant",
    "least squares": "discriminant ",
    "logistic regression": "DISCRIMINATIVE",
    "probit regression": "discriminative",
    "lda": "generative",
    "naive bayes": "generative",
}


def posterior_by_loops(densities, priors):
    rows = [[d * p for d, p in zip(row, priors, strict=True)] for row in densities]
    return [[joint / sum(row) for joint in row] for row in rows]


def posterior_in_place(densities, priors):
    densities *= priors
    densities /= densities.sum(1)[:, None]
    return densities


def sample_by_class(n, priors, means, covariance, rng):
    counts = rng.multinomial(n, priors)
    parts = [rng.multivariate_normal(m, covariance, c) for m, c in zip(means, counts, strict=True)]
    return np.vstack(parts), np.repeat(np.arange(len(priors)), counts)


def sampler(noise, uniform=False, seed=None):
    def sample(n, priors, means, covariance, rng):
        rng = rng if seed is None else np.random.default_rng(seed)
        y = rng.integers(len(priors), size=n) if uniform else rng.choice(len(priors), n, p=priors)
        return means[y] + noise(rng.normal(size=means[y].shape), covariance), y

    return sample


def symmetric_root(z, covariance):
    values, vectors = np.linalg.eigh(covariance)
    return z @ vectors @ np.diag(values**0.5) @ vectors.T


def threshold_through_weights(mean_x, mean_y, s_xx, s_xy):
    w = s_xy / s_xx
    return -(mean_y - w * mean_x) / w


ANSWERS = {
    "1.1": {
        "correct": [SORTED],
        "logreg-is-generative": [SORTED | {"logistic regression": "generative"}],
        "posterior-overlooked": [SORTED | {"probit regression": "discriminant"}],
        "naive-bayes-is-discriminative": [SORTED | {"naive bayes": "discriminative"}],
        "lda-judged-by-name": [SORTED | {"lda": "discriminant"}],
        "svm-score-is-probability": [SORTED | {"svm": "discriminative"}],
        "weights-are-a-density": [SORTED | {"Perceptron": "generative"}],
    },
    "1.2": {
        "correct": [posterior_by_loops, posterior_in_place],
        "prior-dropped": [lambda d, p: (d.T / d.sum(1)).T],
        "not-normalised": [lambda d, p: d @ np.diag(p)],
        "wrong-axis": [
            lambda d, p: d * p / np.sum(d * p, axis=0, keepdims=True),
            lambda d, p: d * p / np.sum(d * p, axis=1),
        ],
    },
    "1.3": {
        # Many seeds: the tolerance must not reject a correct sampler by chance.
        "correct": [sample_by_class, *(sampler(symmetric_root, seed=seed) for seed in range(40))],
        "variance-as-std": [
            sampler(lambda z, cov: z @ cov),
            sampler(lambda z, cov: z * np.diag(cov)),
        ],
        "uniform-class-prior": [sampler(symmetric_root, uniform=True)],
        "noise-not-gaussian": [
            sampler(lambda z, cov: 12**0.5 * (ndtr(z) - 0.5) @ np.linalg.cholesky(cov).T)
        ],
        "correlation-dropped": [sampler(lambda z, cov: z * np.diag(cov) ** 0.5)],
        "root-transposed": [sampler(lambda z, cov: z @ np.linalg.cholesky(cov))],
    },
    "1.4": {
        "correct": [threshold_through_weights],
        "slope-inverted": [lambda x, y, s_xx, s_xy: threshold_through_weights(x, y, s_xy, s_xx)],
        "sign-flipped": [lambda *moments: -threshold_through_weights(*moments)],
        "equal-classes-assumed": [
            lambda x, y, s_xx, s_xy: threshold_through_weights(x, 0, s_xx, s_xy)
        ],
    },
}
