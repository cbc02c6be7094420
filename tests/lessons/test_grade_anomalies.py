"""The claims in lesson 05's prose, and the numbers that its explorers show."""

import re
from functools import cache

import numpy as np
import pytest
from scipy import integrate, special, stats

import laev_lite as ll
from laev_lite.lessons import grade_anomalies as lesson
from laev_lite.lessons.grade_anomalies.cut_off import recommended_by_cut_off
from laev_lite.lessons.grade_anomalies.entry_price import entry_prices

REF, A, B, C = "Reference", (6.5, 0.4), (4, 1.4), (4, 0.2)
STROKE = ["Dabigatran 150mg", "Rivaroxaban", "Apixaban", "Dabigatran 110mg", "VKAs"]


@cache
def built(name):
    shown = getattr(lesson, f"{name}_explorer")()
    return shown, shown.values


def explorer(name, preset="Reset", **values):
    shown, start = built(name)
    return shown.set(**{**start, **shown.presets[preset], **values})


def at_each_end(name, preset="Reset"):
    for key, control in built(name)[0].controls.items():
        for end in getattr(control, "min", False), getattr(control, "max", True):
            yield explorer(name, preset, **{key: end})


def chosen(shown):
    found = re.findall(r"(\w+) recommends (?:\d: )?([^.]+)\.", repr(shown).partition("]")[2])
    return {rule: set(re.split(", | and ", names)) for rule, names in found}


def loss(mean, sd):
    """E[max(0, -X)], by quadrature."""
    if not sd:
        return max(0, -mean)
    top = np.clip(-mean / sd, -10, 10)
    return integrate.quad(lambda z: -(mean + sd * z) * np.exp(-z * z / 2), -10, top)[0] / 2.506628


def tournament(names, reference, beats, enough=any):
    top, promoted = {reference}, {name for name in names if beats(name, reference)}
    while promoted:
        top = promoted
        promoted = {k for k in top if len(top) > 1 and enough(beats(k, j) for j in top - {k})}
    return top


def by_hand(gains, mcid, cut_off=0.975, enough=any):
    """The three rules, from the paper's definitions."""
    every = {REF: (0, 0), **gains}

    def lead(one, other):
        (m, s), (n, t) = every[one], every[other]
        return m - n, np.hypot(s, t) * (one != other)

    def two_stage(weight):
        def value(mean, sd):
            return mean - weight * loss(mean, sd)

        first = {name: value(*gain) for name, gain in every.items()}
        best = max(first, key=first.get)
        second = {name: value(lead(name, best)[0] + mcid, lead(name, best)[1]) for name in every}
        return {name for name in every if min(first[name], second[name]) >= -1e-9}

    def beats(one, other):
        return stats.norm.sf(mcid, *lead(one, other)) > cut_off

    grade = tournament(gains, REF, beats, enough)
    return {"EV": two_stage(0), "LaEV": two_stage(1), "GRADE": grade}


def check_board(shown, gains):
    mcid, cut_off = shown.values["mcid"], shown.values.get("cut_off", 0.975)
    assert chosen(shown) == by_hand(gains, mcid, cut_off)
    expected = [(m, m - loss(m, s), stats.norm.sf(mcid, m, s)) for m, s in gains.values()]
    error = np.abs(shown.picture.readout[1].to_numpy(float) - expected)
    assert (error <= [0.00501, 0.00501, 0.00051]).all()
    low, high = shown.backdrop.axes[0].get_xlim()
    assert all(low < x < high for m, s in gains.values() for x in (m - 2.58 * s, m + 2.58 * s))


def test_first_hurdle_at_each_end():
    for shown in at_each_end("first_hurdle"):
        v = shown.values
        check_board(shown, {"A": (v["mean_a"], 0.01), "B": (2, 1), "C": (v["mean_c"], v["sd_c"])})


def test_scenarios_at_each_end():
    for shown in at_each_end("scenario", "Scenario 3"):
        v = shown.values
        rivals = {k.upper(): (v[f"mean_{k}"], v[f"sd_{k}"]) for k in "bc" if v[f"with_{k}"]}
        check_board(shown, {"A": A, **rivals})
        for name, (mean, sd) in rivals.items():
            chance = stats.norm.sf(v["mcid"], 6.5 - mean, np.hypot(0.4, sd))
            assert f"Pr(A beats {name} by the MCID) = {chance:.3f}" in repr(shown)


def test_reference_at_each_end():
    for shown in at_each_end("reference"):
        check_board(shown, {"A": (shown.values["mean"], shown.values["sd"])})


def test_entry_price_at_each_end():
    for shown in at_each_end("entry_price"):
        mean, sd, mcid, cut_off = shown.values.values()
        assert chosen(shown) == by_hand({"A": A, "B": (mean, sd)}, mcid, cut_off)
        for price, rule in re.findall(r"([\d.]+) for (\w+)", repr(shown)):
            for nudge in -0.006, 0.006:
                verdicts = by_hand({"A": A, "B": (float(price) + nudge, sd)}, mcid, cut_off)
                assert ("B" in verdicts[rule]) == (nudge > 0)


def test_the_lines_hold_in_the_hardest_corner():
    for rule, price in entry_prices(np.array([2.0]), 0.6, 0.995).items():
        for nudge in -0.001, 0.001:
            verdicts = by_hand({"A": A, "B": (price[0] + nudge, 2)}, 0.6, 0.995)
            assert ("B" in verdicts[rule]) == (nudge > 0)


def test_illustration_2():
    shown = explorer("first_hurdle", "Illustration 2")
    assert shown.picture.readout[1].to_numpy().tolist() == [
        ["1.00", "1.00", "1.000"],
        ["2.00", "1.99", "0.977"],
        ["3.00", "2.99", "0.977"],
    ]
    assert chosen(shown) == {"EV": {"C"}, "LaEV": {"C"}, "GRADE": {"A", "B", "C"}}


@pytest.mark.parametrize(
    ("name", "preset", "values", "ev_and_laev", "grade"),
    [
        ("first_hurdle", "C a shade less certain", {}, "C", "A B"),
        ("first_hurdle", "Cut-off 0.98", {}, "C", "A"),
        ("first_hurdle", "Cut-off 0.98", {"mean_a": 0.1}, "C", "A"),
        ("scenario", "Scenario 1", {}, "A", "A B"),
        ("scenario", "Scenario 2", {}, "A", "A"),
        ("scenario", "Scenario 3", {}, "A", "A"),
        ("scenario", "Scenario 3", {"sd_c": 1}, "A", "A B C"),
        ("scenario", "Scenario 3", {"mean_c": 5}, "A", "A B C"),
        ("entry_price", "Scenario 1", {}, "A", "A B"),
        ("entry_price", "After a large trial", {}, "A", "A"),
        ("reference", "Reset", {}, "A Reference", "Reference"),
        ("reference", "Reset", {"mean": 1.3}, "A", "Reference"),
        ("reference", "Reset", {"mean": 1.4}, "A", "A"),
    ],
)
def test_things_to_try(name, preset, values, ev_and_laev, grade):
    expected = {"EV": ev_and_laev, "LaEV": ev_and_laev, "GRADE": grade}
    assert chosen(explorer(name, preset, **values)) == {
        rule: set(names.split()) for rule, names in expected.items()
    }


def test_the_window_in_which_b_is_recommended():
    assert "Pr(A beats B by the MCID) = 0.849" in repr(explorer("scenario"))
    for sd, inside in (0.645, False), (0.655, True), (1.525, True), (1.535, False):
        assert ("B" in ll.recommend(lesson.made_up(A=A, B=(4, sd)), 1).grade) == inside
    prices = entry_prices(np.linspace(0.05, 2), 1, 0.5)
    assert np.allclose(prices["GRADE"], prices["EV"])


def test_the_best_help_to_stop_smoking_is_left_out():
    fit = ll.frequentist_nma(ll.load_trials("smoking"), measure="OR")
    effects = fit.effects(reference="No contact", higher_is_better=True, baseline=0.07)
    decision = ll.recommend(effects, ll.RiskRatio(1.25))
    assert decision.ev[0] == decision.laev[0] == "Group counselling"
    assert decision.grade == ["Individual counselling"]
    assert list((1000 * decision.table["ev"]).round()[:2]) == [88, 64]
    needed = special.logit(1.25 * 0.07) - special.logit(0.07)
    log_or = effects.relative().loc["Group counselling", ["mean", "sd"]]
    assert round(stats.norm.sf(needed, *log_or), 2) == 0.95


def test_stroke_at_each_end():
    effects = lesson.stroke_effects()
    against = {name: effects.relative(name) for name in effects.treatments}
    for shown in at_each_end("cut_off"):
        cut_off, mcid = shown.values.values()

        def beats(one, other, cut_off=cut_off, mcid=mcid):
            log_or = against[other].loc[one, ["mean", "sd"]]
            return one != other and stats.norm.cdf(-np.log(mcid), *log_or) > cut_off

        library = ll.recommend(effects, ll.OddsRatio(mcid))
        assert chosen(shown) == {
            "EV": set(library.ev),
            "LaEV": set(library.laev),
            "GRADE": tournament(effects.treatments, effects.reference, beats),
        }


@pytest.mark.parametrize(("cut_off", "count"), [(0.5, 2), (0.8, 1), (0.9, 3), (0.975, 5)])
def test_the_count_as_the_cut_off_moves(cut_off, count):
    assert chosen(explorer("cut_off", cut_off=cut_off)) == {
        "EV": set(STROKE[:3]),
        "LaEV": set(STROKE[:1]),
        "GRADE": set(STROKE[:count]),
    }


def test_the_count_stays_inside_the_axes():
    for mcid in np.linspace(1, 1.6, 13):
        *_, chosen_at = recommended_by_cut_off(lesson.stroke_effects(), ll.OddsRatio(mcid))
        assert chosen_at.sum(axis=0).max() <= 6


def test_other_claims_about_stroke():
    effects = lesson.stroke_effects()
    assert len(effects.treatments) == 7 + 1
    assert -effects.relative("Apixaban").loc[STROKE[0], "mean"] < np.log(1.25)
    assert [len(names) for names in chosen(explorer("cut_off", mcid=1.1)).values()] == [1, 1, 3]


def test_exercises():
    four = {"W": (5, 1.2), "X": (6, 0.3), "Y": (4.5, 0.3), "Z": (2.5, 0.3)}
    assert lesson.third_treatment.check(by_hand(four, 1)["GRADE"]).correct
    del four["Z"]
    assert "without Z" in lesson.third_treatment.check(by_hand(four, 1)["GRADE"]).message
    variant = by_hand({"A": A, "B": B, "C": C}, 1, enough=all)["GRADE"]
    assert lesson.beat_them_all.check(variant).correct
    assert by_hand({"A": A, "C": C}, 1, enough=all)["GRADE"] == {"A"}
    assert stats.norm.sf(1, 5, lesson.largest_sd.answer) == pytest.approx(0.975)
