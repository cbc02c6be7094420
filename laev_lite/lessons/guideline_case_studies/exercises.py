"""The exercises of lesson 08."""

from ...decision.recommendation import Decision, recommend
from ..exercise import Exercise
from .cases import decision_of
from .many_networks import fate_of_the_best, survey

only_grade = Exercise(
    answer=lambda: set(decision_of("stroke").grade) - set(decision_of("stroke").ev),
    why="Both are expected to trail the best by more than the MCID, but neither is proved to.",
    hint="Choose Stroke, and look for rows with a green square but no blue circle.",
    mistakes=[
        (lambda: decision_of("stroke").grade, "That is GRADE's whole list. Take off EV's."),
        ({"Rivaroxaban", "Apixaban"}, "EV recommends those too. It is LaEV that drops them."),
    ],
)


def _without_the_leader() -> Decision:
    decision = decision_of("incontinence")
    return recommend(decision.effects.among(list(decision.ev_verdicts)[1:]), decision.mcid)


without_the_leader = Exercise(
    answer=lambda: len(_without_the_leader().laev),
    why="The new best is worth less, and is better known. Both changes shrink the others' gaps.",
    hint="Give incontinence.among(others) to ll.recommend, and count the names in .laev.",
    mistakes=[
        (1, "That is the number with PFMT+BF+BT still in the decision set."),
        (lambda: len(_without_the_leader().ev), "That is EV's number."),
        (lambda: len(_without_the_leader().grade), "That is GRADE's number."),
    ],
)


def _fates() -> list[int]:
    return fate_of_the_best(survey("large", "worst"))


best_left_out = Exercise(
    answer=lambda: sum(_fates()[1:]),
    why="A large MCID makes EV more generous, but makes GRADE's first hurdle higher.",
    hint="Set both lists in the second explorer, and read the sentences under the picture.",
    mistakes=[
        (lambda: _fates()[0], "In those networks GRADE does recommend the best."),
        (lambda: _fates()[1], "Add the networks in which GRADE prefers other treatments."),
        (lambda: _fates()[2], "Add the networks in which only the reference stands."),
        (lambda: sum(fate_of_the_best(survey("large"))[1:]), "Change the reference too."),
    ],
    tolerance=0,
)
