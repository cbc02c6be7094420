"""Every explorer in JupyterLab in Chromium, from a key press to the new picture.

The peer is `interact` with inline matplotlib, drawing the same figure from the same functions.
Each control is moved five times, and the median counts. The clock stops at the first screen frame
for which the new picture is ready. Ours draws ahead around the control in hand, so the first move,
for which it has nothing ready, is shown apart. A long jump of a slider takes about as long.
python -m benchmarks.explorers [PART OF A NAME]
"""

import sys
import tempfile
from pathlib import Path
from statistics import median

import nbformat
from IPython.display import HTML, display
from ipywidgets import Checkbox, Dropdown, FloatSlider, interactive

from laev_lite.core.text import as_html
from laev_lite.display.controls import Choice, Slider
from laev_lite.display.style import tidy
from scripts.find_explorers import explorer_names
from scripts.live_jupyter import lab_command, notebook_in_lab

MOVES = 5
# Between moves: a key tapped as fast as one can, or a list opened and an option picked.
PAUSE_MS = {"slider": 60, "select-one": 500, "checkbox": 500}
IMPORTS = """from benchmarks.explorers import with_interact
from scripts.find_explorers import make_explorer"""
CONTROLS = ".jp-OutputArea :is(.noUi-handle, select, [type=range], [type=checkbox])"
KIND = "e => e.matches('.noUi-handle, [type=range]') ? 'slider' : e.type"
LOW_NOW_HIGH = """e => e.min
    ? [e.min, e.value, e.max] : [e.ariaValueMin, e.ariaValueNow, e.ariaValueMax]"""
STOPWATCH = """() => {
    window.lap = new Promise(resolve => {
        const picture = () => document.querySelector('.jp-OutputArea img');
        const before = picture().src;
        let started;
        function look() {
            const waited = performance.now() - started;
            if (picture()?.complete && picture().src !== before) resolve(waited);
            else if (waited > 2000) resolve(null);
            else requestAnimationFrame(look);
        }
        function start() {
            if (!started) requestAnimationFrame(look);
            started ??= performance.now();
        }
        for (const kind of ['keydown', 'click', 'input'])
            document.addEventListener(kind, start, {capture: true, once: true});
    });
}"""


def as_ipywidget(control):
    if isinstance(control, Slider):
        return FloatSlider(control.value, min=control.min, max=control.max, step=control.step)
    if isinstance(control, Choice):
        options = list(zip(control.labels, control.options, strict=True))
        return Dropdown(options=options, value=control.value)
    return Checkbox(control.value)


def with_interact(explorer):
    """The same controls and figure, the usual way."""
    from matplotlib import pyplot

    def redraw(**values):
        for name, value in values.items():
            explorer.controls[name].value = value
        figure = pyplot.figure(figsize=explorer.size, layout="constrained")
        axes = explorer.make_backdrop(figure, **explorer.arguments_of(explorer.make_backdrop))
        for ax in figure.axes:
            tidy(ax)
        readout = explorer.draw(axes, **explorer.arguments_of(explorer.draw))
        pyplot.show()
        display(HTML(as_html(readout)))

    for control in explorer.controls.values():
        control.unobserve_all()
    controls = {name: as_ipywidget(control) for name, control in explorer.controls.items()}
    return interactive(redraw, **controls)


def show(page, expression):
    source = f"{IMPORTS}\n{expression}"
    page.evaluate(
        """source => {
            const notebook = jupyterapp.shell.currentWidget.content;
            notebook.widgets[0].model.sharedModel.setSource(source);
            notebook.activeCellIndex = 0;
        }""",
        source,
    )
    lab_command(page, "notebook:run-cell")
    page.locator(".jp-OutputArea img").wait_for()
    page.wait_for_timeout(700)


def laps(page, control):
    """Milliseconds for each move that changed the picture. No slider position is used twice."""
    kind = control.evaluate(KIND)
    if kind == "slider":
        low, now, high = map(float, control.evaluate(LOW_NOW_HIGH))
        key = "ArrowRight" if high - now >= now - low else "ArrowLeft"
    times = []
    for _ in range(MOVES):
        page.evaluate(STOPWATCH)
        if kind == "slider":
            control.press(key)
        elif kind == "select-one":
            control.select_option(index=control.evaluate("e => (e.selectedIndex + 1) % e.length"))
        else:
            control.click()
        times.append(page.evaluate("lap"))
        if times == [None, None]:
            break
        page.wait_for_timeout(PAUSE_MS[kind])
    return [lap for lap in times if lap]


def measure(page, name):
    """Ours and the peer on the first slider that moves the picture; our first and slowest."""
    show(page, f"make_explorer({name!r})")
    controls = list(enumerate(page.locator(CONTROLS).all()))
    controls = [(n, control) for n, control in controls if control.is_visible()]
    controls.sort(key=lambda pair: pair[1].evaluate(KIND) != "slider")
    ours = {n: times for n, control in controls if (times := laps(page, control))}
    first = next(iter(ours))
    show(page, f"with_interact(make_explorer({name!r}))")
    theirs = laps(page, page.locator(CONTROLS).nth(first))
    return median(ours[first]), median(theirs), ours[first][0], max(map(max, ours.values()))


if __name__ == "__main__":
    names = [name for name in explorer_names() if all(part in name for part in sys.argv[1:])]
    print("| Explorer | Ours (ms) | `interact` (ms) | Speed-up | Our first move | Our slowest |")
    print("|---|---|---|---|---|---|")
    ratios, first_ratios = [], []
    with tempfile.TemporaryDirectory() as folder:
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell()])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, path := Path(folder, "explorers.ipynb"))
        with notebook_in_lab(path) as page:
            for name in names:
                ours, theirs, first, slowest = measure(page, name)
                ratios.append(theirs / ours)
                first_ratios.append(theirs / first)
                lesson, *_, explorer = name.removesuffix("_explorer").split(".")
                print(
                    f"| {lesson}: {explorer} | {ours:.0f} | {theirs:.0f} | {ratios[-1]:.1f}x "
                    f"| {first:.0f} | {slowest:.0f} |".replace("_", " "),
                    flush=True,
                )
    print(f"\nMedian speed-up over {len(ratios)} explorers: {median(ratios):.1f}x")
    print(f"For the first move: {median(first_ratios):.1f}x")
