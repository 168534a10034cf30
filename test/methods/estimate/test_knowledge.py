import numpy as np
import pytest
from risk_problems import NORMAL, named

from closecall.methods.base import Feedback
from closecall.methods.estimate.knowledge import Knowledge
from closecall.methods.estimate.pool import Pool
from closecall.methods.estimate.space import Space


@pytest.mark.parametrize(("scatter", "rough"), [(0.3, True), (0.03, False)])
def test_a_margin_that_scatters_is_distrusted_though_no_run_has_failed(scatter, rough):
    """A brake that mostly stops a metre short: a normal tail would call a failure too rare to look for."""
    rng = np.random.default_rng(0)
    u, margin = rng.standard_normal((200, 2)), 1 + scatter * rng.uniform(-1, 1, 200) * 3**0.5
    knowledge = Knowledge(Space(named(NORMAL, NORMAL)))
    knowledge.add(u, Feedback(margin <= 0, np.zeros(200, bool), margin, margin[:, None]))
    belief = knowledge.belief(*Pool(2, rng).draw(1024))
    assert belief.mass(belief.expected) < 1e-4
    assert knowledge.with_odds(belief, 0.0, distrusted=False).led_by_odds == rough
