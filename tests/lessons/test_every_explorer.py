import re

import ipywidgets as widgets
import pytest
from matplotlib import pyplot

from scripts.find_explorers import explorer_makers

MAKERS = explorer_makers()


def ends_of(control):
    if isinstance(control, widgets.FloatSlider):
        return [control.min, control.max]
    if isinstance(control, widgets.Checkbox):
        return [False, True]
    values = [option[1] if isinstance(option, tuple) else option for option in control.options]
    return [values[0], values[-1]]


def shown(explorer):
    text = repr(explorer)
    assert not re.search(r"\bnan\b", text)
    return text, explorer.picture.image.tobytes()


@pytest.mark.parametrize("name", MAKERS)
def test_every_control_and_button_answers_and_leaves_nothing_behind(name):
    figures = pyplot.get_fignums()
    explorer = MAKERS[name]()
    start, artists = shown(explorer), len(explorer.backdrop.artists())
    assert explorer.picture.readout and len(explorer.alt) > 30

    def ends_differ(control):
        before, views = control.value, set()
        for end in ends_of(control):
            control.value = end
            views.add(shown(explorer))
        control.value = before
        return len(views) == 2

    # A control may matter only in some states, such as a slider for a treatment switched off.
    silent = list(explorer.controls.values())
    for button in reversed(explorer.buttons.values()):
        button.click()
        shown(explorer)
        silent = [control for control in silent if not ends_differ(control)]
    assert not silent
    assert all(control.description for control in explorer.controls.values())

    explorer.buttons["Reset"].click()
    assert shown(explorer) == start
    assert len(explorer.backdrop.artists()) == artists
    assert pyplot.get_fignums() == figures
