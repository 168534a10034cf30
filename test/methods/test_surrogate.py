import numpy as np
import pytest
from scipy.optimize import approx_fprime

from closecall.methods import surrogate
from closecall.methods.surrogate import Surrogate
from closecall.methods.surrogate_kernel import Kernel, _cost


@pytest.mark.parametrize("spread", [None, np.full(30, 0.1)])
def test_the_gradient_of_the_fit_matches_differences(spread):
    rng = np.random.default_rng(0)
    x = rng.standard_normal((30, 3))
    y, vector = np.sin(x.sum(1)), Kernel.initial(3).vector + 0.3 * rng.standard_normal(13)
    vector[2] = -4
    differences = approx_fprime(vector, lambda v: _cost(v, x, y, spread)[0], 1e-6)
    assert _cost(vector, x, y, spread)[1] == pytest.approx(differences, abs=2e-3)


@pytest.mark.parametrize("noise", [0, 0.3])
def test_it_learns_how_noisy_the_margin_is(noise):
    rng = np.random.default_rng(1)
    x = rng.standard_normal((150, 2))
    margin, model = 1 + x[:, 0] + noise * rng.standard_normal(150), Surrogate(2)
    for runs in 50, 100, 150:
        model.fit(x[:runs], margin[:runs] <= 0, margin[:runs])
    _, deviation = model.predict(np.array([[-1.0, 0]]))
    assert model.margin(deviation)[0] == pytest.approx(noise, abs=0.08)


@pytest.mark.parametrize("with_margins", [True, False])
def test_past_its_limit_it_still_draws_the_boundary(monkeypatch, with_margins):
    monkeypatch.setattr(surrogate, "MOST_RUNS", 200)
    x = np.random.default_rng(2).standard_normal((1400, 2))
    margin, model = 2 - (x**2).sum(1), Surrogate(2)
    for runs in 50, 100, 200, 300, 400:
        model.fit(x[:runs], margin[:runs] <= 0, margin[:runs] if with_margins else None)
    assert np.mean((model.mean(x[400:]) <= 0) == (margin[400:] <= 0)) > 0.97
    assert np.mean((model.left_out_scores(x[:400]) <= 0) == (margin[:400] <= 0)) > 0.95
