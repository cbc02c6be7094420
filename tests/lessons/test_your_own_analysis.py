"""The numbers in lesson 10's prose, each found again with `recommend` alone."""

from itertools import product

import numpy as np
import pytest
from matplotlib.figure import Figure

import laev_lite as ll
from laev_lite.lessons import your_own_analysis as lesson

LEADER = "Dabigatran 150mg"
TRIALS = ll.load_trials("stroke")


def decide(mcid=1.25, trials=TRIALS, baseline=0.03, cut_off=0.975, **options):
    effects = ll.frequentist_nma(trials, "OR").effects("VKAs", False, baseline, **options)
    return ll.recommend(effects, ll.RiskRatio(mcid), cut_off)


def flattered(study, factor):
    bias = ll.AdditiveBias(-np.log(factor), 0)
    return decide(trials=TRIALS.with_bias(bias, studies=study, against="VKAs")).laev


def test_the_decision_and_its_settings():
    three = [LEADER, "Rivaroxaban", "Apixaban"]
    assert decide().recommended == {"EV": three, "LaEV": [LEADER], "GRADE": ["VKAs"]}
    assert len(TRIALS.studies) == 20 and (TRIALS.arms["treatment"].value_counts() == 1).sum() == 3
    assert [decide(mcid).laev for mcid in (1.27, 1.28, 1.31)] == [[LEADER], three[:2], three]
    assert decide(1.3).laev == three[:2] and lesson.three_options.check(1.31).correct
    assert decide(baseline=0.13).laev == decide(predictive=True).laev == [LEADER]
    assert len(ll.frequentist_nma(TRIALS, "OR").trials.studies) == 19
    assert decide(cut_off=0.87).grade == ["VKAs"]


def test_the_biases():
    assert LEADER in flattered("RE-LY 2009", 1.41) and LEADER not in flattered("RE-LY 2009", 1.425)
    odds_ratio = np.exp(decide().effects.relative().loc[LEADER, "mean"])
    assert np.round([np.log(1.42), odds_ratio, 1.42 * odds_ratio], 2).tolist() == [0.35, 0.65, 0.92]
    assert "Rivaroxaban" in flattered("ROCKET 2011", 1 / 1.025)
    assert "Rivaroxaban" not in flattered("ROCKET 2011", 1 / 1.015)


@pytest.fixture(scope="module")
def explorer():
    return lesson.doubt_explorer()


def test_things_to_try(explorer):
    def lists(**values):
        explorer.set(**{"treatment": LEADER, "factor": 1, "extra_sd": 0} | values)
        return explorer.picture.readout[:2]

    assert lists() == decide().headlines()[:2]
    assert all(name in lists(factor=1.1)[1] for name in (LEADER, "Rivaroxaban", "Apixaban"))
    assert LEADER not in lists(**explorer.presets["Leader flattered"])[1]
    assert [LEADER in each for each in lists(**explorer.presets["Leader less certain"])] == [
        True,
        False,
    ]
    assert "Rivaroxaban" in lists(treatment="Rivaroxaban", factor=0.97)[1]


def test_the_bars_stay_inside_the_axes(explorer):
    for setting in product(explorer.controls["treatment"].options, (0.8, 1.5), (0, 0.75)):
        ax = Figure().subplots()
        explorer.draw(ax, *setting)
        assert ax.dataLim.x0 >= -5 and ax.dataLim.x1 <= 52, setting


def test_usual_mistakes():
    assert "where EV" in lesson.three_options.check(1.23).message
    assert "second" in lesson.three_options.check(1.27).message
    headings = {"treatment": "Drug", "events": "Relapsed", "n": "Randomised"}
    fit = ll.frequentist_nma(ll.read_trials(lesson.MADE_UP_TABLE, headings), "OR")
    backwards = ll.recommend(fit.effects("Usual care", True), ll.OddsRatio(1.25)).laev
    assert "higher_is_better" in lesson.odd_headings.check(backwards).message
