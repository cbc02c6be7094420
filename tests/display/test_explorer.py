import gc

import pytest
from matplotlib.figure import Figure

import laev_lite as ll
from laev_lite.display.controls import choice, slider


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
    explorer.press("Tall")
    assert calls == ["draw", "backdrop", "draw"]
    explorer.press("Reset")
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


def test_every_move_from_the_browser_gets_a_reply(explorer):
    def move(**change):
        explorer._handle_custom_msg(change, [])
        return explorer.view

    first = move(preset="Tall", values={"height": 3.62})
    assert explorer.values == {"height": 3.62, "top": 400}
    assert first["values"] == {"height": 3.62, "top": 1} and "3.62" in first["readout"]
    assert move(values={"top": 1}) != first
    explorer.draw = lambda ax: 1 / 0
    with pytest.raises(ZeroDivisionError):
        explorer._on_message(explorer, {"values": {"height": 5}}, [])
    assert explorer.view["failed"]


def test_an_unknown_control_option_or_preset_is_named(explorer):
    with pytest.raises(ll.InputError, match="Unknown control 'hight'"):
        explorer.set(hight=1)
    with pytest.raises(ll.InputError, match="'300' is not one of '200', '400'"):
        explorer.set(top=300)
    with pytest.raises(ll.InputError, match="Unknown preset 'Short'"):
        explorer.press("Short")


@pytest.fixture
def patient(monkeypatch):
    monkeypatch.setattr("laev_lite.display.explorer._MOST_SECONDS_AHEAD", float("inf"))


@pytest.fixture
def ask_ahead(explorer, monkeypatch):
    replies = []
    monkeypatch.setattr(explorer, "send", replies.append)

    def ask(**values):
        explorer._handle_custom_msg({"ahead": values}, [])
        return replies.pop()

    return ask


def test_a_frame_drawn_ahead_is_that_of_the_move_and_moves_nothing(explorer, ask_ahead, patient):
    view, picture = explorer.view, explorer.picture
    frame = ask_ahead(height=90, top=1)
    assert explorer.values == {"height": 1, "top": 200}
    assert explorer.view is view and explorer.picture is picture
    assert "<p>&lt;b&gt;90&lt;/b&gt;</p>" in frame["readout"]
    assert frame.items() <= explorer.set(height=90, top=400).view.items()


def test_an_error_ahead_waits_for_the_move(explorer, ask_ahead, patient):
    explorer.draw = lambda ax: 1 / 0
    assert ask_ahead(height=2, top=0) == {}
    assert "failed" not in explorer.view


def test_a_slow_explorer_draws_nothing_ahead(explorer, ask_ahead, calls, monkeypatch):
    monkeypatch.setattr("laev_lite.display.explorer._MOST_SECONDS_AHEAD", 0)
    calls.clear()
    assert (ask_ahead(height=2, top=0), calls) == ({}, [])
