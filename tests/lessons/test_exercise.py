import numpy as np
import pytest

from laev_lite.lessons.exercise import Exercise


@pytest.mark.parametrize(
    ("answer", "given", "correct"),
    [
        (0.711, 0.71, True),
        (0.711, np.float64(0.7), False),
        (0.711, "seventy", False),
        (0, None, None),
        (lambda: {"A", "B"}, "b, a", True),
        ({"A", "B"}, ["A"], False),
        (True, "Yes", True),
        (False, np.False_, True),
    ],
)
def test_answers_are_judged_as_a_tutor_would(answer, given, correct):
    assert Exercise(answer, "why", "hint").check(given).correct is correct


def test_a_usual_mistake_gets_its_own_reply_and_any_other_the_hint():
    exercise = Exercise(2, "why", "Halve it.", mistakes=[(-2, "Check the sign.")])
    assert repr(exercise.check(-2)) == "Not yet. Check the sign."
    assert repr(exercise.check(4)) == "Not yet. Hint: Halve it."
