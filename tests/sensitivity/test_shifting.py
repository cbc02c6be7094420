import numpy as np
import pandas as pd
import pytest

import laev_lite as ll
from laev_lite.sensitivity.shifting import shifted


@pytest.mark.parametrize("higher_is_better", [True, False])
def test_shifting_one_treatment_or_all_gives_their_risks(higher_is_better):
    table = pd.DataFrame(np.random.default_rng(6).normal(size=(50, 7)), columns=list("ABCDEFG"))
    effects = ll.Effects.from_draws(
        table, reference="C", higher_is_better=higher_is_better, measure="OR", baseline=0.2
    )
    for shift in np.vstack([np.eye(7), 1 - np.eye(7), np.arange(7)]):
        log_odds = table + effects.sign * shift
        odds = 0.25 * np.exp(log_odds.sub(log_odds["C"], axis=0))
        risks = effects.sign * shifted(effects, shift).natural.draws
        np.testing.assert_allclose(risks.T, odds / (1 + odds), rtol=1e-12)
        moved = effects.sign * shifted(effects, shift).model.draws
        np.testing.assert_allclose(moved.T, log_odds, rtol=1e-12)
