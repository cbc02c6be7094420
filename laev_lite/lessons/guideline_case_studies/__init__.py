"""The cases, tables, figures, explorers and exercises of lesson 08."""

from .cases import CASES, decision_of, effects_of
from .exercises import best_left_out, only_grade, without_the_leader
from .explorer import case_explorer
from .figures import borrowing_strength
from .many_networks import survey, survey_explorer, survey_table
from .tables import beside_the_paper, cases_table, rankings_table, stages_table, summary_table

__all__ = [
    "CASES",
    "beside_the_paper",
    "best_left_out",
    "borrowing_strength",
    "case_explorer",
    "cases_table",
    "decision_of",
    "effects_of",
    "only_grade",
    "rankings_table",
    "stages_table",
    "summary_table",
    "survey",
    "survey_explorer",
    "survey_table",
    "without_the_leader",
]
