import re
from itertools import product

import pytest
from matplotlib import pyplot

from laev_lite.display.controls import Choice, Slider
from scripts.find_explorers import explorer_names, make_explorer


def ends_of(control):
    if isinstance(control, Slider):
        return [control.min, control.max]
    if isinstance(control, Choice):
        return [control.options[0], control.options[-1]]
    return [False, True]


def shown(explorer):
    text = repr(explorer)
    assert not re.search(r"\bnan\b", text)
    return text, explorer.picture.image.tobytes()


@pytest.mark.parametrize("name", explorer_names())
def test_every_control_and_button_answers_and_leaves_nothing_behind(name):
    figures = pyplot.get_fignums()
    explorer = make_explorer(name)
    start, artists = shown(explorer), len(explorer.backdrop.artists())
    assert explorer.picture.readout and len(explorer.alt) > 30
    assert all(control.description for control in explorer.controls.values())

    def ends_differ(control):
        before, views = control.value, set()
        for end in ends_of(control):
            control.value = end
            views.add(shown(explorer))
        control.value = before
        return len(views) == 2

    # A control may matter only in some states, such as a slider for a treatment switched off.
    silent = list(explorer.controls.values())
    for preset, values in reversed(explorer.presets.items()):
        assert explorer.press(preset).values.items() >= values.items(), "beyond a slider's ends"
        shown(explorer)
        silent = [control for control in silent if not ends_differ(control)]
    assert [control.description for control in silent] == []

    # A typed number need not lie on a slider's steps.
    sliders = {name: each for name, each in explorer.controls.items() if isinstance(each, Slider)}
    between = {
        name: each.value + (1 if each.whole else 0.37 * each.step) for name, each in sliders.items()
    }
    shown(explorer.set(**between))

    assert shown(explorer.press("Reset")) == start
    assert len(explorer.backdrop.artists()) == artists
    assert pyplot.get_fignums() == figures


@pytest.mark.parametrize("name", explorer_names())
def test_no_figure_is_built_twice(name):
    """Python pauses for a fifth of a second to clear away discarded figures."""
    explorer = make_explorer(name)
    named = list(explorer.arguments_of(explorer.make_backdrop))
    first = explorer.backdrop
    for values in product(*(explorer.controls[control].options for control in named)):
        explorer.set(**dict(zip(named, values, strict=True)))
    assert explorer.press("Reset").backdrop is first
