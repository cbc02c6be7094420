"""The claims in lesson 00's prose."""

import numpy as np
import pytest
from scipy import integrate, special, stats

import laev_lite as ll
from laev_lite.lessons import start_here as lesson

GROUP, INDIVIDUAL, SELF_HELP = "Group counselling", "Individual counselling", "Self-help"


def test_the_evidence():
    trials = ll.load_trials("smoking")
    assert len(trials.studies) == 24
    assert trials.arms.groupby("treatment")["n"].sum()[GROUP] == 555
    assert trials.comparisons()["trials"].max() == 15


def test_88_extra_quitters_by_quadrature():
    effects = lesson.smoking_effects()
    log_or = stats.norm(*effects.relative().loc[GROUP, ["mean", "sd"]])
    risk, _ = integrate.quad(
        lambda x: special.expit(special.logit(0.07) + x) * log_or.pdf(x), -5, 7
    )
    assert round(1000 * (risk - 0.07)) == 88
    assert effects.gain(GROUP).mean == pytest.approx(risk - 0.07, abs=2e-4)


@pytest.mark.parametrize(
    ("mcid", "cut_off", "ev", "laev", "grade"),
    [
        (1.5, 0.975, [GROUP, INDIVIDUAL], [GROUP, INDIVIDUAL], ["No contact"]),
        (1.5, 0.9, [GROUP, INDIVIDUAL], [GROUP, INDIVIDUAL], [INDIVIDUAL]),
        (1.1, 0.975, [GROUP], [GROUP], [GROUP, INDIVIDUAL]),
        (1.6, 0.975, [GROUP, INDIVIDUAL, SELF_HELP], [GROUP, INDIVIDUAL], ["No contact"]),
    ],
)
def test_things_to_try(mcid, cut_off, ev, laev, grade):
    readout = lesson.mcid_explorer().set(mcid=mcid, cut_off=cut_off).picture.readout
    for sentence, names in zip(readout, (ev, laev, grade), strict=False):
        assert sentence.partition("recommends ")[2][:-1].replace(" and", ",").split(", ") == names


@pytest.mark.parametrize("mcid", [1.0, 3.0])
def test_the_threshold_shown_at_each_end(mcid):
    sentence = lesson.mcid_explorer().set(mcid=mcid).picture.readout[-1]
    threshold = float(sentence.partition("threshold of ")[2].split()[0])
    assert np.isclose(threshold, (0.07 + 0.088) * (1 - 1 / mcid), atol=1e-3)
