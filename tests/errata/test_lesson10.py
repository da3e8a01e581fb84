"""What lesson 10 says about the paper's experiment."""

from itertools import product

import numpy as np
import pytest
from scipy.stats import friedmanchisquare, rankdata, wilcoxon
from sklearn.preprocessing import scale

from seminar_lib import IREVM, RBF, EvidenceOptimum, EvidenceRidge, ZeroModelWarning
from seminar_lib.comparison.paper import table_1
from seminar_lib.comparison.ranks import critical_difference, friedman, ranks
from seminar_lib.data.real import two_wines
from seminar_lib.data.signal_and_noise import signal_and_noise
from seminar_lib.data.tasks import load_tasks


def test_the_rank_row_is_right_and_holds_sums():
    assert ranks(table_1()).sum(axis=0).tolist() == [17, 21, 32, 14, 21]


def test_the_tables_significance_rests_on_logreg():
    paper = table_1()
    assert friedman(paper).p == pytest.approx(0.031, abs=5e-4)
    four = paper.drop(columns="LogReg")
    assert friedmanchisquare(*four.to_numpy().T).pvalue == pytest.approx(0.61, abs=5e-3)
    mean = dict(zip(paper.columns, ranks(paper).mean(axis=0), strict=True))
    apart = [(a, b) for a in mean for b in mean if mean[b] - mean[a] > critical_difference(7, 5)]
    assert apart == [("IREVM", "LogReg")]
    for rival, p in {"SVM": 0.812, "RVM": 0.219, "VRVM": 0.469, "LogReg": 0.016}.items():
        sizes = rankdata(abs(paper.IREVM - paper[rival]))
        tossed = abs(np.array(list(product([-1, 1], repeat=7))) @ sizes)
        exact = np.mean(tossed >= abs(np.sign(paper.IREVM - paper[rival]) @ sizes))
        assert exact == wilcoxon(paper.IREVM, paper[rival]).pvalue == pytest.approx(p, abs=1e-3)


def test_logregs_error_on_bupa_is_that_of_the_smaller_class(reference_file):
    reference_file("bupa.data")
    _, y = load_tasks()["Bupa"]
    assert round(100 * max(np.mean(y == 1), np.mean(y == -1)), 2) == table_1().LogReg["Bupa"]


def test_with_bumps_irevm_needs_a_floor_and_collapses_as_it_sinks():
    X, y = two_wines()
    X, basis = scale(X), RBF(np.sqrt(13))
    with pytest.raises(ValueError, match="does not exist"):
        IREVM(basis=basis, floor=0).fit(X, y)
    with pytest.warns(ZeroModelWarning):
        assert not IREVM(basis=basis, floor=1e-8).fit(X, y).coef_.any()
    assert EvidenceRidge(basis=basis, precision=1e-8).fit(X, y).score(X, y) == 1


def test_more_evidence_does_not_mean_better_predictions():
    for seed in range(100, 110):
        X, y = signal_and_noise(2100, 0, 8, seed)
        ridge, needle = (kind().fit(X[:100], y[:100]) for kind in (EvidenceRidge, EvidenceOptimum))
        losses = [
            np.logaddexp(0, -y[100:] * model.decision_function(X[100:])).mean()
            for model in (ridge, needle)
        ]
        assert needle.log_evidence_ > ridge.log_evidence_
        assert losses[1] > max(losses[0], np.log(2))
