"""The claims in lesson 06's prose, and the numbers that its explorers show."""

import re
from collections import Counter
from functools import cache
from pathlib import Path

import nbformat
import numpy as np
import pytest
from scipy import special, stats

import laev_lite as ll
from laev_lite.lessons import rankings_under_uncertainty as lesson
from laev_lite.lessons.rankings_under_uncertainty.arrows import path_of
from laev_lite.lessons.rankings_under_uncertainty.grid import illustration_4
from laev_lite.lessons.rankings_under_uncertainty.metrics import metrics

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
RELATIVE = {"Pr(best)", "SUCRA", "PreTA"}
EXCEEDS, GRADE = "Pr(V > 1)", "GRADE category"


@cache
def built(name):
    return getattr(lesson, f"{name}_explorer")()


def explorer(name, preset="Reset", **values):
    shown = built(name)
    return shown.set(**{**start(name), **shown.presets[preset], **values})


@cache
def start(name):
    return built(name).values


def at_each_end(name):
    for key, control in built(name).controls.items():
        for end in getattr(control, "options", None) or (control.min, control.max):
            yield explorer(name, **{key: end})


def by_hand(gains, threshold=1):
    """Each metric from its definition, averaging over 4,000 quantiles of each gain."""
    mean, sd = np.array(gains, dtype=float).T
    size = len(mean)
    values = mean + sd * special.ndtri((np.arange(4000) + 0.5) / 4000)[:, None]
    beats = special.ndtr((values[:, :, None] - mean) / sd)
    beats[:, range(size), range(size)] = 1
    spread = np.sqrt(sd**2 * (1 - 2 / size) + (sd**2).sum() / size**2)
    return {
        "EV": mean,
        "LaEV": mean + np.minimum(values, 0).mean(axis=0),
        "Pr(best)": beats.prod(axis=2).mean(axis=0),
        "SUCRA": (beats.sum(axis=2).mean(axis=0) - 1) / (size - 1),
        "PreTA": special.ndtr((mean - mean.mean()) / spread),
        f"Pr(V > {threshold:g})": stats.norm.sf(threshold, mean, sd),
    }


def test_rankogram_at_each_end():
    for shown in at_each_end("rankogram"):
        expected = by_hand(np.reshape(list(shown.values.values()), (3, 2)))
        for label, row in shown.picture.readout[0].iterrows():
            assert np.allclose(row[:3].astype(float), expected[label], atol=0.0056)
            assert "ABC"[expected[label].argmax()] in row["Top"]


def test_the_newcomer():
    three = lesson.made_up(A=(2, 0.3), B=(1.9, 0.3), C=(1.8, 2)).among(list("ABC"))
    assert list(ll.rank_probabilities(three).idxmax()[[1, 3]]) == ["C", "C"]
    assert list(ll.rank(three)["sucra"].nlargest().index) == ["A", "C", "B"]
    assert list(ll.rank(three)["laev"].round(1)) == [2.0, 1.9, 1.6]
    assert list(np.round(three.gain("C").interval(), 1)) == [-2.1, 5.7]
    before, after = (
        float(explorer("rankogram", preset).picture.readout[0].loc["Pr(best)", "C"])
        for preset in ("Reset", "C tested as well as the others")
    )
    assert after < before / 2
    equal = explorer("rankogram", "Equal means").picture.readout[0]
    assert set(equal.loc[["SUCRA", "PreTA"]].to_numpy().ravel()) == {"0.50", "A = B = C"}
    assert equal.loc["LaEV", "C"] < equal.loc["LaEV", "A"]


def test_threshold_at_each_end():
    for shown in at_each_end("threshold"):
        sd, threshold, mean = shown.values.values()
        chance, ev, laev = map(float, re.findall(r"= (-?\d+\.\d+)", repr(shown)))
        assert chance == pytest.approx(stats.norm.sf(threshold, mean, sd), abs=0.00051)
        assert (ev, laev) == pytest.approx(
            (mean, by_hand([(mean, sd), (0, 1)])["LaEV"][0]), abs=0.0056
        )


@pytest.mark.parametrize(
    ("side", "verb", "sign"),
    [("below", "lowers", -1), ("at", "does not change", 0), ("above", "raises", 1)],
)
def test_figure_1b(side, verb, sign):
    views = [explorer("threshold", f"T {side} the mean", sd=sd).picture for sd in (0.1, 2, 5)]
    chances = [float(view.readout[0].split()[-1][:-1]) for view in views]
    assert list(np.sign(np.diff(chances))) == [sign, sign]
    assert verb in views[0].readout[1]


def test_illustration_4():
    assert lesson.sd_steps().T.to_dict("list") == {
        "EV": [0, 0, 20],
        "LaEV": [20, 0, 0],
        "Pr(best)": [0, 20, 0],
        "SUCRA": [8, 8, 4],
        "PreTA": [8, 8, 4],
        "Pr(V > 0.6)": [20, 0, 0],
        "Pr(V > 1.3)": [8, 8, 4],
        "Pr(V > 2.3)": [0, 20, 0],
    }
    results = illustration_4()
    assert all(each.counts.loc["higher mean", "right"] == 20 for each in results.values())
    assert results["Pr(best)"].scores.loc[1].mean() == pytest.approx(2e-4, rel=0.1)
    cells = results["Pr(best)"].scores.stack()
    expected = by_hand([(mean, sd) for sd, mean in cells.index])["Pr(best)"]
    assert np.allclose(cells, expected, atol=2e-4)


def test_the_arrows():
    paths = {label: path_of(result) for label, result in illustration_4().items()}
    kinds = {label: Counter(kind for _, kind in path) for label, path in paths.items()}
    assert kinds["LaEV"] == {"valid": 24}
    assert kinds["EV"] == {"valid": 4, "tied": 20}
    assert kinds["Pr(best)"] == {"valid": 20, "invalid": 4}
    # 0.6 / 2 = 0.9 / 3, and 0.6 / 3 = 0.8 / 4.
    assert kinds["Pr(V > 0.6)"] == {"valid": 22, "tied": 2}
    assert all(kinds[label]["invalid"] for label in (*RELATIVE, "Pr(V > 1.3)", "Pr(V > 2.3)"))
    from_least_certain = {label for label, path in paths.items() if path[0][0][0] == (4, 4)}
    assert from_least_certain == {"Pr(best)", "Pr(V > 2.3)"}


def sd_counts(shown):
    counts = shown.picture.readout[-1]
    assert list(counts.loc["higher mean"]) == [20, 0, 0]
    return list(counts.loc["lower SD"])


def test_grid_at_each_end():
    known = {"EV": [0, 0, 20], "LaEV": [20, 0, 0], "Pr(best)": [0, 20, 0]}
    known |= {"SUCRA": [8, 8, 4], "PreTA": [8, 8, 4]}
    for shown in at_each_end("grid"):
        metric, threshold, lowest = shown.values.values()
        sides = list(np.sign(np.round(lowest + np.arange(5) / 10 - threshold, 6)))
        assert sd_counts(shown) == known.get(metric, [4 * sides.count(s) for s in (1, -1, 0)])


def test_moving_the_grid():
    assert sd_counts(explorer("grid", "Pr(V > 0.6)", lowest=0.3)) == [4, 12, 4]
    for lowest in -1, 0.3, 2:
        assert sd_counts(explorer("grid", metric="LaEV", lowest=lowest)) == [20, 0, 0]
        assert sd_counts(explorer("grid", metric="SUCRA", lowest=lowest)) == [8, 8, 4]


def leads(name, position):
    """B's lead over A on each metric, as read from the explorer."""
    table = explorer(name, position=position).picture.readout[0]
    lead = table["B − A"].astype(float)
    assert (table["Higher"] == np.sign(lead).map({-1: "A", 1: "B"}))[lead != 0].all()
    return lead.to_dict()


@pytest.mark.parametrize(
    ("name", "gains", "grade"),
    [
        ("uncertainty", lambda x: [(0.8, 0.5), (0.8, x), (3, 0.5)], (0, 0)),
        ("size", lambda x: [(1.2, 0.15), (x, 0.15)], (0, 1)),
        ("third_treatment", lambda x: [(3, 0.3), (2.8, 2), (x, 0.3)], (-1, -1)),
        ("reference", lambda x: [(3 - x, 0.3), (3.3 - x, 2)], (0, 0)),
    ],
)
def test_counter_examples_at_each_end(name, gains, grade):
    control = built(name).controls["position"]
    for end, categories in zip((control.min, control.max), grade, strict=True):
        expected = {label: b - a for label, (a, b, *_) in by_hand(gains(end)).items()}
        assert leads(name, end) == pytest.approx({**expected, GRADE: categories}, abs=0.0056)


def markdown(name):
    cells = nbformat.read(NOTEBOOKS / name, as_version=4).cells
    return "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def test_each_failure_in_the_table_links_to_an_example_that_shows_it():
    def swapped(name, first, second):
        one, other = leads(name, first), leads(name, second)
        return {label for label in one if np.sign(one[label]) != np.sign(other[label])}

    near, far = leads("size", 2), leads("size", 6)
    uncertain = leads("uncertainty", 2)
    assert {label for label, lead in uncertain.items() if lead > 0} == {*RELATIVE, EXCEEDS}
    shown_to_fail = {
        "Uncertainty": {label for label, lead in uncertain.items() if lead >= 0} - {GRADE},
        "Size": {label for label in near if near[label] == far[label]},
        "A-third-treatment": swapped("third_treatment", 0, 4.6),
        "The-reference": swapped("reference", 0, 2.4),
    }
    own = "06_rankings_under_uncertainty.ipynb"
    labels = ["EV", "LaEV", GRADE, "Pr(best)", "SUCRA", "PreTA", EXCEEDS]
    linked = {anchor: set() for anchor in shown_to_fail}
    for row in re.findall(r"^\|.*\*\*no\*\*.*$", markdown(own), flags=re.MULTILINE):
        for label, cell in zip(labels, row.split("|")[2:-1], strict=True):
            for notebook, anchor in re.findall(r"\((.*)#(.*)\)", cell):
                headings = re.findall(r"^#+ (.*)$", markdown(notebook or own), flags=re.MULTILINE)
                assert anchor in [heading.replace(" ", "-") for heading in headings]
                if not notebook:
                    linked[anchor].add(label)
    assert linked == shown_to_fail


def test_other_claims():
    assert ll.check_validity(lambda mean, sd: mean - 100 * sd).valid
    assert ll.check_validity(lambda mean, sd: mean / sd).valid
    passes = [ll.check_validity(metrics(at)["Pr(V > T)"]).valid for at in (1.0, 1.1)]
    assert passes == [True, False]
    assert lesson.sucra_by_hand.check(np.cumsum([0.4, 0.1, 0.2]).mean()).correct
