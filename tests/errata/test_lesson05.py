"""Where lesson 5 adds to the seminar's text."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import softmax
from sklearn.preprocessing import scale

from seminar_lib.data.real import wine
from seminar_lib.maths.bases import with_constant
from seminar_lib.maths.objectives import Penalised, SoftmaxObjective, reference_coding
from seminar_lib.maths.optimisers import newton, trajectory


@pytest.mark.parametrize(("M", "K", "count"), [(2, 2, 3), (10, 2, 11), (2, 3, 6), (10, 5, 44)])
def test_m_plus_one_parameters_is_the_count_for_two_classes_only(M, K, count):
    rng = np.random.default_rng(0)
    design, w = with_constant(rng.normal(size=(60, M))), 0.3 * rng.normal(size=K * (M + 1))
    jacobian = approx_fprime(w, lambda w: softmax(design @ w.reshape(K, -1).T, axis=1).ravel())
    hessian = SoftmaxObjective(design, rng.integers(K, size=60), np.eye(K)).hessian(w)
    assert np.linalg.matrix_rank(jacobian, tol=1e-4) == count
    assert np.linalg.matrix_rank(hessian, tol=1e-8) == count


def test_a_penalty_makes_the_seminars_form_depend_on_the_reference_class():
    X, cultivar = wine("alcohol", "flavanoids")

    def posterior(reference, penalty):
        coding = reference_coding(3, reference)
        loss = SoftmaxObjective(with_constant(scale(X)), cultivar - 1, coding)
        iterates = newton(Penalised(loss, penalty * np.tile([1, 1, 0], 2)), np.zeros(6))
        return softmax(loss.scores(trajectory(iterates, 15)[-1]), axis=1)

    for reference in 0, 1:
        assert np.abs(posterior(reference, 0) - posterior(2, 0)).max() < 1e-9
        assert np.abs(posterior(reference, 1) - posterior(2, 1)).max() > 0.17
