"""Rectangular BUGS data. All data are made up."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import laev_lite as ll
from laev_lite.evidence.files.source import Upload

HEADER = "t[,1] r[,1] n[,1] t[,2] r[,2] n[,2] t[,3] r[,3] n[,3] na[]"
ROWS = "1 4 40 2 5 50 10 6 60 3 # Ash 1999\n1  7 70\t2 8 80 NA NA NA 2 #Birch\n"
SAMPLE = f"# 1=Usual care\nlist(ns=2, nt=10)\n\n{HEADER} # study\n{ROWS}END\n"
CONTRASTS = "t[,1] t[,2] t[,3] y[,2] y[,3] se[,2] se[,3] na[] V[]\n1 2 3 -1 -2 .5 .6 3 .09\n"
ARMS = [
    ["Ash 1999", "1", 4, 40],
    ["Ash 1999", "2", 5, 50],
    ["Ash 1999", "10", 6, 60],
    ["Birch", "1", 7, 70],
    ["Birch", "2", 8, 80],
]


@pytest.mark.parametrize(
    "text",
    [
        SAMPLE,
        SAMPLE.replace("\n", " \r\n"),
        SAMPLE.replace(" ", "\xa0"),
        SAMPLE.replace("[,", "[, "),
        SAMPLE.replace("NA NA NA", "1 NA 1"),
        SAMPLE + "\nInitial values\nlist(d=c(NA,0,0))",
        f"{HEADER}\n{ROWS}".replace("na[]", "NA[]"),
        HEADER.replace(" ", "\t")
        + "\n1\t4\t40\t2\t5\t50\t10\t6\t60\t3\t#\tAsh 1999\n1\t7\t70\t2\t8\t80\t\t\t\t2\t#\tBirch",
    ],
)
def test_arms_are_read_whatever_the_spacing_and_padding(text):
    assert ll.read_trials(text).arms.to_numpy().tolist() == ARMS


def test_columns_may_come_in_any_order_for_every_outcome():
    rates = ll.read_trials("E[,2] r[,1] t[,2] E[,1] t[,1] r[,2]\n20.5 1 2 10.5 1 3")
    assert rates.arms.to_numpy().tolist() == [["1", "1", 1, 10.5], ["1", "2", 3, 20.5]]
    means = ll.read_trials("t[,1] t[,2] y[,1] y[,2] se[,1] se[,2]\n1 2 -1.5 -2 0.5 0.25")
    assert (means.outcome, means.column("se").tolist()) == ("continuous", [0.5, 0.25])
    timed = ll.read_trials("time[] t[,1] r[,1] n[,1] t[,2] r[,2] n[,2]\n2.5 1 1 9 2 2 9")
    assert timed.column("time").tolist() == [2.5, 2.5]


def test_v_is_a_variance_and_the_echo_says_so():
    trials = ll.read_trials(CONTRASTS)
    assert trials.column("se") ** 2 == pytest.approx([0.09, 0.25 - 0.09, 0.36 - 0.09])
    assert "'V[]' as the baseline arm's variance" in repr(trials)


def test_rows_with_one_comment_stay_separate_trials():
    trials = ll.read_trials(SAMPLE.replace("Birch", "Ash 1999"))
    assert trials.studies == ("Ash 1999 (row 5)", "Ash 1999 (row 6)")


def test_a_row_that_is_commented_out_gets_a_caution():
    trials = ll.read_trials(f"{HEADER}\n#{ROWS}")
    assert trials.studies == ("Birch",)
    assert "row 2" in trials.notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SAMPLE.replace("ns=2", "ns=3"), "ns=3, but the table has 2"),
        (SAMPLE.replace("60 3", "60 2"), r"Row 5, column 'na\[\]'.*'r\[,3\]' has data"),
        (SAMPLE.replace("NA 2", "NA 3"), r"Row 6, column 't\[,3\]'"),
        (SAMPLE.replace("NA 2", "NA 4"), r"Row 6, column 'na\[\]'"),
        (SAMPLE.replace("NA NA NA", "NA NA"), "Row 6 has 9 values"),
        (SAMPLE.replace("5 50", "55 50"), r"Row 5, column 'r\[,2\]'.*'n\[,2\]'"),
        (SAMPLE.replace("\n1 4", "\n#DIV/0! 4"), r"Row 5, column 't\[,1\]'"),
        (SAMPLE + CONTRASTS, "Row 8 starts a second table"),
        (CONTRASTS.replace("-2", "NA"), r"Row 2, column 'y\[,3\]'"),
        (CONTRASTS.replace(".09", "NA"), "correlated"),
        ("list(ns=1,\nr=structure(.Data=c(1,2), .Dim=c(1,2)))", "rectangular form"),
    ],
)
def test_defects_are_refused_by_row(text, message):
    with pytest.raises(ll.InputError, match=message):
        ll.read_trials(text)


PIECES = st.sampled_from(
    [*'0-.,#\n\t"[]²٣\0 ', "", "NA", "END", "1e999", "t[,0]", "V[]", "9" * 400]
)


@settings(max_examples=300)
@given(
    st.sampled_from([SAMPLE, CONTRASTS]),
    st.lists(
        st.tuples(st.integers(0, 190), st.integers(0, 6), PIECES | st.text(max_size=3)), max_size=4
    ),
)
def test_damaged_data_raise_only_input_errors(text, edits):
    for start, length, piece in edits:
        text = text[:start] + piece + text[start + length :]
    with contextlib.suppress(ll.InputError):
        arms = ll.read_trials(Upload.pasted(text)).arms
        assert arms.notna().all(axis=None)
        assert arms["study"].value_counts().min() >= 2


@given(st.lists(st.lists(st.integers(0, 50), min_size=2, max_size=4), min_size=1), st.randoms())
def test_any_network_comes_back_as_it_was_written(trials, random):
    names = ["na[]", *(f"{name}[,{arm}]" for name in "trn" for arm in range(1, 5))]
    random.shuffle(names)
    lines = [" ".join(names)]
    for events in trials:
        row = {"na[]": len(events)}
        for arm, count in enumerate(events, start=1):
            row |= {f"t[,{arm}]": arm, f"r[,{arm}]": count, f"n[,{arm}]": 50 + arm}
        lines.append(" ".join(str(row.get(name, "NA")) for name in names))
    assert ll.read_trials("\n".join(lines)).arms.to_numpy().tolist() == [
        [str(study), str(arm), count, 50 + arm]
        for study, events in enumerate(trials, start=1)
        for arm, count in enumerate(events, start=1)
    ]
