"""The exercises of lesson 06."""

from ..exercise import Exercise

sucra_by_hand = Exercise(
    answer=(0.4 * 3 + 0.1 * 2 + 0.2 * 1) / 3,
    why="It beats 1.6 of its 3 rivals on average. The score hides its 30% chance of being last.",
    hint="At ranks 1, 2, 3 and 4 it beats 3, 2, 1 and 0 rivals. Average those, then divide by 3.",
    mistakes=[
        (0.4, "That is Pr(best), or you divided by 4. A treatment has only 3 rivals."),
        (1.6, "That is the number of rivals beaten. Make it a share of the 3."),
        (2.4, "That is the mean rank. SUCRA lies between 0 and 1."),
        (160 / 3, "Give it as a proportion, not a percentage."),
    ],
)

highest_threshold = Exercise(
    answer=1.0,
    why="T must lie below every mean. One treatment that falls short of T is enough to spoil it.",
    hint="Choose Pr(V > T) in the grid explorer, and raise T from 0.6 until a step fails.",
    mistakes=[
        (1.1, "At T = 1.1 the whole first column scores 0.5, and a tie is a failure."),
        (1.2, "The first column is reversed by then."),
        (1.3, "That is the middle mean. What happens in the columns to its left?"),
        (0.6, "That passes, but so do higher thresholds."),
    ],
)

z_score = Exercise(
    answer=8,
    why="With a negative mean, a larger SD pulls the score up towards 0. The z-score orders "
    "treatments just as Pr(V > 0) does, and fails in the same way.",
    hint="Give check_validity your function and means=[-1, -0.5, 0.5, 1], and read 'reversed'.",
    mistakes=[
        (0, "It passes on the paper's grid, where every mean is positive. Did you give means=?"),
        (4, "That is one column. Two of the means are negative."),
        (16, "That is all the steps in SD. Those at positive means are right."),
    ],
)
