import gc
from pathlib import Path

import pytest
from matplotlib.figure import Figure

import laev_lite as ll
from laev_lite.display.controls import choice, slider
from scripts.live_jupyter import CHROMIUM, notebook_in_lab


@pytest.fixture
def calls():
    return []


@pytest.fixture
def explorer(calls):
    def backdrop(figure, top):
        calls.append("backdrop")
        return figure.add_subplot(xlim=(-1, 1), ylim=(0, top))

    def draw(ax, height):
        calls.append("draw")
        ax.bar([0], [height])
        return [f"<b>{height:g}</b>"]

    controls = {"height": slider("Height", 1, 0, 200, 1), "top": choice("Top", [200, 400])}
    presets = {"Tall": {"height": 150, "top": 400}}
    return ll.Explorer(backdrop, draw, controls, alt="A bar", presets=presets, size=(2, 1.5))


def test_the_backdrop_is_redrawn_only_for_its_own_controls(explorer, calls):
    calls.clear()
    explorer.controls["height"].value = 50
    assert calls == ["draw"]
    explorer.buttons["Tall"].click()
    assert calls == ["draw", "backdrop", "draw"]
    explorer.buttons["Reset"].click()
    assert explorer.values == {"height": 1, "top": 200}


def test_200_updates_leak_no_figures_or_marks(explorer):
    def figures():
        gc.collect()
        return sum(type(thing) is Figure for thing in gc.get_objects())

    before, artists = figures(), len(explorer.backdrop.artists())
    for height in range(200):
        explorer.controls["height"].value = height
    assert (figures(), len(explorer.backdrop.artists())) == (before, artists)
    assert explorer.backdrop.axes.containers == []


def test_it_shows_as_a_widget_a_picture_and_text(explorer):
    bundle = explorer.set(height=7)._repr_mimebundle_()
    assert {"application/vnd.jupyter.widget-view+json", "image/png"} <= set(bundle)
    assert bundle["text/plain"] == "[Picture: A bar]\n<b>7</b>"
    assert "&lt;b&gt;7" in bundle["text/html"]


@pytest.mark.skipif(not CHROMIUM, reason="chromium is not on the PATH")
def test_the_slider_changes_the_picture_in_jupyterlab():
    with notebook_in_lab(Path(__file__).parents[2] / "notebooks/00_start_here.ipynb") as page:
        image = page.locator("img.widget-image[title^='Both stages']")
        before = image.screenshot()
        page.locator(".noUi-handle").first.press("End")
        page.get_by_text("The MCID (risk ratio 3)").wait_for()
        assert image.screenshot() != before
