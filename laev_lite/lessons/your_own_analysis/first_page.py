"""The first page of the real report on the stroke trials, a part at a time."""

from functools import cache

import pandas as pd

from ...core.text import Block, Shown
from ...display import style
from ...display.picture import Picture, picture
from ...display.report.report import report
from ..guideline_case_studies import four_lists
from .stroke import decision_from, stroke_fit


class Excerpt(Shown):
    """The report's words, set apart from the lesson's."""

    def _repr_html_(self) -> str:
        return f"<blockquote>{super()._repr_html_()}</blockquote>"


@cache
def _parts() -> tuple[list[Block], ...]:
    fit = stroke_fit()
    # The title goes, as it holds today's date.
    _, *page = report(decision_from(fit), fit, outcome="stroke").describe()
    caption = next(row for row, block in enumerate(page) if isinstance(block, pd.DataFrame)) - 1
    firm, rules = (
        row for row, block in enumerate(page) if isinstance(block, str) and block.endswith("?")
    )
    return page[:caption], page[caption:firm], page[firm:rules], page[rules:]


def the_verdict() -> Excerpt:
    return Excerpt(*_parts()[0])


def the_table() -> Excerpt:
    return Excerpt(*_parts()[1])


def stage_two_close_up() -> Picture:
    """Why the two runners-up are on EV's list, and not on LaEV's."""
    decision = decision_from(stroke_fit())
    runners_up = decision.treatments[1:3]
    ax = style.new_axes(6.5, 1.9)
    four_lists.draw_close_up(ax, decision, runners_up, "strokes per 1,000", (0, 8))
    return picture(
        ax,
        alt="The EV gaps of rivaroxaban and apixaban are within the threshold of 5 strokes per "
        "1,000, and their LaEV gaps are beyond it.",
    )


def the_checks() -> Excerpt:
    return Excerpt(*_parts()[2])


def the_other_rules() -> Excerpt:
    return Excerpt(*_parts()[3])
