"""Pseudo-arms must give back a trial's contrasts and their covariance. Data are made up."""

from itertools import combinations

import numpy as np
import pytest

import laev_lite as ll

PAIRS = "study,treatment1,treatment2,effect,se"
# B - A = -0.5 (SE 0.25) and C - A = -0.9 (SE 0.3), where A's arm has SE 0.15.
COVARIANCE = [[0.0625, 0.0225], [0.0225, 0.09]]


def against_a(trials):
    arms = trials.arms.set_index("treatment")
    others = arms.drop("A").sort_index()
    return others["mean"] - arms["mean"]["A"], np.diag(others["se"] ** 2) + arms["se"]["A"] ** 2


@pytest.mark.parametrize(
    "text",
    [
        PAIRS + ",se_baseline_arm\nS,B,A,-0.5,0.25,0.15\nS,C,A,-0.9,0.3,",
        PAIRS + ",se_baseline_arm\nS,A,B,0.5,0.25,0.15\nS,C,A,-0.9,0.3,0.15",
        PAIRS + ",variance_baseline_arm\nS,B,A,-0.5,0.25,0.0225\nS,C,A,-0.9,0.3,0.0225",
        PAIRS + ",n1,n2\nS,B,A,-0.5,0.25,27,48\nS,C,A,-0.9,0.3,16,48",
        PAIRS + f"\nS,B,A,-0.5,0.25\nS,C,A,-0.9,0.3\nS,B,C,0.4,{0.1075**0.5}",
        "study,treatment,diff,std.err\nS,B,-0.5,0.25\nS,A,NA,0.15\nS,C,-0.9,0.3",
        "study,treatment,diff,std.err,sampleSize\nS,A,,,48\nS,B,-0.5,0.25,27\nS,C,-0.9,0.3,16",
        "t[,1] t[,2] t[,3] y[,2] y[,3] se[,2] se[,3] na[] V[]\nA B C -.5 -.9 .25 .3 3 .0225",
    ],
)
def test_every_way_of_giving_a_three_arm_trial_agrees(text):
    effects, covariance = against_a(ll.read_trials(text))
    assert effects.tolist() == pytest.approx([-0.5, -0.9])
    np.testing.assert_allclose(covariance, COVARIANCE)


def test_a_two_arm_trial_keeps_its_effect_and_se():
    effects, covariance = against_a(ll.read_trials(PAIRS + "\nS,A,B,0.4,0.2"))
    assert (effects["B"], covariance[0, 0]) == pytest.approx((-0.4, 0.04))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PAIRS + "\nS,B,A,1,0.2\nS,C,A,1,0.4", "Trial 'S' .*correlated.*se_baseline_arm.*sizes"),
        ("study,t,diff,se\nS,A,,\nS,B,1,0.2\nS,C,1,0.4", "Trial 'S' .*correlated"),
        (PAIRS + ",se_baseline_arm\nS,B,A,1,0.2,0.3\nS,C,A,1,0.4,0.3", "'S' .*negative variance"),
        (PAIRS + ",se_baseline_arm\nS,B,A,1,0.4,0.1\nS,C,A,1,0.4,0.3", "'S' .*differs between"),
        (PAIRS + "\nS,B,A,1,0.3\nS,C,A,2,0.3\nS,C,B,-1,0.3", "'S' .*do not add up"),
        (PAIRS + "\nS,B,A,1,0.3\nS,D,C,2,0.3", "'S' .*every pair"),
        (PAIRS + "\nS,B,A,1,0.3\nS,A,B,-1,0.3", r"'S' \(rows 2, 3\)"),
        (PAIRS + ",n1,n2\nS,B,A,1,0.3,9,9\nS,A,B,-1,0.3,9,9", "'S' .*same contrast twice"),
        (PAIRS + ",n1,n2\nS,B,A,1,0.3,9,9\nS,C,A,2,0.3,9,20", "'S' .*size of the arm 'A'"),
        (PAIRS + "\nS,B,A,1,0", "Row 2, column 'se': 0 must be above 0"),
        (PAIRS + "\nS,B,A,1,-0.1", "Row 2, column 'se': -0.1 must be above 0"),
        ("study,t,diff,se\nS,A,0.1,0.2\nS,B,1,0.2", "'S' .*needs one baseline arm"),
    ],
)
def test_contrasts_that_cannot_be_one_trial_are_refused(text, message):
    with pytest.raises(ll.InputError, match=message):
        ll.read_trials(text)


def four_arms(odd_se):
    means = {"A": 0, "B": 0.2, "C": 0.5, "D": 0.9}
    rows = [
        f"Four,{a},{b},{means[a] - means[b]:.1f},{odd_se if a + b == 'CD' else 0.30}"
        for a, b in combinations(means, 2)
    ]
    return "\n".join([PAIRS, *rows])


def test_rounding_is_accepted_but_a_conflict_is_refused_by_name():
    effects, covariance = against_a(ll.read_trials(four_arms(0.31)))
    assert effects.tolist() == pytest.approx([0.2, 0.5, 0.9])
    np.testing.assert_allclose(covariance, 0.045 * (1 + np.eye(3)), atol=0.003)
    with pytest.raises(ll.InputError, match="Trial 'Four' .*conflict"):
        ll.read_trials(four_arms(0.60))
