"""Decimal marks and thousands. All data are made up."""

import pytest

import laev_lite as ll


def first_arm(mean, sd, n, separator="\t", **options):
    rows = [["study", "t", "mean", "sd", "n"], ["S", "A", mean, sd, n], ["S", "B", "1", "1", "9"]]
    trials = ll.read_trials("\n".join(map(separator.join, rows)), **options)
    return trials.arms.loc[0, ["mean", "sd", "n"]].tolist()


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (("1.234", "2", "1,234"), [1.234, 2, 1234]),
        (("1,234", "2,5", "1.234"), [1.234, 2.5, 1234]),
        (("1.234", "1.234,5", "9"), [1234, 1234.5, 9]),
        (("−0·5", "1E-1", "1 234"), [-0.5, 0.1, 1234]),
        (("+.5", "２．５", "1'234"), [0.5, 2.5, 1234]),
    ],
)
def test_numbers_that_leave_no_doubt(cells, values):
    assert first_arm(*cells) == values


@pytest.mark.parametrize(
    ("cells", "separator"),
    [
        (("1,234", "2", "9"), "\t"),
        (("1,234", "2.5", "9"), "\t"),
        (("1.234", "2,5", "9"), "\t"),
        (("1", "2", "1.234"), "\t"),
        (("1.234", "2", "9"), ";"),
    ],
)
def test_a_number_in_doubt_asks_for_the_decimal_mark(cells, separator):
    with pytest.raises(ll.InputError, match="Row 2.*could be 1.234 or 1234.*decimal="):
        first_arm(*cells, separator)


def test_the_stated_mark_settles_it():
    assert first_arm("1,234", "2", "9", decimal=",")[0] == 1.234
    assert first_arm("1,234", "2", "9", decimal=".")[0] == 1234


@pytest.mark.parametrize("cell", ["1,2,3", "12%", "(0.5)", "1_000", "2.2 (1.1)", "1e999", "1 2"])
def test_anything_else_is_refused(cell):
    with pytest.raises(ll.InputError, match="Row 2, column 'mean'"):
        first_arm(cell, "2", "9")
