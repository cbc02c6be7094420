"""Estimates with a covariance. All figures are made up."""

import io

import pandas as pd
import pytest

import laev_lite as ll
from laev_lite.evidence.files.source import Upload
from laev_lite.evidence.results.estimates import parse_estimates

OPTIONS = {"reference": "Placebo", "higher_is_better": False}
MEANS = "treatment,mean,sd\nA,-0.5,0.2\nB,-0.75,0.3\n"
COV = ",A,B\nA,0.04,0.03\nB,0.03,0.09\n"
MATRIX = pd.read_csv(io.StringIO(COV), index_col=0)


def workbook():
    content = io.BytesIO()
    with pd.ExcelWriter(content, engine="openpyxl") as book:
        MATRIX.to_excel(book, sheet_name="Covariance")
        pd.read_csv(io.StringIO(MEANS)).to_excel(book, sheet_name="Means", index=False)
    return Upload("results.xlsx", content.getvalue())


@pytest.mark.parametrize(
    "sources",
    [
        (MEANS, COV),
        (MEANS, ",B,A\nA,0.03,0.04\nB,0.09,0.03"),
        (MEANS, "a,b\n0.04,\n0.03,0.09"),
        (MEANS, ",A,B\nA,1,0.5\nB,0.5,1"),
        (MEANS + "Placebo,0,0", COV),
        ("Results\n\n" + MEANS + "\nFrom run 2", "Covariance\n" + COV),
        (MEANS + "\n" + COV,),
        ("Treatment;Estimate;A;B\nA;-0,5;0,04;0,03\nB;-0,75;0,03;0,09",),
        (pd.Series({"A": -0.5, "B": -0.75}), MATRIX),
        (pd.DataFrame({"mean": {"A": -0.5, "B": -0.75}}), MATRIX),
        (workbook(),),
    ],
)
def test_the_gap_between_treatments_uses_the_covariance(sources):
    effects = ll.read_estimates(*sources, **OPTIONS)
    assert sorted(effects.treatments) == ["A", "B", "Placebo"]
    gap = effects.gain("B", over="A")
    assert (gap.mean, gap.sd**2) == pytest.approx((0.25, 0.04 + 0.09 - 2 * 0.03))
    assert effects.gain("B").sd == pytest.approx(0.3)
    assert not effects.notes


def test_versus_names_the_comparator_so_any_reference_will_do():
    results = parse_estimates("treatment,versus,mean\nA,Placebo,-0.5\nB,Placebo,-0.75", COV)
    assert results.treatments == ("Placebo", "A", "B")
    effects = results.effects("A", False, 0.1, measure="OR")
    assert effects.relative()["mean"].tolist() == pytest.approx([0.5, 0, -0.25])
    assert "All are against 'Placebo'" in repr(effects)


def test_one_estimate_needs_no_covariance():
    assert ll.read_estimates("treatment,mean,se\nA,-0.5,0.2", **OPTIONS).gain("A").sd == 0.2


@pytest.mark.parametrize(
    ("sources", "message"),
    [
        ((MEANS,), "Means and SDs .* not enough. Stage 2"),
        ((MEANS + "Placebo,0,0",), "not enough"),
        ((MEANS, ",X,Y\nX,1,0\nY,0,1"), "No row of the covariance names"),
        ((MEANS + "C,1,0.5", COV), "nothing for 'A' with 'C'"),
        ((MEANS, COV + "C,0.1,0.1"), "Row 4 .*'C' has no estimate"),
        ((MEANS, COV.replace("0.03", "NA")), "Row 2, column 'B': the covariance is missing"),
        ((MEANS, COV.replace("0.03", "0.01", 1)), "not symmetric"),
        ((MEANS, COV.replace("0.03", "0.07")), "correlation beyond 1"),
        ((MEANS, ",A,B\nA,0.2,0.03\nB,0.03,0.3"), "diagonal must hold variances"),
        (("treatment,mean\nA,1\nB,2", ",A,B\nA,1,0.5\nB,0.5,1"), "Give each sd"),
        ((MEANS.replace("-0.75", "NR"), COV), "Row 3, column 'mean'"),
        (("treatment,vs,mean\nA,Placebo,1\nB,A,2", COV), "Row 3, column 'vs'"),
        ((COV,), "need the columns treatment and mean"),
    ],
)
def test_too_little_or_conflicting_information_is_refused(sources, message):
    with pytest.raises(ll.InputError, match=message):
        ll.read_estimates(*sources, **OPTIONS)
